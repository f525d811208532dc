"""Beats for recordings that have none, kept only where the evidence is strong."""

from dataclasses import replace

import numpy as np

from banwu.music.hearing.spectrogram import FPS
from banwu.music.pulse.beats import find_beats
from banwu.music.pulse.meter import count_bars

from .clips import Clip, unknown

STEADY = 0.03  # seconds that nine beats in ten may lie from a smooth grid
SALIENT = 0.35  # the least mean likelihood on the beats
CLEAR_BARS = 0.25  # the least gap in downbeat likelihood between the first beat of the bar and the next likeliest


def agree(clip: Clip, ours: np.ndarray, beats_per_bar: int | None) -> Clip | None:
    """Label a clip from our likelihoods and its teacher's, unless the teacher would change the metrical level."""
    theirs = clip.teacher[: len(ours)]
    mean = (ours + theirs) / 2
    if np.ptp(np.log([len(find_beats(likelihoods[:, 0])) for likelihoods in (ours, mean)])) > 0.1:
        return None
    return _label(clip, mean, beats_per_bar)


def _label(clip: Clip, likelihoods: np.ndarray, beats_per_bar: int | None = None) -> Clip | None:
    """Label a clip from `likelihoods` [frames, 2] of beats and downbeats, or give it up."""
    frames = find_beats(likelihoods[:, 0])
    count = np.arange(len(frames))
    grid = np.polynomial.Polynomial.fit(count, frames / FPS, 3)(count)
    if np.percentile(np.abs(grid - frames / FPS), 90) > STEADY or likelihoods[frames, 0].mean() < SALIENT:
        return None
    downbeat = likelihoods[frames, 1]
    counts = {size: count_bars(downbeat, size) for size in ([beats_per_bar] if beats_per_bar else [4, 3])}
    size = max(counts, key=lambda size: counts[size][1])
    positions = counts[size][0]
    means = [downbeat[positions == position].mean() for position in range(1, positions.max() + 1)]
    clear = len(means) == size and means[0] - max(means[1:]) > CLEAR_BARS
    return replace(clip, beats=grid, positions=positions if clear else unknown())


def confirm(clip: Clip, likelihoods: np.ndarray) -> Clip | None:
    """Keep a clip's own beats, and its own bars, as far as `likelihoods` bear them out."""
    heard = _label(clip, likelihoods)
    if heard is None or abs(len(heard.beats) - len(clip.beats)) > 2:
        return None
    nearest = np.abs(clip.beats[:, None] - heard.beats).argmin(axis=1)
    if np.median(np.abs(heard.beats[nearest] - clip.beats)) > STEADY:
        return None
    frames = np.minimum(np.rint(clip.beats * FPS).astype(int), len(likelihoods) - 1)
    firsts, downbeat = clip.positions == 1, likelihoods[frames, 1]
    plausible = clip.positions.max() in (3, 4) and downbeat[firsts].mean() > downbeat[~firsts].mean() + CLEAR_BARS / 2
    return clip if plausible else replace(clip, positions=unknown())
