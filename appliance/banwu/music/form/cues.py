"""All that is measured of a stretch of bars in order to find its form."""

from dataclasses import dataclass

import numpy as np

from banwu.music.dynamics import intensity
from banwu.music.form.likeness import Likeness, compare
from banwu.music.form.singing import Singing, read_singing
from banwu.music.hearing.hear import COARSE_FPS, Hearing
from banwu.music.pulse.bars import Grid, means_between
from banwu.music.style import embed
from banwu.terms import LyricLine

WORDS_WEIGHT = 0.3  # of likeness, where the same words are sung
LEVEL_UNIT = 1.5  # dB; the least spread that a song's levels are measured in
DEEPEST = 12.0  # dB under the song's median; a fade or a pause is no quieter than this


@dataclass(frozen=True, eq=False)
class Cues:
    grid: Grid
    likeness: Likeness
    tune: Likeness
    singing: Singing | None
    level: np.ndarray  # [beats] about the song's median, in units of its spread
    timbre: np.ndarray  # [beats, 12]
    style: np.ndarray  # [beats, EMBEDDING_SIZE]
    voice: np.ndarray  # [beats] likelihood of a lead voice

    def beats_in(self, seconds: float) -> int:
        """About that long, in fours."""
        return 4 * max(1, round(seconds / np.median(self.grid.ends - self.grid.starts) / 4))


def measure(hearing: Hearing, grid: Grid, lyrics: tuple[LyricLine, ...]) -> Cues:
    singing = read_singing(lyrics, grid)
    level = intensity(hearing, grid)
    level = np.maximum(level - np.median(level), -DEEPEST)
    spread = np.hypot(grid.bar_means(level).std(), LEVEL_UNIT)
    timbre, voice = (
        means_between(values, COARSE_FPS, grid.starts, grid.ends) for values in (hearing.timbre, hearing.voice)
    )
    likeness, tune = compare(hearing, grid, WORDS_WEIGHT * singing.same if singing else None)
    return Cues(grid, likeness, tune, singing, level / spread, timbre, embed(hearing, grid.starts, grid.ends), voice)
