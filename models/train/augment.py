"""Making a few hours of records stand for many: changes of tempo, key, tone and company, all on the spectrogram."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import signal

from banwu.music.hearing.spectrogram import BAND_HZ, BANDS, FPS

from .clips import CLIP_FPS, Clip

BAND_AXIS = np.linspace(0, 1, BANDS)


@dataclass(frozen=True, eq=False)
class Excerpt:
    clip: Clip
    times: np.ndarray  # [frames] the clip's time at each frame; silence lies outside the clip

    @property
    def rows(self) -> np.ndarray:
        return np.clip(np.rint(self.times * CLIP_FPS).astype(int), 0, len(self.clip.bands) - 1)

    @property
    def inside(self) -> np.ndarray:
        return (self.times >= 0) & (self.times < len(self.clip.bands) / CLIP_FPS)

    def power(self, rng: np.random.Generator, semitones: int) -> np.ndarray:
        """[frames, BANDS], transposed by up to `semitones`, sometimes out of tune, through a random equaliser."""
        shift = rng.integers(-semitones, semitones + 1) + (rng.integers(-2, 3) / 5 if rng.random() < 0.3 else 0)
        power = self.clip.bands[self.rows].astype(np.float32) ** 2 * self.inside[:, None]
        return power @ (transposition(float(shift)) * equaliser(rng, 4))


def excerpt(clip: Clip, frames: int, stretch: float, rng: np.random.Generator) -> Excerpt:
    """A random stretch of a clip, up to `stretch` times faster or slower, now and then drifting."""
    speed = np.full(frames, stretch ** rng.uniform(-1, 1))
    if rng.random() < 0.2:
        speed *= np.interp(np.linspace(0, 4, frames), np.arange(5), rng.normal(1, 0.025, 5))
    times = np.cumsum(speed) / FPS
    spare = len(clip.bands) / CLIP_FPS - times[-1]
    return Excerpt(clip, times + rng.uniform(min(spare, 0) - 1, max(spare, 0) + 1))


def equaliser(rng: np.random.Generator, decibels: float) -> np.ndarray:
    """Smooth power gains [BANDS]."""
    curve = np.interp(BAND_AXIS, [0, 0.07, 0.2, 0.4, 0.6, 0.8, 1], rng.normal(0, decibels, 7))
    return (10 ** (curve / 10)).astype(np.float32)


def degrade(power: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Amplitudes with a noise floor, a codec's roughness, lost bands, and a level that is off its song's."""
    power = power / (np.percentile(power.sum(axis=1), 90) + 1e-9)
    if rng.random() < 0.5:
        floor = (power.mean(axis=0) + 1e-4) * equaliser(rng, 6) * 10 ** rng.uniform(-2.5, -0.6)
        power = power + floor * rng.standard_gamma(2, power.shape, np.float32) / 2
    if rng.random() < 0.4:
        power = power * np.exp(rng.uniform(0, 0.4) * rng.standard_normal(power.shape, np.float32))
    if rng.random() < 0.3:
        centre = rng.choice([0, 1, rng.random()])
        power = power * np.where(np.abs(BAND_AXIS - centre) < rng.uniform(0.03, 0.18), 0.01, 1)
    decibels = rng.uniform(-20, 0) if rng.random() < 0.15 else rng.normal(-1, 2.5)
    return (np.sqrt(power) * 10 ** (decibels / 20)).astype(np.float32)


def echoed(power: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Through a karaoke machine's echo, which repeats the sound about five times a second as it fades."""
    delay, feedback = round(rng.uniform(0.12, 0.3) * FPS), rng.uniform(0.05, 0.45)
    power = power.copy()
    for start in range(delay, len(power), delay):
        block = power[start : start + delay]
        block += feedback * power[start - delay :][: len(block)]
    return power


def reverberated(power: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """As a microphone hears it in a room, where sound takes from 0.2 to 1.2 s to fall by 60 dB."""
    decay = 1e-6 ** (1 / (rng.uniform(0.2, 1.2) * FPS))
    tail = signal.lfilter([0, 1 - decay], [1, -decay], power, axis=0).astype(np.float32)
    return power + tail * 10 ** rng.uniform(-0.8, 0.3)


@cache
def transposition(semitones: float) -> np.ndarray:
    """[BANDS, BANDS] that moves each band's power by `semitones`."""
    sources = BAND_HZ * 2 ** (-semitones / 12)
    return np.stack([np.interp(sources, BAND_HZ, row) for row in np.eye(BANDS)]).astype(np.float32)
