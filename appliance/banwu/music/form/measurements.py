"""All that is measured of one song's beats in order to find its form."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from banwu.music.dynamics import ANTICIPATION, intensity
from banwu.music.form.similarity import MATCH, Similarity, compare
from banwu.music.form.singing import Singing, read_singing
from banwu.music.hearing.hear import COARSE_FPS, Hearing
from banwu.music.hearing.spectrogram import FPS
from banwu.music.pulse.bars import Grid, means_between
from banwu.terms import LyricLine

WORDS_WEIGHT = 0.3  # added to similarity where the same words are sung
LEAST_LEVEL_SPREAD = 1.5  # dB; the ripples of a song that hardly varies are not magnified
QUIETEST_LEVEL = -12.0  # dB against the song's median; a fade or a pause counts as no quieter than this
RHYTHM_STEPS = 4  # to a beat
REPEAT_SECONDS = 10.0  # of music that must match to count as a repeat
FAINT_REPEATS = 0.1  # added to the sum of a bar's repeats, so that faint ones alone count for little


@dataclass(frozen=True, eq=False)
class Measurements:
    grid: Grid
    similarity: Similarity  # of harmony, melody, timbre and words together
    harmony: Similarity  # of harmony and melody alone
    singing: Singing | None  # None without timed lyrics
    level: np.ndarray  # [beats] about the song's median, in units of its spread
    timbre: np.ndarray  # [beats, 12]
    chroma: np.ndarray  # [beats, 12]
    rhythm: np.ndarray  # [beats, RHYTHM_STEPS] strength of attacks
    voice: np.ndarray  # [beats] likelihood of a lead voice

    def beats_in(self, seconds: float) -> int:
        """The multiple of four beats that lasts about that long."""
        return 4 * max(1, round(seconds / np.median(self.grid.ends - self.grid.starts) / 4))

    @cached_property
    def bar_seconds(self) -> float:
        return float(np.median(np.diff(self.grid.times)))

    @cached_property
    def matches(self) -> tuple[np.ndarray, np.ndarray]:
        """[bars, beats] how well the music before each bar line, and the music after it, repeats at each beat."""
        lines, reach = self.grid.lines[:-1], self.beats_in(REPEAT_SECONDS)
        far = self.similarity.far[lines]
        before, after = self.similarity.before(lines, reach), self.similarity.after(lines, reach)
        return np.maximum(before - MATCH, 0) * far, np.maximum(after - MATCH, 0) * far

    @cached_property
    def repeats(self) -> np.ndarray:
        """[bars, bars] weights that average over the bars at which each bar's music repeats."""
        before, after = self.matches
        strength = (before + after)[:, self.grid.lines[:-1]] ** 2
        return strength / (FAINT_REPEATS + strength.sum(axis=1, keepdims=True))


def measure(hearing: Hearing, grid: Grid, lyrics: tuple[LyricLine, ...]) -> Measurements:
    singing = read_singing(lyrics, grid)
    similarity, harmony = compare(hearing, grid, WORDS_WEIGHT * singing.same_words if singing else None)
    level = intensity(hearing, grid)
    level = np.maximum(level - np.median(level), QUIETEST_LEVEL)
    steps = np.linspace(grid.starts, grid.ends, RHYTHM_STEPS + 1, axis=1) - ANTICIPATION
    return Measurements(
        grid=grid,
        similarity=similarity,
        harmony=harmony,
        singing=singing,
        level=level / np.hypot(grid.bar_means(level).std(), LEAST_LEVEL_SPREAD),
        timbre=means_between(hearing.timbre, COARSE_FPS, grid.starts, grid.ends),
        chroma=means_between(hearing.chroma, COARSE_FPS, grid.starts, grid.ends),
        rhythm=means_between(hearing.onset, FPS, steps[:, :-1].ravel(), steps[:, 1:].ravel()).reshape(-1, RHYTHM_STEPS),
        voice=means_between(hearing.voice, COARSE_FPS, grid.starts, grid.ends),
    )
