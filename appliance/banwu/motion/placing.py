"""Storing captured frames as whole numbers, and turning them to face the audience."""

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.rig import Rig

FARTHEST = 16.0  # metres from its middle that a stored capture can reach


def _steps() -> np.ndarray:
    """Whole numbers to each column's unit. Half floats would make a foot jitter at the far end of a large floor."""
    steps = Rig(np.full_like(Rig.blank(1).values, 4000))
    steps.hips[:] = steps.balls[:] = 2000
    return steps.values[0]


_STEPS = _steps()


def fixed_point(rig: Rig) -> np.ndarray:
    """[frames, COLUMNS], int16: places to half a millimetre."""
    return np.rint(rig.values * _STEPS).clip(-(2**15), 2**15 - 1).astype(np.int16)


def expanded(stored: np.ndarray) -> Rig:
    rig = Rig(stored / _STEPS)
    rig.turns[:] = q.unit(rig.turns)
    return rig


def headings(rig: Rig) -> np.ndarray:
    """Radians that the hips face to the left of the audience."""
    across = q.rotate(rig.turns[:, 0], q.X)
    return np.arctan2(-across[:, 2], across[:, 0])


def place(rig: Rig, origin: np.ndarray, heading: np.ndarray) -> None:
    """Bring a point (x, z) to the origin, and a heading round to the audience: one of each, or one a frame."""
    rig.shift(-origin)
    back = q.about(q.Y, -heading)
    rig.hips[:], rig.balls[:] = q.rotate(back, rig.hips), q.rotate(back[..., None, :], rig.balls)
    rig.turns[:, [0, -2, -1]] = q.multiply(back[..., None, :], rig.turns[:, [0, -2, -1]])
