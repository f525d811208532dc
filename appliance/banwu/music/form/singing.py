"""What timed lyrics say about a song's form."""

from dataclasses import dataclass

import numpy as np

from banwu.music.karaoke.lines import ECHO, same_words
from banwu.music.pulse.bars import Grid
from banwu.terms import LyricLine

PICKUP = 0.6  # of a bar; a line that starts later than this leads into the next bar
OVERHANG = 0.35  # of a bar; a last note that ends sooner belongs to the bar before
LEAST_SUNG = 0.25  # share of bars; a file with less is a fragment
SHORTEST_INTERLUDE = 7.0  # seconds of whole bars without words; an intro or an outro needs half as much
LONGEST_BREATH = 3.0  # seconds; a longer rest before a line says no more


@dataclass(frozen=True, eq=False)
class Singing:
    sung: np.ndarray  # [bars] False in an intro, an interlude or an outro
    line_starts: np.ndarray  # [bars] 0 where no line starts; else 1 plus the seconds of rest before it
    repeats: np.ndarray  # [bars] how often the bar's words are sung in other sections
    same_words: np.ndarray  # [beats, beats] 1 where the same words are sung

    def is_mostly_sung(self, first: int, last: int) -> bool:
        """Of the bars from `first` up to `last`."""
        return bool(self.sung[first:last].mean() >= 0.5)


def read_singing(lyrics: tuple[LyricLine, ...], grid: Grid) -> Singing | None:
    """None where too little is sung in these bars for the words to say anything."""
    times = grid.times
    lyrics = tuple(line for line in lyrics if line.end > times[0] and line.start < times[-1])
    if not lyrics:
        return None
    starts = np.array([line.start for line in lyrics])
    ends = np.maximum.accumulate([line.end for line in lyrics])
    bar_numbers = np.arange(grid.bars + 1)
    firsts = np.minimum(np.interp(starts, times, bar_numbers) + 1 - PICKUP, grid.bars - 1).astype(int)
    lasts = np.maximum((np.interp(ends, times, bar_numbers) + 1 - OVERHANG).astype(int), firsts + 1)
    sung = _sung_bars(firsts, lasts, grid)
    if sung.mean() < LEAST_SUNG:
        return None

    rests = starts - np.append(-np.inf, ends[:-1])
    line_starts = np.zeros(grid.bars)
    np.maximum.at(line_starts, firsts, 1 + np.clip(rests, 0, LONGEST_BREATH))

    same_lines = same_words(lyrics)
    repeats_of_line = (same_lines * (np.abs(starts[:, None] - starts) > ECHO)).sum(axis=1)
    line_of_beat = np.maximum(np.searchsorted(starts, grid.ends) - 1, 0)
    sung_beats = np.repeat(sung, np.diff(grid.lines))
    return Singing(
        sung=sung,
        line_starts=line_starts,
        repeats=sung * grid.bar_means(repeats_of_line[line_of_beat]),
        same_words=same_lines[line_of_beat][:, line_of_beat] * sung_beats * sung_beats[:, None],
    )


def _sung_bars(firsts: np.ndarray, lasts: np.ndarray, grid: Grid) -> np.ndarray:
    """[bars] from each line's first bar and the bar after its last. A short rest counts as sung."""
    times, sung = grid.times, np.ones(grid.bars, bool)
    for rest_first, rest_last in zip([0, *lasts], [*firsts, grid.bars], strict=True):
        is_inner = rest_first > 0 and rest_last < grid.bars
        shortest = SHORTEST_INTERLUDE if is_inner else SHORTEST_INTERLUDE / 2
        if times[rest_last] - times[rest_first] >= shortest:
            sung[rest_first:rest_last] = False
    return sung
