"""Making a render's hearing as untidy as a record's, so that the models do not count on a tidy one."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from banwu.music.form.similarity import standardised
from banwu.music.hearing.hear import COARSE_FPS
from banwu.music.hearing.spectrogram import FPS
from banwu.music.pulse.bars import Grid
from banwu.vectors import unit

from .reference import Reference

CHANGES_AT_START = 0.6  # share of sections whose arrangement is new
CHANGES_HALFWAY = 0.35  # share of long sections whose arrangement changes in the middle, which is no boundary
LONG_SECTION = 14.0  # seconds
# Each song draws its own amounts, from none up to these.
TIMBRE_STEP, TIMBRE_JITTER, TIMBRE_DRIFT = 0.6, 0.8, 0.3  # of the song's own deviation
LEVEL_STEP, LEVEL_JITTER = 1.5, 1.0  # dB
CHROMA_JITTER = 0.15
VOICE_DRIFT, VOICE_FLOOR = 0.25, 0.2
VOICE_GAINS = (0, 0.5, 1, 1, 1)  # a backing track has no voice, and a record's is heard less well than a render's
JITTER_SECONDS, DRIFT_SECONDS = 0.3, 1.8
SLOW_BAR = 2.4  # seconds; a song with longer bars may be counted twice as fast
COUNTED_DOUBLE = 0.4  # share of such songs


def varied(song: Reference, grid: Grid, rng: np.random.Generator) -> tuple[Reference, Grid]:
    """The same sections, with a sound that wavers and with changes of arrangement that are not all boundaries."""
    hearing, changes = song.hearing, _arrangement_changes(song, grid, rng)
    times, fine_times = np.arange(len(hearing.timbre)) / COARSE_FPS, np.arange(len(hearing.loudness)) / FPS

    def noise(most: float, seconds: float, *width: int) -> np.ndarray:
        smooth = gaussian_filter1d(rng.normal(size=(len(times), *width)), seconds * COARSE_FPS, axis=0)
        return rng.uniform(0, most) * standardised(smooth)

    def steps(most: float, at: np.ndarray, *width: int) -> np.ndarray:
        return rng.uniform(0, most) * rng.normal(size=(len(changes) + 1, *width))[np.searchsorted(changes, at, "right")]

    size = hearing.timbre.shape[1]
    timbre = steps(TIMBRE_STEP, times, size) + noise(TIMBRE_JITTER, JITTER_SECONDS, size)
    timbre += noise(TIMBRE_DRIFT, DRIFT_SECONDS, size)
    level = steps(LEVEL_STEP, fine_times) + np.interp(fine_times, times, noise(LEVEL_JITTER, JITTER_SECONDS))
    voice = hearing.voice * rng.choice(VOICE_GAINS) + noise(VOICE_DRIFT, DRIFT_SECONDS) + rng.uniform(0, VOICE_FLOOR)
    hearing = replace(
        hearing,
        timbre=hearing.timbre + hearing.timbre.std(axis=0) * timbre,
        chroma=unit(np.maximum(hearing.chroma + noise(CHROMA_JITTER, JITTER_SECONDS, 12), 0)),
        loudness=hearing.loudness + level,
        voice=np.clip(voice, 0, 1),
    )
    if np.median(np.diff(grid.times)) > SLOW_BAR and rng.random() < COUNTED_DOUBLE:
        grid = _counted_double(grid)
    return replace(song, hearing=hearing), grid


def _arrangement_changes(song: Reference, grid: Grid, rng: np.random.Generator) -> np.ndarray:
    """Their times in seconds, in order."""
    lengths = np.diff(song.starts, append=song.hearing.duration)
    middles = grid.times[np.abs(grid.times - (song.starts + lengths / 2)[:, None]).argmin(axis=1)]
    at_start = rng.random(len(lengths)) < CHANGES_AT_START
    halfway = (rng.random(len(lengths)) < CHANGES_HALFWAY) & (lengths > LONG_SECTION)
    return np.sort(np.concatenate([song.starts[at_start], middles[halfway]]))


def _counted_double(grid: Grid) -> Grid:
    """Each beat becomes two, and so does each bar of four."""
    edges = np.linspace(grid.starts, grid.ends, 3, axis=1)
    middles = (grid.lines[:-1] + grid.lines[1:])[np.diff(grid.lines) == 4]
    lines = np.union1d(2 * grid.lines, middles)
    pickups = np.zeros(len(lines) - 1, bool)
    return Grid(edges[:, :-1].ravel(), edges[:, 1:].ravel(), np.repeat(grid.steady, 2), lines, pickups)
