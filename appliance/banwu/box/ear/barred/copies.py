"""Whether the listener would take a learnt song for a barred recording. It runs in a worker."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from banwu.box.ear.barred.references import FILE_NAME, load_references
from banwu.box.ear.learning.learnt_file import load_learnt
from banwu.files import Stamp, stamp_of
from banwu.music.prints.excerpt import FINE_FPS, LONGEST_ROWS, STAGGER, Excerpt
from banwu.music.prints.lookout import Lookout
from banwu.music.prints.notes import BANDS, PRINTED
from banwu.music.prints.songprint import ROW_FPS, Print, signs

REPLAYED_ROWS = 30 * ROW_FPS  # from the middle of the song
STEP_ROWS = ROW_FPS // 2  # between looks
HELD_SHARE = 0.5  # of the looks; a brief false match rests the dancers for only a moment
FRAMES_A_ROW = FINE_FPS // ROW_FPS


def is_barred_copy(state: Path, learnt: Path, own_ids: frozenset[str]) -> bool:
    """References with `own_ids` are left out: they are the song itself."""
    return _is_barred_copy(state, learnt, own_ids, (stamp_of(state / FILE_NAME), stamp_of(learnt)))


@lru_cache(maxsize=64)
def _is_barred_copy(state: Path, learnt: Path, own_ids: frozenset[str], _stamps: tuple[Stamp | None, ...]) -> bool:
    references = {each.song: each.to_print() for each in load_references(state) if each.song not in own_ids}
    traces = Print.from_stored(load_learnt(learnt).printed).traces
    return bool(references and traces) and sounds_like_any(traces[0], references)


def sounds_like_any(trace: np.ndarray, references: dict[str, Print]) -> bool:
    """No sound is kept of a learnt song, so its trace is replayed to the listener's own lookout."""
    lookout = Lookout()
    lookout.look_for(references)
    first = max(len(trace) - REPLAYED_ROWS, 0) // 2
    is_held = []
    for row in range(first, min(first + REPLAYED_ROWS, len(trace)), STEP_ROWS):
        lookout.look(_excerpt_until(trace, row))
        lookout.pass_time(STEP_ROWS / ROW_FPS, is_music=True)
        is_held.append(lookout.song is not None)
    return sum(is_held) > HELD_SHARE * len(is_held)


def _excerpt_until(trace: np.ndarray, row: int) -> Excerpt:
    """Each row stands for the frames around its moment, and its odd bands for those half a row earlier."""
    rows = signs(trace, row - LONGEST_ROWS, row + 2)
    frames = np.arange(LONGEST_ROWS * FRAMES_A_ROW + 1) + FRAMES_A_ROW // 2
    printed = rows[frames // FRAMES_A_ROW]
    printed[:, 1::2] = rows[(frames + STAGGER) // FRAMES_A_ROW, 1::2]
    contrast = np.zeros((len(frames), BANDS), np.float32)
    contrast[:, PRINTED] = printed
    return Excerpt(contrast, end=row / ROW_FPS)
