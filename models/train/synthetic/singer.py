"""A voice-like lead: a glottal buzz with slides and vibrato, through vowel formants, with consonants."""

import numpy as np
from scipy import signal

from banwu.music.hearing.spectrogram import SAMPLE_RATE

from .score import PITCH, START

VOWELS = np.array(  # Hz of the first four formants
    [
        [800, 1150, 2800, 3500],
        [400, 1900, 2600, 3300],
        [300, 2200, 2900, 3600],
        [450, 800, 2700, 3400],
        [330, 750, 2500, 3400],
        [550, 1400, 2500, 3500],
    ]
)
BANDWIDTHS = np.array([110, 130, 180, 250])  # Hz


def sing(notes: np.ndarray, samples: int, rng: np.random.Generator) -> np.ndarray:
    """Mono audio at SAMPLE_RATE, each note at about unit RMS."""
    voice = np.zeros(samples + SAMPLE_RATE)
    notes = notes[np.argsort(notes[:, START])]
    centre, tract = rng.uniform(52, 72), rng.uniform(0.9, 1.2)
    octave = 12 * round((centre - np.median(notes[:, PITCH])) / 12)
    vibrato, rate, slide = rng.uniform(0.05, 0.7), rng.uniform(4.5, 6.5), rng.uniform(0.015, 0.07)
    attack, breath, legato = rng.uniform(0.015, 0.09), rng.uniform(0.01, 0.15), rng.uniform(0, 0.5)
    previous = notes[0, PITCH]
    for (start, end, pitch, _), following in zip(notes, [*notes[1:, START], np.inf], strict=True):
        first = int(max(start - attack / 2, 0) * SAMPLE_RATE)
        length = min(int((min(end + legato, following) - start + 0.04) * SAMPLE_RATE), samples - first)
        if length < SAMPLE_RATE // 20:
            continue
        time = np.arange(length) / SAMPLE_RATE
        knots = np.arange(0, time[-1] + 0.1, 0.08)
        bend = (previous - pitch - rng.uniform(0, 1.2)) * np.exp(-time / slide)
        bend += vibrato * np.clip(3 * time - 0.4, 0, 1) * np.sin(2 * np.pi * rate * time)
        bend += np.interp(time, knots, rng.normal(0, 0.15, len(knots)))
        phase = np.cumsum(440 * 2 ** ((pitch + octave + bend - 69) / 12)) / SAMPLE_RATE % 1
        opening = np.where(phase < 0.6, np.sin(np.pi * phase / 0.6) * phase, 0)
        buzz = np.diff(opening, prepend=0)
        buzz += breath * buzz.std() * rng.normal(size=len(time))
        vowel, after = (signal.sosfilt(_formants(tract, rng), buzz) for _ in range(2))
        note = vowel + (after - vowel) * np.clip(time / time[-1] * rng.uniform(0, 2) - 0.3, 0, 1)
        envelope = np.minimum(time / attack, 1) * np.minimum((time[-1] - time) / 0.05, 1)
        envelope *= np.interp(time, knots, rng.lognormal(0, 0.12, len(knots))) * rng.lognormal(0, 0.25)
        voice[first : first + len(time)] += note / (note.std() + 1e-9) * envelope
        if rng.random() < 0.5:
            hiss = _consonant(rng)[:first]
            voice[first - len(hiss) : first] += hiss
        previous = pitch
    return voice[:samples]


def _formants(tract: float, rng: np.random.Generator) -> np.ndarray:
    angle = 2 * np.pi * VOWELS[rng.integers(len(VOWELS))] * tract * rng.normal(1, 0.05, 4) / SAMPLE_RATE
    radius = np.exp(-np.pi * BANDWIDTHS / SAMPLE_RATE)
    first, second, zero = -2 * radius * np.cos(angle), radius**2, np.zeros(4)
    return np.column_stack([1 + first + second, zero, zero, zero + 1, first, second])


def _consonant(rng: np.random.Generator) -> np.ndarray:
    length, angle = int(rng.uniform(0.015, 0.11) * SAMPLE_RATE), rng.uniform(0.25, 0.85) * np.pi
    hiss = signal.lfilter([1, 0, -1], [1, -1.5 * np.cos(angle), 0.56], rng.normal(size=length))
    return hiss / hiss.std() * np.hanning(length) * rng.uniform(0.08, 0.5)
