"""Filters along the first axis of an array, which is time.

scipy has these too, and the rotations, curves and correlations that other modules write out. But importing
scipy.ndimage costs 0.15 s of CPU and 26 MB, scipy.spatial.transform 0.2 s and 36 MB, scipy.interpolate 0.25 s and 50
MB, and scipy.signal 0.6 s and 74 MB. So the daemon and the path of a queued song use NumPy alone, and scipy serves
where captures are imported.
"""

from functools import reduce

import numpy as np


def filtered(values: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """The weighted mean of each frame's neighbours, earliest first. The kernel's length is odd."""
    weights = (kernel / kernel.sum()).astype(values.dtype)
    columns = _padded(values, len(kernel) // 2).reshape(len(values) + len(kernel) - 1, -1).T
    return np.stack([np.correlate(column, weights) for column in columns], 1).reshape(values.shape)


def blurred(values: np.ndarray, radius: int) -> np.ndarray:
    return filtered(values, np.hanning(2 * radius + 3)[1:-1])


def envelope(values: np.ndarray, radius: int) -> np.ndarray:
    """A smooth curve that is nowhere below the values, so that a correction starts before it is needed."""
    padded = _padded(values, radius)
    highest = reduce(np.maximum, (padded[shift : shift + len(values)] for shift in range(2 * radius + 1)))
    return blurred(highest, radius)


def interpolated(at: np.ndarray, times: np.ndarray, values: np.ndarray) -> np.ndarray:
    """np.interp for values [times, ...]: straight lines between them, and level beyond the ends."""
    columns = [np.interp(at, times, column) for column in values.reshape(len(values), -1).T]
    return np.stack(columns, 1).reshape(len(at), *values.shape[1:])


def runs(mask: np.ndarray) -> np.ndarray:
    """[runs, 2]: the first frame of each stretch in which the mask holds, and the first after it."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def _padded(values: np.ndarray, radius: int) -> np.ndarray:
    return np.concatenate([values[:1].repeat(radius, 0), values, values[-1:].repeat(radius, 0)])
