"""Whether lyrics belong to a recording. A backing track has no voice, so no test may need one."""

import numpy as np

from banwu.music.dynamics import decibels
from banwu.music.hearing.hear import COARSE_FPS, Hearing
from banwu.music.karaoke.lines import ECHO, same_words
from banwu.music.timestamps import clock
from banwu.terms import LyricLine
from banwu.vectors import unit

OVERRUN = 3.0  # seconds by which a line may start after the end
STRAY_LINES = 0.05  # share of lines that may lie past the end or in silence: a farewell, or a fade
SILENT = -45.0  # dB against the song's loud parts
FEWEST_RETURNS = 4  # lines sung again, below which their music says too little
MOST_RETURNS = 60  # that are checked
SHORTEST_LINE = 4.0  # seconds of music compared for each
SLACK = 3  # frames by which two stamps of one line may differ
REACH = 150.0  # seconds either side of a line, among which its return must stand out
RETURN_RANK = 0.65  # share of other places that a return beats: by chance a half, on records 0.8 and up


def misfit(lyrics: tuple[LyricLine, ...], hearing: Hearing) -> str | None:
    """Why these lyrics are not this recording's, reading on from "the file"; None if they may be."""
    starts, ends = np.array([(line.start, line.end) for line in lyrics]).T
    if np.mean(starts > hearing.duration + OVERRUN) > STRAY_LINES:
        return f"has words until {clock(starts[-1])}, and the song ends at {clock(hearing.duration)}"
    silent = (decibels(hearing, starts, ends + 1) < SILENT) & (starts < hearing.duration)
    if silent.sum() > max(1, STRAY_LINES * len(starts)):
        return f"has words at {clock(starts[silent][0])}, where the song is silent"
    ranks = return_ranks(lyrics, hearing)
    if len(ranks) >= FEWEST_RETURNS and np.median(ranks) < RETURN_RANK:
        return "repeats its words where the music does not repeat"
    return None


def return_ranks(lyrics: tuple[LyricLine, ...], hearing: Hearing) -> np.ndarray:
    """For lines that are sung again, the share of places nearby whose music is less like theirs than that return's."""
    starts = np.array([line.start for line in lyrics])
    apart = np.abs(starts[:, None] - starts)
    again = (same_words(lyrics) > 0.9) & (apart > ECHO) & (apart < REACH)
    again &= starts < hearing.duration - SHORTEST_LINE
    lines = np.flatnonzero(again.any(axis=1) & (starts < hearing.duration - SHORTEST_LINE))
    chroma = unit(hearing.chroma - hearing.chroma.mean(axis=0))
    frames, length, reach = (starts * COARSE_FPS).astype(int), round(SHORTEST_LINE * COARSE_FPS), REACH * COARSE_FPS
    ranks = []
    for line in lines[:: len(lines) // MOST_RETURNS + 1]:
        first = max(0, int(frames[line] - reach))
        around, own = chroma[first : int(frames[line] + reach) + length], chroma[frames[line] :][:length]
        alike = np.sum([np.correlate(around[:, pitch], own[:, pitch]) for pitch in range(12)], axis=0)
        best = np.lib.stride_tricks.sliding_window_view(np.pad(alike, SLACK, "edge"), 2 * SLACK + 1).max(axis=1)
        returns = best.take(frames[again[line]] - first, mode="clip")
        ranks.append(np.mean(best < returns.max()) ** len(returns))
    return np.array(ranks)
