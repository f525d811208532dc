"""Keep a stepping foot from skimming the floor: it waits until it has risen, and arrives before it lands."""

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.blend import ease
from banwu.motion.planting import STEP_HEIGHT, step_height
from banwu.motion.rig import Rig
from banwu.motion.smoothing import runs

FREE_HEIGHT = 0.02  # metres under a sole from which it travels freely; any lower, and it is held back
HEIGHT_PER_LENGTH = 0.3  # of a step's length, that the foot rises at least, up to the height of any other step


def travel_in_the_air(rig: Rig, airborne: np.ndarray) -> None:
    """Shift each step's travel into the frames in which the foot is high. `airborne` is [frames, 2 feet].

    Where and when a foot leaves and lands stay the same. A foot that is dragged all the way takes a step instead.
    """
    heights = rig.soles()
    for foot in (0, 1):
        for first, after in runs(airborne[:, foot]):
            step = slice(max(first - 1, 0), min(after + 1, len(rig)))  # with a frame on the floor at either end
            path = rig.balls[step, foot, ::2]
            if len(path) < 3:
                continue
            strides = np.diff(path, axis=0)
            lowest_peak = min(HEIGHT_PER_LENGTH * float(q.length(strides).sum()), STEP_HEIGHT)
            own_heights = heights[step, foot]
            lift = max(lowest_peak - own_heights.max(), 0) * step_height(np.linspace(0, 1, len(path)))
            rig.balls[step, foot, 1] += lift
            path[1:] = path[0] + _held_back_while_low(strides, own_heights + lift).cumsum(0)


def _held_back_while_low(strides: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Strides [frames - 1, (x, z)] with the same sum: what the low ones give up, the high ones make up."""
    freedom = ease((heights[1:] + heights[:-1]) / 2 / FREE_HEIGHT)[:, None]
    if not freedom.any():
        return strides
    withheld = (strides * (1 - freedom)).sum(0)
    return strides * freedom + withheld * freedom / freedom.sum()
