"""A phrase as the network sees it: each joint's position and rotation, as the control points of a spline in beat time.

The hips and toes have their positions on the stage, and the other joints against the hips. Hand shapes, the face and
the knees' turn-out ride along with their joints.
"""

from functools import cache

import numpy as np

from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion import quaternion as q
from banwu.motion.kinematics import forward
from banwu.motion.legs import solve
from banwu.motion.rig import COLUMNS, TURNS, Rig
from banwu.motion.skeleton import BONE, BONES, CHANNELS, HAND_SHAPES, SIDES

MOST_STEPS = 8  # of a phrase; a shorter one holds its last pose
POINTS_PER_STEP = 4  # they follow the starter moves to about 1 cm
POINTS = (MOST_STEPS + 1) * POINTS_PER_STEP + 1
FRAMES = (MOST_STEPS + 1) * FRAMES_PER_COUNT + 1

_TOES = [BONE[side + "Toes"] for side in SIDES]
_PLACED = [bone for bone in range(1, len(BONES)) if bone not in _TOES]  # a rig has no positions for these,
_TURNED = [bone for bone, name in enumerate(BONES) if name not in TURNS]  # and no rotations for these


def _columns() -> tuple[np.ndarray, np.ndarray]:
    """Of a rig's columns and then the added ones: each one's joint, and whether it is a position."""
    joints, positions = Rig(np.zeros((1, COLUMNS), int)), Rig(np.zeros((1, COLUMNS), bool))
    joints.turns[:] = [[BONE[name]] for name in TURNS]
    joints.balls[:] = [[toes] for toes in _TOES]
    joints.knees[:] = [BONE[side + "LowerLeg"] for side in SIDES]
    hands = {side + shape: side + "Hand" for side in SIDES for shape in HAND_SHAPES}
    joints.channels[:] = [BONE[hands.get(channel, "head")] for channel in CHANNELS]
    positions.hips[:] = positions.balls[:] = True
    return (
        np.r_[joints.values[0], np.repeat(_PLACED, 3), np.repeat(_TURNED, 4)],
        np.r_[positions.values[0], np.ones(3 * len(_PLACED), bool), np.zeros(4 * len(_TURNED), bool)],
    )


_ORDER = _columns()[0].argsort(kind="stable")
JOINT_OF, IS_POSITION = (values[_ORDER] for values in _columns())  # [TRACES]; a joint's traces lie together
TRACES = len(_ORDER)


def traces_of(rig: Rig) -> np.ndarray:
    """[frames, TRACES]."""
    track = solve(rig)
    places = forward(track)[0]
    added = places[:, _PLACED] - places[:, :1], q.upright(track.rotations[:, _TURNED])
    return np.hstack([rig.values, *(values.reshape(len(rig), -1) for values in added)])[:, _ORDER]


def rig_of(traces: np.ndarray) -> Rig:
    """The rig in [frames, TRACES]. It leaves out what follows from the rest."""
    rig = Rig(traces[:, _ORDER.argsort()[:COLUMNS]])
    rig.turns[:] = q.unit(rig.turns)
    return rig


def to_points(traces: np.ndarray) -> np.ndarray:
    """From [..., FRAMES, TRACES] to the nearest spline's [..., TRACES, POINTS]."""
    return np.swapaxes(_fitting() @ traces, -1, -2)


def from_points(points: np.ndarray) -> np.ndarray:
    return _spline() @ np.swapaxes(points, -1, -2)


@cache
def _spline() -> np.ndarray:
    """[FRAMES, POINTS]: cubic B-splines, which keep the rounding of int8 from showing as a tremble."""
    away = np.abs(np.linspace(0, POINTS - 1, FRAMES, dtype=np.float32)[:, None] - np.arange(POINTS, dtype=np.float32))
    weights = np.maximum(2 - away, 0) ** 3 - 4 * np.maximum(1 - away, 0) ** 3
    return weights / weights.sum(1, keepdims=True)


@cache
def _fitting() -> np.ndarray:
    return np.linalg.pinv(_spline())
