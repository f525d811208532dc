"""Which way round the body turns in a seam.

Where two moves turn against each other, the shorter way between them changes sides in the middle of their seam. So the
way is chosen once, at the seam's start, and the pelvis and both feet keep to it. A quaternion's sign records the way.
"""

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.rig import Rig


def arriving_pelvis(leaving: Rig, arriving: Rig) -> np.ndarray:
    """[seams, 4]: the new move's pelvis at the start of each seam, the shorter way round from the old move's."""
    return q.nearest(arriving.turns[:, 0], leaving.turns[:, 0])


def unwound(turns: np.ndarray, seam: np.ndarray, share: np.ndarray, at_starts: np.ndarray) -> np.ndarray:
    """The rotations [frames, 4], signed so that within each seam they run on from its row of `at_starts`.

    The frames are in order, and each is given by its seam's index and the share of that seam which has gone by.
    """
    turns = q.continuous(turns)
    last_frames = np.searchsorted(seam, seam, "right") - 1
    frames_before_start = np.bincount(seam, share < 0).astype(int)[seam]
    starts = np.minimum(np.searchsorted(seam, seam) + frames_before_start, last_frames)
    return np.where(q.dot(turns[starts], at_starts[seam]) < 0, -turns, turns)
