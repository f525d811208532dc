"""One of our own dances, saved as other tools would save it."""

from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from banwu.choreo.choreographer import choreograph
from banwu.library.capture.importer import import_capture
from banwu.library.capture.request import Request
from banwu.motion.blend import sample
from banwu.motion.formats.reading import read_captures
from banwu.motion.kinematics import forward
from banwu.motion.skeleton import BONE, BONES, OFFSETS, PARENTS
from tests.made_up import song

TEMPO = 120
Z_UP = Rotation.from_euler("x", 90, degrees=True)


@cache
def dance():
    """24 seconds, whose first count is its first frame."""
    return choreograph(song("verse:4 chorus:8", TEMPO))


def track():
    return dance().dancers[0]


def names(trunk, limb, left, right):
    """`trunk` and `limb` list names in the order of our bones; `left` and `right` are patterns."""
    return trunk.split() + [side.format(part) for side in (left, right) for part in limb.split()]


MIXAMO = ["mixamorig:" + name for name in names(
    "Hips Spine Spine1 Spine2 Neck Head", "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase", "Left{}", "Right{}"
)]  # fmt: skip
UNREAL = names(
    "pelvis spine_01 spine_02 spine_03 neck_01 head",
    "clavicle upperarm lowerarm hand thigh calf foot ball",
    "{}_l",
    "{}_r",
)


def rest_turns(rest):
    """What turns each of our bones to where it lies in another rest pose."""
    turns = [Rotation.identity()] * len(BONES)
    for bone, name in enumerate(BONES):
        if rest == "along x":
            child = next((OFFSETS[n] for n, parent in enumerate(PARENTS) if parent == bone), (0, 1, 0))
            turns[bone] = Rotation.align_vectors([1, 0, 0], child)[0]
        elif name.endswith(("Arm", "Hand")):
            turns[bone] = Rotation.from_euler("z", rest * (-1 if name.startswith("left") else 1), degrees=True)
    return turns


def write_bvh(path, joints=MIXAMO, unit=100, axes=None, rest=0, orders=("ZXY",), fps=30, t_pose=False, tilt=None):
    """`rest` is the degrees by which the arms hang at rest, or "along x". `tilt` turns the dance and not the rest."""
    axes, poses = axes or Rotation.identity(), sample(track(), np.arange(0, len(track()) - 1, 30 / fps))
    to_rest = [axes * turn for turn in rest_turns(rest)]
    own, axes = forward(poses)[1], axes * (tilt or Rotation.identity())
    world = [axes * Rotation.from_quat(own[:, bone]) * to_rest[bone].inv() for bone in range(len(BONES))]
    lines, columns = ["HIERARCHY"], [unit * axes.apply(poses.hips)]

    def write(bone):
        parent, order = PARENTS[bone], orders[bone % len(orders)]
        offset = unit * to_rest[parent].apply(OFFSETS[bone]) if bone else np.zeros(3)
        channels = ("3 " if bone else "6 Xposition Yposition Zposition ") + " ".join(a + "rotation" for a in order)
        lines.extend([f"{'JOINT' if bone else 'ROOT'} {joints[bone]}", "{", "OFFSET {} {} {}".format(*offset)])
        lines.append(f"CHANNELS {channels}")
        local = world[parent].inv() * world[bone] if bone else world[bone]
        columns.append(local.as_euler(order, degrees=True))
        for child in (child for child, above in enumerate(PARENTS) if above == bone):
            write(child)
        lines.append("}")

    write(0)
    values = np.hstack(columns)
    if t_pose:
        values[0, 3:] = 0
    lines += ["MOTION", f"Frames: {len(values)}", f"Frame Time: {1 / fps:.7f}"]
    np.savetxt(path, values, "%.5f", header="\n".join(lines), comments="")
    return path


def write_positions(path, change=lambda places: places, **fields):
    np.savez(path, positions=change(forward(track())[0].copy()), joints=np.array(UNREAL), **{"fps": 30} | fields)
    return path


def smpl_fields():
    order = "hips leftUpperLeg rightUpperLeg spine leftLowerLeg rightLowerLeg chest leftFoot rightFoot upperChest"
    order += " leftToes rightToes neck leftShoulder rightShoulder head leftUpperArm rightUpperArm leftLowerArm"
    order += " rightLowerArm leftHand rightHand leftHand rightHand"
    poses = sample(track(), np.arange(0, len(track()) - 1, 0.5))
    vectors = Rotation.from_quat(poses.rotations[:, [BONE[b] for b in order.split()]].reshape(-1, 4)).as_rotvec()
    travel = poses.hips * 90 * 0.815 / 0.77
    return {"smpl_poses": vectors.reshape(-1, 72), "smpl_trans": travel, "smpl_scaling": np.array([90.0])}


def imported(path, **request):
    return import_capture(read_captures(path)[0], path.stem, Request(**{"tempo": TEMPO} | request))
