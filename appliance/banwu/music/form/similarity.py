"""Self-similarity: how much each beat of a song is like each other beat."""

from dataclasses import dataclass

import numpy as np

from banwu.music.hearing.hear import COARSE_FPS, Hearing
from banwu.music.pulse.bars import Grid, means_between
from banwu.vectors import unit

STEPS_PER_BEAT = 2
KEY_CHANGES = (1, 2)  # semitones by which a last chorus is often raised
KEY_CHANGE_COST = 0.1  # of a cosine, so that a chance match in another key loses to the plain one
KEY_CHANGE_MATCH = 0.55  # cosine, under which a match in another key is chance
MATCH_BEATS = 8  # over which a match must hold to be more than one shared chord; a power of two
TIMBRE_SHARE = 0.5  # of similarity; the rest is harmony and melody
RIFF_SECONDS = 8.0  # a match closer than this is a riff, not a section that repeats
MATCH = 0.5  # similarity above which music is the same
LEAST_SCALE = 0.3  # of a cosine; in a song where nothing repeats, the best match is not taken for a repeat


@dataclass(frozen=True, eq=False)
class Similarity:
    """0 is unrelated, and 1 is as alike as this song's music usually is when it repeats."""

    totals: np.ndarray  # [beats + 1, beats + 1] running totals down each diagonal
    far: np.ndarray  # [beats, beats] True where two beats are more than RIFF_SECONDS apart

    def after(self, starts: np.ndarray, lengths: np.ndarray | int, others: np.ndarray | None = None) -> np.ndarray:
        """[starts, others] the `lengths` beats from each start against those from each of `others`, or from every beat.

        What lies past the end counts as 0.
        """
        beats = len(self.far)
        others = np.arange(beats) if others is None else others
        starts, lengths = starts[:, None], np.reshape(lengths, (-1, 1))
        reach = np.minimum(lengths, beats - np.maximum(starts, others))
        return (self.totals[starts + reach, others + reach] - self.totals[starts, others]) / lengths

    def before(self, ends: np.ndarray, length: int, others: np.ndarray | None = None) -> np.ndarray:
        """[ends, others] the `length` beats before each end against those before each of `others`, or every beat."""
        others = np.arange(len(self.far)) if others is None else others
        ends = ends[:, None]
        reach = np.minimum(length, np.minimum(ends, others))
        return (self.totals[ends, others] - self.totals[ends - reach, others - reach]) / length


def compare(hearing: Hearing, grid: Grid, words: np.ndarray | None = None) -> tuple[Similarity, Similarity]:
    """The similarity in all, and that of harmony and melody alone, which a change of arrangement leaves as it is.

    `words` [beats, beats] is added to the first, where lyrics say that two beats are the same.
    """
    edges = np.linspace(grid.starts, grid.ends, STEPS_PER_BEAT + 1, axis=1)
    starts, ends, beats = edges[:, :-1].ravel(), edges[:, 1:].ravel(), len(edges)
    chroma = means_between(hearing.chroma, COARSE_FPS, starts, ends).reshape(beats, STEPS_PER_BEAT, 12)
    timbre = unit(standardised(means_between(hearing.timbre, COARSE_FPS, starts, ends)).reshape(beats, -1))
    far = np.abs(grid.starts[:, None] - grid.starts) > RIFF_SECONDS

    harmony, smooth_harmony = _harmony_in_any_key(chroma)
    overall = (1 - TIMBRE_SHARE) * harmony + TIMBRE_SHARE * (timbre @ timbre.T)
    overall /= _usual_repeat(_smooth(overall), far)
    harmony /= _usual_repeat(smooth_harmony, far)
    if words is not None:
        overall = overall + words
    return Similarity(_diagonal_totals(overall), far), Similarity(_diagonal_totals(harmony), far)


def standardised(values: np.ndarray) -> np.ndarray:
    """Each column with a mean of 0 and a deviation of 1."""
    return (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-3)


def _harmony_in_any_key(chroma: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[beats, beats] cosines, as they are and smoothed. The later beat is taken in a raised key where that fits."""
    cosines = _chroma_cosines(chroma, chroma)
    smooth = _smooth(cosines)
    for semitones in KEY_CHANGES:
        raised = np.triu(_chroma_cosines(np.roll(chroma, semitones, axis=-1), chroma) - KEY_CHANGE_COST, 1)
        raised += raised.T
        smooth_raised = _smooth(raised)
        fits_better = smooth_raised > np.maximum(smooth, KEY_CHANGE_MATCH)
        cosines = np.where(fits_better, raised, cosines)
        smooth = np.where(fits_better, smooth_raised, smooth)
    return cosines, smooth


def _chroma_cosines(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """[beats, beats] between two chromas [beats, STEPS_PER_BEAT, 12], without the key that all their beats share."""
    key = (one.mean(axis=0) + other.mean(axis=0)) / 2
    return unit((one - key).reshape(len(one), -1)) @ unit((other - key).reshape(len(other), -1)).T


def _usual_repeat(smooth: np.ndarray, far: np.ndarray) -> float:
    """How well the typical beat matches its best repeat."""
    return max(float(np.median((smooth * far).max(axis=1))), LEAST_SCALE)


def _diagonal_totals(matrix: np.ndarray) -> np.ndarray:
    totals = np.zeros((len(matrix) + 1, len(matrix) + 1), np.float32)
    for row, values in enumerate(matrix):
        np.add(totals[row, :-1], values, out=totals[row + 1, 1:])
    return totals


def _smooth(matrix: np.ndarray) -> np.ndarray:
    """The mean over MATCH_BEATS down each diagonal, summed by doubling."""
    smooth = np.pad(matrix, (MATCH_BEATS // 2, MATCH_BEATS // 2 - 1))
    step = 1
    while step < MATCH_BEATS:
        smooth = smooth[:-step, :-step] + smooth[step:, step:]
        step *= 2
    return smooth / MATCH_BEATS
