"""Parting a long recording into songs. Comparing each beat with each other is quadratic, so each is taken alone."""

import numpy as np

from banwu.music.hearing.hear import COARSE_FPS, Hearing
from banwu.music.pulse.bars import Grid, means_between
from banwu.vectors import unit

LONGEST_PART = 450.0  # seconds
SHORTEST_PART = 120.0  # seconds
CONTEXT_SECONDS = 45.0  # either side of a bar line, whose key and timbre are compared
CLEAR_CHANGE = 0.7  # of the greatest change in reach, or of the last one cut at
PAUSE_SECONDS = 1.0  # of gap, which make a new song certain
PAUSE_CHANGE = 2.0  # what such a gap counts for: as much as an unrelated key and an unrelated timbre together


def song_starts(hearing: Hearing, grid: Grid) -> list[int]:
    """The bars at which a song most likely starts, from 0."""
    times, starts = grid.times[:-1], [0]
    if grid.ends[-1] - times[0] <= LONGEST_PART:
        return starts
    change = _change(hearing, grid)
    while times[-1] - times[starts[-1]] > 2 * SHORTEST_PART:
        since = times - times[starts[-1]]
        seconds_left = since[-1]
        allowed = (since >= SHORTEST_PART) & (since <= min(LONGEST_PART, seconds_left - SHORTEST_PART))
        options = np.flatnonzero(allowed if allowed.any() else since >= SHORTEST_PART)
        if seconds_left <= LONGEST_PART and change[options].max() < CLEAR_CHANGE * change[starts[-1]]:
            break
        # The first clear change is taken, since the clearest may be the start of the song after it.
        clear = options[change[options] >= CLEAR_CHANGE * change[options].max()]
        clear = clear[times[clear] - times[clear[0]] < CONTEXT_SECONDS]
        starts.append(int(clear[change[clear].argmax()]))
    return starts


def _change(hearing: Hearing, grid: Grid) -> np.ndarray:
    """[bars] how much the music after each bar line differs from the music before it."""
    times = grid.times[:-1]
    gaps = np.append(0, times[1:] - grid.ends[grid.lines[1:-1] - 1])
    change = np.where(gaps > PAUSE_SECONDS, PAUSE_CHANGE, 0)
    for values in (hearing.chroma, hearing.timbre):
        centred = values - values.mean(axis=0)
        before = means_between(centred, COARSE_FPS, times - CONTEXT_SECONDS, times)
        after = means_between(centred, COARSE_FPS, times, times + CONTEXT_SECONDS)
        change += np.maximum(1 - np.sum(unit(before) * unit(after), axis=1), 0)
    return change
