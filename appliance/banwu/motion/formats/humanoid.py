"""The skeleton with fingers, as avatars and animation files have it. The stage reads the same hand shapes."""

import json
from importlib.resources import files

import numpy as np

from banwu.motion.quaternion import about, continuous, length, unit
from banwu.motion.skeleton import BONES, CHANNEL, HAND_SHAPES, OFFSETS, PARENTS, SIDES
from banwu.motion.track import Track

Joints = dict[str, tuple[str, np.ndarray]]  # name -> (parent or "", offset from it); parents come first

# Of the left hand, in metres: the knuckle from the wrist, the direction, and the length of each of three bones.
FINGERS = {
    "Thumb": ((0.016, -0.005, 0.014), (0.7071, 0, 0.7071), (0.030, 0.024, 0.021)),
    "Index": ((0.074, 0, 0.0235), (1, 0, 0), (0.032, 0.024, 0.021)),
    "Middle": ((0.077, 0, 0.008), (1, 0, 0), (0.035, 0.026, 0.022)),
    "Ring": ((0.074, 0, -0.0075), (1, 0, 0), (0.032, 0.024, 0.021)),
    "Little": ((0.068, 0, -0.022), (1, 0, 0), (0.026, 0.019, 0.018)),
}
MIRROR = {"left": np.array([1, 1, 1]), "right": np.array([-1, 1, 1])}


def finger_bones(side: str, finger: str) -> list[str]:
    parts = ("Metacarpal", "Proximal", "Distal") if finger == "Thumb" else ("Proximal", "Intermediate", "Distal")
    return [side + finger + part for part in parts]


def _joints() -> Joints:
    joints = {name: (BONES[up] if up >= 0 else "", at) for name, up, at in zip(BONES, PARENTS, OFFSETS, strict=True)}
    for side in SIDES:
        for finger, (knuckle, direction, lengths) in FINGERS.items():
            names = finger_bones(side, finger)
            offsets = np.vstack([knuckle, np.outer(lengths[:2], direction)]) * MIRROR[side]
            joints |= zip(names, zip([side + "Hand", *names[:2]], offsets, strict=True), strict=True)
    return joints


JOINTS = _joints()


def rest_positions(joints: Joints) -> dict[str, np.ndarray]:
    positions = {"": np.zeros(3)}
    for name, (parent, offset) in joints.items():
        positions[name] = positions[parent] + offset
    return {name: positions[name] for name in joints}


def joint_rotations(track: Track) -> np.ndarray:
    """[frames, JOINTS, 4]: the body's rotations, then the fingers' as the hand shapes ask."""
    shapes = json.loads(files(__package__).joinpath("hand_shapes.json").read_bytes())["shapes"]
    degrees = [[shapes[shape][finger] for finger in FINGERS] for shape in ("Relaxed", *HAND_SHAPES)]
    left = np.radians(degrees).reshape(len(degrees), -1, 3)
    hands = []
    for side in SIDES:
        table = (left * MIRROR[side] * MIRROR[side][0]).astype(np.float32)
        weights = track.channels[:, [CHANNEL[side + shape] for shape in HAND_SHAPES]]
        weights = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)
        vectors = table[0] + np.tensordot(weights, table[1:] - table[0], 1)
        hands.append(about(unit(vectors), length(vectors)[..., 0]))
    return np.concatenate([unit(continuous(track.rotations)), *hands], axis=1)
