"""How much each moment of a song is like each other."""

from dataclasses import dataclass

import numpy as np

from banwu.music.hearing.hear import COARSE_FPS, Hearing
from banwu.music.pulse.bars import Grid, means_between
from banwu.vectors import unit

STEPS = 2  # a beat
KEY_CHANGES = (1, 2)  # semitones by which a last chorus is often raised
KEY_CHANGE_COST = 0.1  # of a cosine, so that a chance match in another key loses to the plain one
KEY_CHANGE_MATCH = 0.55  # cosine, under which a match in another key is chance
CONTEXT = 8  # beats over which a match must hold to be more than one chord shared
SOUND_SHARE = 0.5  # of likeness that is timbre; the rest is harmony and melody
NEAR = 8.0  # seconds; a match closer than this is a riff, not a section returning
MATCH = 0.5  # likeness above which music is the same
LEAST_SPREAD = 0.3  # of a cosine; in a song where nothing returns, the best match is not taken for a return


@dataclass(frozen=True, eq=False)
class Likeness:
    """0 is unrelated, and 1 is as alike as this song's music usually is when it returns."""

    totals: np.ndarray  # [beats + 1, beats + 1] running totals down each diagonal
    far: np.ndarray  # [beats, beats] True where two beats are more than NEAR apart

    def along(self, starts: np.ndarray, lengths: np.ndarray | int) -> np.ndarray:
        """[spans, beats] each span against the span as long from each beat. What lies past the end counts as 0."""
        beats = len(self.far)
        starts, lengths, others = starts[:, None], np.reshape(lengths, (-1, 1)), np.arange(beats)
        reach = np.minimum(lengths, beats - np.maximum(starts, others))
        return (self.totals[starts + reach, others + reach] - self.totals[starts, others]) / lengths

    def before(self, ends: np.ndarray, length: int) -> np.ndarray:
        """[spans, beats] the `length` beats before each end against those before each beat."""
        ends, others = ends[:, None], np.arange(len(self.far))
        reach = np.minimum(length, np.minimum(ends, others))
        return (self.totals[ends, others] - self.totals[ends - reach, others - reach]) / length


def compare(hearing: Hearing, grid: Grid, words: np.ndarray | None = None) -> tuple[Likeness, Likeness]:
    """The likeness in all, and that of harmony and melody alone, which a change of arrangement leaves as it is.

    `words` [beats, beats] is added where lyrics say that two beats are the same.
    """
    edges = np.linspace(grid.starts, grid.ends, STEPS + 1, axis=1)
    starts, ends, beats = edges[:, :-1].ravel(), edges[:, 1:].ravel(), len(edges)
    chroma = means_between(hearing.chroma, COARSE_FPS, starts, ends).reshape(beats, STEPS, 12)
    sound = unit(standard(means_between(hearing.timbre, COARSE_FPS, starts, ends)).reshape(beats, -1))

    tune = _cosines(chroma, chroma)
    held = _smooth(tune)
    for semitones in KEY_CHANGES:
        raised = np.triu(_cosines(np.roll(chroma, semitones, axis=-1), chroma) - KEY_CHANGE_COST, 1)
        raised += raised.T
        raised_held = _smooth(raised)
        better = raised_held > np.maximum(held, KEY_CHANGE_MATCH)
        tune, held = np.where(better, raised, tune), np.where(better, raised_held, held)
    alike = (1 - SOUND_SHARE) * tune + SOUND_SHARE * (sound @ sound.T)
    far = np.abs(grid.starts[:, None] - grid.starts) > NEAR
    alike /= max(float(np.median((_smooth(alike) * far).max(axis=1))), LEAST_SPREAD)
    tune /= max(float(np.median((held * far).max(axis=1))), LEAST_SPREAD)
    return Likeness(_down_diagonals(alike if words is None else alike + words), far), Likeness(
        _down_diagonals(tune), far
    )


def standard(values: np.ndarray) -> np.ndarray:
    """Each column with a mean of 0 and a deviation of 1."""
    return (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-3)


def _cosines(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """[beats, beats] between two chromas [beats, STEPS, 12], without the key that all their beats share."""
    key = (one.mean(axis=0) + other.mean(axis=0)) / 2
    return unit((one - key).reshape(len(one), -1)) @ unit((other - key).reshape(len(other), -1)).T


def _down_diagonals(matrix: np.ndarray) -> np.ndarray:
    totals = np.zeros((len(matrix) + 1, len(matrix) + 1), np.float32)
    for row, values in enumerate(matrix):
        np.add(totals[row, :-1], values, out=totals[row + 1, 1:])
    return totals


def _smooth(matrix: np.ndarray) -> np.ndarray:
    """The mean over CONTEXT beats down each diagonal, which is a power of two."""
    smooth, step = np.pad(matrix, (CONTEXT // 2, CONTEXT // 2 - 1)), 1
    while step < CONTEXT:
        smooth, step = smooth[:-step, :-step] + smooth[step:, step:], 2 * step
    return smooth / CONTEXT
