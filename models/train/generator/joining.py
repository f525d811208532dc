"""Several clips as one."""

from collections.abc import Sequence

import numpy as np

from banwu.library.clip_file import Clip
from banwu.library.move import Move


def joined_clips(clips: Sequence[Clip]) -> Clip:
    moves: list[Move] = []
    rows = 0
    for clip in clips:
        moves += clip.numbered(0, rows)
        rows += len(clip.frames)
    return Clip(np.concatenate([clip.frames for clip in clips]), tuple(moves))
