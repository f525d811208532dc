"""What timed lyrics say about a song's form."""

from dataclasses import dataclass

import numpy as np

from banwu.music.karaoke.lines import ECHO, same_words
from banwu.music.pulse.bars import Grid
from banwu.terms import LyricLine

PICKUP = 0.6  # of a bar; a line that starts later than this leads into the next bar
SPILL = 0.35  # of a bar; a last note that ends sooner belongs to the bar before
LEAST_SUNG = 0.25  # share of bars; a file with less is a fragment
SHORTEST_REST = 7.0  # seconds of whole bars without words that make an interlude


@dataclass(frozen=True, eq=False)
class Singing:
    sung: np.ndarray  # [bars] False in an intro, an interlude or an outro
    opens: np.ndarray  # [bars] 0 where no line starts; else 1 and the seconds of rest before it, up to 4
    returns: np.ndarray  # [bars] how often the bar's words are sung in other sections
    same: np.ndarray  # [beats, beats] 1 where the same words are sung


def read_singing(lyrics: tuple[LyricLine, ...], grid: Grid) -> Singing | None:
    """None where too little is sung in these bars for the words to say anything."""
    times = grid.times
    lyrics = tuple(line for line in lyrics if line.end > times[0] and line.start < times[-1])
    if not lyrics:
        return None
    starts, ends = np.array([(line.start, line.end) for line in lyrics]).T
    ends = np.maximum.accumulate(ends)
    places = np.arange(grid.bars + 1)
    firsts = np.minimum(np.interp(starts, times, places) + 1 - PICKUP, grid.bars - 1).astype(int)
    lasts = np.maximum((np.interp(ends, times, places) + 1 - SPILL).astype(int), firsts + 1)

    sung = np.ones(grid.bars, bool)
    for after, before in zip([0, *lasts], [*firsts, grid.bars], strict=True):
        if times[before] - times[after] >= (SHORTEST_REST if after > 0 and before < grid.bars else SHORTEST_REST / 2):
            sung[after:before] = False
    if sung.mean() < LEAST_SUNG:
        return None
    opens = np.zeros(grid.bars)
    np.maximum.at(opens, firsts, 1 + np.clip(starts - np.append(-np.inf, ends[:-1]), 0, 3))

    same = same_words(lyrics)
    elsewhere = same * (np.abs(starts[:, None] - starts) > ECHO)
    line_of_beat = np.maximum(np.searchsorted(starts, grid.ends) - 1, 0)
    sounding = np.repeat(sung, np.diff(grid.lines))
    returns = sung * grid.bar_means(elsewhere.sum(axis=1)[line_of_beat])
    return Singing(sung, opens, returns, same[line_of_beat][:, line_of_beat] * sounding * sounding[:, None])
