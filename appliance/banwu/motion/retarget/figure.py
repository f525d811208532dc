"""A capture on our axes, at our size and by our bones' names, with its own proportions still."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.capture import Capture
from banwu.motion.legs import LEG
from banwu.motion.retarget.axes import LIMBS, across, both, height, is_mirrored, nearest_axis, right_handed, true_up
from banwu.motion.retarget.bones import ancestry
from banwu.motion.retarget.fingers import hand_channels
from banwu.motion.skeleton import BONE, BONES, OFFSETS, SIDES

WILDEST, FARTHEST = 1e9, 1000.0  # in any unit, and in metres: a marker that is farther off was lost
STANDING = 0.85  # the least cosine between a rest pose's trunk and legs, or its hips and shoulders


@dataclass(frozen=True, eq=False)
class Figure:
    places: np.ndarray  # [frames, BONES, 3], metres; a bone that the capture lacks lies between the hip joints
    turns: np.ndarray | None  # [frames, BONES, 4], on the stage, from our T-pose
    known: frozenset[str]
    fps: float
    channels: Mapping[str, np.ndarray] = field(default_factory=dict)  # [frames] for those that the capture moves

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, bone: str) -> np.ndarray:
        return self.places[:, BONE[bone]]


def swing(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The shortest rotation from one direction to another."""
    start, end = np.broadcast_arrays(q.unit(start), q.unit(end))
    return q.unit(np.concatenate([np.cross(start, end), 1 + 1e-6 + q.dot(start, end)], -1))


def frame_of(left: np.ndarray, up: np.ndarray) -> np.ndarray:
    """The rotation that turns X to `left`, and Y as near to `up` as it can."""
    left, up = np.broadcast_arrays(q.unit(left), up)
    return q.from_axes(left, q.unit(up - left * q.dot(up, left)))


def figure_of(capture: Capture, bones: Mapping[str, int], fps: float) -> Figure:
    places, seen = _sightings(capture, bones)
    leg = np.median(sum(q.length(both(seen, a) - both(seen, b)) for a, b in zip(LIMBS[1], LIMBS[1][1:], strict=False)))
    if not leg > 0:
        raise ValueError("its legs have no length")
    axis = nearest_axis(height(seen).mean(0)) if capture.up is None else capture.up
    if not axis.any():
        raise ValueError("its body has no height")
    if is_mirrored(seen, bones):
        capture = right_handed(capture, seen, axis)
        places, seen = _sightings(capture, bones)
    up = true_up(seen / leg, bones, axis, fps)
    onto_y = q.about(q.X, np.array(np.pi, np.float32)) if axis[1] < -0.5 else swing(axis, q.Y)
    righting = q.multiply(onto_y, swing(up, axis))
    places = q.rotate(righting, (places - np.median(seen[:, 0], 0)) * np.float32(LEG / leg))
    places[np.abs(places) > FARTHEST] = np.nan
    known = frozenset(bones) | ({"head"} if {"leftEar", "rightEar"} <= bones.keys() else set())
    turns = None if capture.turns is None else q.multiply(righting, _turns(capture, bones, up))
    return Figure(places, turns, known, fps, {**capture.face, **hand_channels(capture, bones)})


def _sightings(capture: Capture, bones: Mapping[str, int]) -> tuple[np.ndarray, np.ndarray]:
    """The places of our bones in every frame, and in the frames that have them all."""
    places = _by_bone(capture.places, bones)
    places[np.abs(places) > WILDEST] = np.nan
    seen = places[np.isfinite(places).all((1, 2))]
    if len(seen) < 2:
        raise ValueError("it has no two frames with the whole body in them")
    return places, seen


def _by_bone(places: np.ndarray, bones: Mapping[str, int]) -> np.ndarray:
    def between(part: str) -> np.ndarray:
        return places[..., [bones[side + part] for side in SIDES], :].mean(-2)

    stand_ins = {"head": between("Ear")} if {"leftEar", "rightEar"} <= bones.keys() else {}
    middle = between("UpperLeg")
    columns = [places[..., bones[bone], :] if bone in bones else stand_ins.get(bone, middle) for bone in BONES[1:]]
    return np.stack([middle, *columns], -2).astype(np.float32)


def _standing(places: np.ndarray) -> np.ndarray:
    """1 for a pose with straight legs under a straight trunk; less as it bends or twists."""
    hip, knee, ankle = (both(places, part) for part in LIMBS[1])
    trunk = q.unit((both(places, "UpperArm") - hip).mean(-2, keepdims=True))
    square = q.dot(across(places, "UpperLeg"), across(places, "UpperArm"))[..., None, :]
    cosines = [q.dot(trunk, q.unit(hip - knee)), q.dot(trunk, q.unit(knee - ankle)), square]
    return np.nan_to_num(np.concatenate(cosines, -2).min((-2, -1)))


def _turns(capture: Capture, bones: Mapping[str, int], up: np.ndarray) -> np.ndarray:
    """Each bone's turn, as if the rest pose had been our T-pose."""
    assert capture.turns is not None
    assert capture.rest is not None
    turns, rest = _turns_by_bone(capture, capture.turns, bones), _by_bone(capture.rest, bones)
    if _standing(rest) > STANDING:
        upright = q.unit(height(rest))
        axis = max(nearest_axis(upright), up, key=lambda each: each @ upright)  # the rest may be tilted with the floor
        up = axis if axis @ upright > 0.95 else upright
    else:  # some tools rest with every bone along one axis; the frame that stands straightest serves instead
        places = _by_bone(capture.places, bones)
        frame = (_standing(places) + np.nan_to_num(q.unit(height(places)) @ up)).argmax()
        turns, rest = q.multiply(turns, q.inverse(turns[frame])), places[frame]
    to_rest = np.tile(frame_of(across(rest, "UpperLeg"), up), (len(BONES), 1))
    for side in SIDES:
        for limb in LIMBS:
            first, second, end = (BONE[side + part] for part in limb)
            for bone, child in ((first, second), (second, end)):
                aimed = swing(q.rotate(to_rest[bone], OFFSETS[child]), rest[child] - rest[bone])
                to_rest[bone] = to_rest[child] = q.multiply(aimed, to_rest[bone])
    return q.multiply(turns, to_rest)


def _turns_by_bone(capture: Capture, turns: np.ndarray, bones: Mapping[str, int]) -> np.ndarray:
    """The back is found by what hangs from it, and shared evenly among our three bones."""

    def fork(a: str, b: str) -> list[int]:
        return sorted(set(ancestry(capture, bones[a])) & set(ancestry(capture, bones[b])))

    to_hips, to_arms = fork("leftUpperLeg", "rightUpperLeg"), fork("leftUpperArm", "rightUpperArm")
    if not to_hips or not to_arms:
        raise ValueError("its two arms or its two legs belong to different skeletons")
    hips = bones.get("hips", to_hips[-1])
    back = [hips, *(joint for joint in to_arms if joint not in to_hips and joint != bones.get("neck"))]
    joints = {"hips": hips, "neck": bones.get("neck", back[-1])} | dict(bones)
    result = turns[:, [joints.get(bone, joints["neck"] if bone == "head" else back[-1]) for bone in BONES]]
    for third, bone in enumerate(("spine", "chest", "upperChest"), 1):
        below, share = divmod((len(back) - 1) * third / 3, 1)
        a, b = turns[:, back[int(below)]], turns[:, back[int(below) + (share > 0)]]
        result[:, BONE[bone]] = q.slerp(a, q.nearest(b, a), share)
    return result
