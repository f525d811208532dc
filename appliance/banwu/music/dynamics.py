"""How hard the band plays: each bar's energy and drive, its accents, and where it stops."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from banwu.music.analysis import ACCENTS_PER_BEAT
from banwu.music.hearing.hear import COARSE_FPS, QUIETEST, Hearing
from banwu.music.hearing.networks import STYLE_FPS
from banwu.music.hearing.spectrogram import FPS
from banwu.music.pulse.bars import Grid, means_between
from banwu.terms import SOFT_STYLES, STYLES

# Mastering flattens loudness, so how much is being struck counts too.
ATTACK_WEIGHT = 0.5  # dB of energy for each dB of attacks
LEAST_RANGE = 6.0  # dB; a song that varies less stays near the middle, and does not have its ripples magnified
ENERGY_PERCENTILES = (10, 95)  # of bars, which get the energies below
ENERGY_RANGE = (0.15, 0.95)
ACCENT_REACH = 2  # frames either side of a count in which its attack may fall
BREAK_DROP = 4.0  # dB under the same beat of the bars around; a voice carrying on alone is about this much quieter
BREAK_RIPPLES = 4.0  # or this many times the song's usual ripple, where that is more
BREAK_CONTEXT = 3  # bars either side
ANTICIPATION = 0.06  # seconds before a beat that already hold its attack
# The log odds that a bar is from driving music, by logistic regression on real clips. Drums and distortion bring
# attacks, tilt the spectrum towards the treble, and raise both its ends over the middle, where the voices are.
DRIVE_BIAS = 2.4
DRIVE_BY_ATTACKS = 1.8  # for each unit of the logarithm of the mean onset strength
DRIVE_BY_TIMBRE = (-3.2, 4.3)  # for each unit of the first two cepstral coefficients: the tilt, and the ends
# A band with light drums drives more than its attacks tell, and the style network hears that. It only ever adds,
# because it also calls a ballad soft while the drums play.
DRIVE_BY_LIVELINESS = 0.7  # for each unit of the log odds that the style is not a soft one
SUREST_LIVELINESS = 0.97
SHORTEST_DRIVE = 3.0  # seconds; a shorter span is widened, since its timbre is mostly that of the syllable being sung


def decibels(hearing: Hearing, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The level of each span, against the song's loud parts."""
    first = int(np.clip(starts.min() * FPS, 0, len(hearing.loudness) - 1))
    loudness = hearing.loudness[first : max(int(ends.max() * FPS), first) + 2]
    power = means_between(10 ** (loudness / 10), FPS, starts - first / FPS, ends - first / FPS)
    return 10 * np.log10(np.maximum(power, 10 ** (QUIETEST / 10)))


def intensity(hearing: Hearing, grid: Grid) -> np.ndarray:
    """[beats] in dB, of loudness and attacks together."""
    attacks = means_between(hearing.onset, FPS, grid.starts - ANTICIPATION, grid.ends - ANTICIPATION)
    return decibels(hearing, grid.starts, grid.ends) + ATTACK_WEIGHT * 20 * np.log10(np.maximum(attacks, 0.01))


def energies(hearing: Hearing, grid: Grid, stops: list[int | None]) -> np.ndarray:
    """[bars] from 0 to 1. A bar that ends in a break has the energy of what is played before it."""
    played = np.ones(len(grid.starts))
    for bar, beat in enumerate(stops):
        if beat:
            played[grid.lines[bar] + beat : grid.lines[bar + 1]] = 0
    level = 20 * np.log10(grid.bar_means(played * 10 ** (intensity(hearing, grid) / 20)) / grid.bar_means(played))
    low, high = np.percentile(level, ENERGY_PERCENTILES)
    share = (level - (low + high) / 2) / max(high - low, LEAST_RANGE)
    return np.clip(np.mean(ENERGY_RANGE) + share * np.ptp(ENERGY_RANGE), 0, 1)


def drives(hearing: Hearing, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """[spans] from 0, for a voice or a piano alone, to 1, for a band or a drum machine at full force.

    The scale is the same for every song and playback level, and a few seconds of sound are enough.
    """
    margins = np.maximum(SHORTEST_DRIVE - (ends - starts), 0) / 2
    starts, ends = starts - margins, ends + margins
    attacks = np.log(means_between(hearing.onset, FPS, starts, ends) + 0.01)
    timbre = means_between(hearing.timbre[:, : len(DRIVE_BY_TIMBRE)], COARSE_FPS, starts, ends)
    log_odds = DRIVE_BIAS + DRIVE_BY_ATTACKS * attacks + timbre @ DRIVE_BY_TIMBRE
    styles = means_between(hearing.style, STYLE_FPS, starts, ends)
    lively = np.clip(1 - styles[:, np.isin(STYLES, SOFT_STYLES)].sum(axis=1), 0.5, SUREST_LIVELINESS)
    log_odds += DRIVE_BY_LIVELINESS * np.log(lively / (1 - lively))
    return 1 / (1 + np.exp(-log_odds))


def accents(hearing: Hearing, grid: Grid) -> np.ndarray:
    """[beats, ACCENTS_PER_BEAT] from 0 to 1, where 1 is among the song's hardest hits."""
    times = np.linspace(grid.starts, grid.ends, ACCENTS_PER_BEAT, endpoint=False, axis=1)
    frames = np.rint(times * FPS).astype(int)[..., None] + np.arange(-ACCENT_REACH, ACCENT_REACH + 1)
    floor = np.median(hearing.onset)
    hits = hearing.onset.take(frames, mode="clip").max(axis=-1) - floor
    return np.clip(hits / max(np.percentile(hits, 97), 0.05), 0, 1).astype(np.float32)


def breaks(hearing: Hearing, grid: Grid) -> list[int | None]:
    """For each bar, the beat from which the band is silent to its end, where it then comes back in.

    A beat is held against the same beat of the bars around it, so that a piano dying away in each bar is no break.
    """
    sizes = np.diff(grid.lines)
    level = decibels(hearing, grid.starts, grid.ends - ANTICIPATION)
    table = level.take(grid.lines[:-1, None] + np.minimum(np.arange(sizes.max()), sizes[:, None] - 1))
    around = sliding_window_view(np.pad(table, ((BREAK_CONTEXT,) * 2, (0, 0)), "edge"), 2 * BREAK_CONTEXT + 1, axis=0)
    before, after = np.median(around[..., :BREAK_CONTEXT], axis=-1), np.median(around[..., -BREAK_CONTEXT:], axis=-1)
    drop = np.minimum(before, after) - table
    least = max(BREAK_DROP, BREAK_RIPPLES * np.median(np.abs(table - (before + after) / 2)))
    stopped = np.logical_and.accumulate(drop[:, ::-1] > 0.75 * least, axis=1)
    depth, beats = (drop[:, ::-1] * stopped).sum(axis=1), stopped.sum(axis=1)
    found = (depth >= least * np.maximum(beats, 2)) & grid.steady[grid.lines[:-1]]  # one beat must be twice as deep
    first_silent = sizes.max() - beats
    found &= first_silent < sizes  # a short bar is padded in the table, and a drop in the padding alone is no break
    return [int(beat) if stops else None for beat, stops in zip(first_silent, found, strict=True)]
