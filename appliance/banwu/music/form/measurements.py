"""All that is measured of one song's beats in order to find its form."""

from dataclasses import dataclass

import numpy as np

from banwu.music.dynamics import intensity
from banwu.music.form.similarity import Similarity, compare
from banwu.music.form.singing import Singing, read_singing
from banwu.music.hearing.hear import COARSE_FPS, Hearing
from banwu.music.pulse.bars import Grid, means_between
from banwu.music.style import embed
from banwu.terms import LyricLine

WORDS_WEIGHT = 0.3  # added to similarity where the same words are sung
LEAST_LEVEL_SPREAD = 1.5  # dB; the ripples of a song that hardly varies are not magnified
QUIETEST_LEVEL = -12.0  # dB against the song's median; a fade or a pause counts as no quieter than this


@dataclass(frozen=True, eq=False)
class Measurements:
    grid: Grid
    similarity: Similarity  # of harmony, melody, timbre and words together
    harmony: Similarity  # of harmony and melody alone
    singing: Singing | None  # None without timed lyrics
    level: np.ndarray  # [beats] about the song's median, in units of its spread
    timbre: np.ndarray  # [beats, 12]
    style: np.ndarray  # [beats, EMBEDDING_SIZE]
    voice: np.ndarray  # [beats] likelihood of a lead voice

    def beats_in(self, seconds: float) -> int:
        """The multiple of four beats that lasts about that long."""
        return 4 * max(1, round(seconds / np.median(self.grid.ends - self.grid.starts) / 4))


def measure(hearing: Hearing, grid: Grid, lyrics: tuple[LyricLine, ...]) -> Measurements:
    singing = read_singing(lyrics, grid)
    similarity, harmony = compare(hearing, grid, WORDS_WEIGHT * singing.same_words if singing else None)
    level = intensity(hearing, grid)
    level = np.maximum(level - np.median(level), QUIETEST_LEVEL)
    return Measurements(
        grid=grid,
        similarity=similarity,
        harmony=harmony,
        singing=singing,
        level=level / np.hypot(grid.bar_means(level).std(), LEAST_LEVEL_SPREAD),
        timbre=means_between(hearing.timbre, COARSE_FPS, grid.starts, grid.ends),
        style=embed(hearing, grid.starts, grid.ends),
        voice=means_between(hearing.voice, COARSE_FPS, grid.starts, grid.ends),
    )
