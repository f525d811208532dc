"""A dance as the body's networks see it, whether written or captured. Everything is seen from the way it faces."""

import numpy as np

from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion import quaternion as q
from banwu.motion.rig import TURN, Rig
from banwu.motion.skeleton import BONE, OFFSETS, SIDES
from banwu.motion.smoothing import blurred

# A *trunk* is 12 numbers a frame: the hips' shift in metres, and then the pitch, yaw and roll of three parts in
# radians. They are all measured against the stage.
SHIFT, PELVIS, CHEST, HEAD = (slice(start, start + 3) for start in (0, 3, 6, 9))
HEIGHT, PELVIS_YAW, CHEST_YAW = 1, 4, 7
TRUNK_SIZE = 12
TRUNK_UNITS = np.array([0.05] * 3 + [0.15] * 9, np.float32)  # about how far each number strays in a capture
# What tells how lively a trunk is: its sway, its bounce, the line of the hips, its lean and the chest's turn.
GROUPS = ([0, 2], [1], [4, 5], [6, 8], [7])
GROUP_OF = [0, 1, 0, 3, 2, 2, 3, 4, 3, 3, 4, 3]  # for each channel, the group with which it grows

# *Limbs* are 20 numbers a frame, in metres: each elbow and wrist from the chest, each foot from the dancer's place with
# the height of its sole, and how far that place travels in a count.
ARMS, FEET, TRAVEL = slice(0, 12), slice(12, 18), slice(18, 20)
LIMB_UNITS = np.array([0.2] * 12 + [0.15, 0.08, 0.15] * 2 + [0.15] * 2, np.float32)

# In a mirror, the limbs change sides, and whatever goes sideways changes its sign.
TRUNK_SIGNS = np.array([-1, 1, 1, *[1, -1, -1] * 3], np.float32)
LIMB_SIGNS = np.array([*[-1, 1, 1] * 6, -1, 1], np.float32)
OTHER_LIMBS = np.r_[6:12, 0:6, 15:18, 12:15, 18:20]

SPINE = ("spine", "chest", "upperChest")
NECK = ("neck", "head")


def trunk_of(rig: Rig, facing: np.ndarray) -> np.ndarray:
    """[frames, TRUNK_SIZE]. `facing` is in radians to the left, for each frame."""
    unturned = q.about(q.Y, -facing)
    pelvis = q.multiply(unturned, rig.turns[:, TURN["hips"]])
    chest = chained(pelvis, rig, SPINE)
    head = chained(chest, rig, NECK)
    shift = q.rotate(unturned, rig.hips - _place(rig))
    return np.hstack([shift, *map(_angles, (pelvis, chest, head))], dtype=np.float32)


def limbs_of(rig: Rig, facing: np.ndarray) -> np.ndarray:
    """[frames, 20]. The arms are seen from the chest, so they give nothing of the trunk away."""
    unturned, place = q.about(q.Y, -facing), _place(rig)
    feet = q.rotate(unturned[:, None], rig.balls - place[:, None])
    feet[..., 1] = rig.soles()
    travel = q.rotate(unturned, FRAMES_PER_COUNT * np.gradient(place, axis=0))
    arms = [joint for side in SIDES for joint in arm_joints(rig, side)[1:]]
    return np.hstack([*arms, feet.reshape(len(rig), -1), travel[:, ::2]], dtype=np.float32)


def arm_joints(rig: Rig, side: str) -> list[np.ndarray]:
    """The shoulder, elbow and wrist [frames, 3], as seen from the upper chest."""
    place, turn, joints = OFFSETS[BONE[side + "Shoulder"]], q.IDENTITY, []
    for bone, child in (("Shoulder", "UpperArm"), ("UpperArm", "LowerArm"), ("LowerArm", "Hand")):
        turn = q.multiply(turn, rig.turns[:, TURN[side + bone]])
        place = place + q.rotate(turn, OFFSETS[BONE[side + child]])
        joints.append(place)
    return joints


def chained(turn: np.ndarray, rig: Rig, bones: tuple[str, ...]) -> np.ndarray:
    """The rotation of the last of some bones, when the first one's parent has this one."""
    for bone in bones:
        turn = q.multiply(turn, rig.turns[:, TURN[bone]])
    return turn


def paces(trunks: np.ndarray) -> np.ndarray:
    """[..., GROUPS]: how far each group moves from one frame to the next, on average over trunks [..., frames, 12]."""
    steps = np.diff(trunks, axis=-2)
    return np.stack([q.length(steps[..., group]).mean((-2, -1)) for group in GROUPS], -1)


def spreads(trunks: np.ndarray) -> np.ndarray:
    """[..., GROUPS]: the RMS of each group about its mean, over trunks [..., frames, 12]."""
    variances = trunks.var(-2)
    return np.sqrt(np.stack([variances[..., group].sum(-1) for group in GROUPS], -1))


def _place(rig: Rig) -> np.ndarray:
    """[frames, 3]: the point on the floor between the feet, less its jerk at each step."""
    return blurred(rig.balls.mean(1), FRAMES_PER_COUNT) * np.array([1, 0, 1], np.float32)


def _angles(turn: np.ndarray) -> np.ndarray:
    """The inverse of `quaternion.from_angles`."""
    left, up, ahead = (q.rotate(turn, axis) for axis in (q.X, q.Y, q.Z))
    pitch = -np.arcsin(np.clip(ahead[:, 1], -1, 1))
    return np.stack([pitch, np.arctan2(ahead[:, 0], ahead[:, 2]), np.arctan2(left[:, 1], up[:, 1])], 1)
