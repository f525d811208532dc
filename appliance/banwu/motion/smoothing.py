"""Filters along the first axis of an array, which is time.

scipy has these too, and the rotations, curves and correlations that other modules write out. But importing
scipy.ndimage costs 0.15 s of CPU and 26 MB, scipy.spatial.transform 0.2 s and 36 MB, scipy.interpolate 0.25 s and 50
MB, and scipy.signal 0.6 s and 74 MB. So the daemon and the path of a queued song use NumPy alone, and scipy serves
where captures are imported.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def filtered(values: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """The weighted mean of each frame's neighbours, earliest first. The kernel's length is odd."""
    return _windows(values, len(kernel) // 2) @ (kernel / kernel.sum()).astype(values.dtype)


def blurred(values: np.ndarray, radius: int) -> np.ndarray:
    return filtered(values, np.hanning(2 * radius + 3)[1:-1])


def envelope(values: np.ndarray, radius: int) -> np.ndarray:
    """A smooth curve that is nowhere below the values, so that a correction starts before it is needed."""
    return blurred(_windows(values, radius).max(-1), radius)


def interpolated(at: np.ndarray, times: np.ndarray, values: np.ndarray) -> np.ndarray:
    """np.interp for values [times, ...]: straight lines between them, and level beyond the ends."""
    columns = [np.interp(at, times, column) for column in values.reshape(len(values), -1).T]
    return np.stack(columns, 1).reshape(len(at), *values.shape[1:])


def runs(mask: np.ndarray) -> np.ndarray:
    """[runs, 2]: the first frame of each stretch in which the mask holds, and the first after it."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def _windows(values: np.ndarray, radius: int) -> np.ndarray:
    padded = np.pad(values, [(radius, radius)] + [(0, 0)] * (values.ndim - 1), "edge")
    return sliding_window_view(padded, 2 * radius + 1, axis=0)
