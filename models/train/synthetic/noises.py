"""Sound with no beat: talk, applause, room noise, and chords in free time."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import signal

from banwu.music.hearing.spectrogram import SAMPLE_RATE

from ..chance import pick
from ..clips import read_sound
from . import genres
from .pop909 import TRIADS
from .score import Part, Score

_line = cache(read_sound)


def talk(lines: list[Path], samples: int, pause: float, rng: np.random.Generator) -> np.ndarray:
    """Recorded lines at about unit RMS, with pauses of up to `pause` seconds."""
    pieces: list[np.ndarray] = []
    while sum(map(len, pieces)) < samples:
        line = _line(pick(rng, lines))
        loud = np.flatnonzero(np.abs(line) >= 0.1 * np.abs(line).max())
        line = line[loud[0] : loud[-1] + 1]
        pieces += [line / (line.std() + 1e-9), np.zeros(int(rng.uniform(0, pause) * SAMPLE_RATE))]
    return np.concatenate(pieces)[:samples]


def noise(samples: int, rng: np.random.Generator) -> np.ndarray:
    """Anything from hiss to rumble, steady or swelling, at unit RMS."""
    sound = signal.lfilter([1], [1, -pick(rng, (0, 0.5, 0.9, 0.98))], rng.normal(size=samples))
    swell = rng.lognormal(0, pick(rng, (0, 0.2, 0.6)), samples // SAMPLE_RATE + 2)
    return sound / sound.std() * np.interp(np.arange(samples) / SAMPLE_RATE, np.arange(len(swell)), swell)


def applause(samples: int, rng: np.random.Generator) -> np.ndarray:
    """Claps at random from several directions, at unit RMS."""
    sound, rate = np.zeros(samples), 10 ** rng.uniform(0.5, 2)
    for _ in range(6):
        hits = (rng.random(samples) < rate / SAMPLE_RATE) * rng.lognormal(0, 0.6, samples)
        bursts = signal.lfilter([1], [1, -rng.uniform(0.98, 0.996)], hits) * rng.normal(size=samples)
        sound += signal.lfilter([1, 0, -1], [1, -1.6 * np.cos(rng.uniform(0.1, 0.35) * np.pi), 0.64], bursts)
    return sound / sound.std()


def free_time(seconds: float, rng: np.random.Generator) -> Score:
    """Long chords and stray notes at irregular times. Its one beat only marks its end."""
    changes = np.cumsum(np.append(0, rng.uniform(1.5, 7, 20)))
    chords = [
        [start, end + 0.3, pitch, rng.uniform(50, 90)]
        for start, end in pairwise(changes)
        for pitch in rng.choice(TRIADS) + 12 * rng.integers(3, 7, 3)
    ]
    times = np.cumsum(rng.exponential(rng.uniform(0.5, 3), 60) + 0.1)
    stray = np.column_stack([times, times + 2, rng.integers(55, 85, 60), rng.uniform(40, 90, 60)])
    parts = (Part(np.array(chords), pick(rng, genres.PADS)), Part(stray, pick(rng, genres.PLUCKS + genres.LEADS), 80))
    return Score(parts[: rng.integers(1, 3)], np.array([seconds - 0.01]), np.ones(1)).excerpt(0, seconds)
