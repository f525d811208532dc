"""Made-up tunes that share no notes and never repeat, in any key and at any tempo."""

from functools import cache

import numpy as np

from banwu.music.hearing.spectrogram import SAMPLE_RATE
from banwu.music.synth.instruments import RATE

PARTS = ((40, 52), (55, 70), (67, 86))  # the range of MIDI pitches of bass, middle and melody


@cache
def tune(seed, seconds=30, key=0, rate=1.0, sample_rate=SAMPLE_RATE):
    """Mono float32 samples. `seconds` is the length at its own tempo."""
    sound = np.zeros(round(seconds / rate * sample_rate), np.float32)
    time = np.arange(round(0.5 / rate * sample_rate), dtype=np.float32) / sample_rate
    fade = np.minimum(time / 0.01, 1) * np.exp(-8 * rate * time)
    for part, (lowest, highest) in enumerate(PARTS):
        random, start = np.random.default_rng([seed, part]), 0.0
        while start < seconds:
            phase = 2 * np.pi * 440 * 2 ** ((int(random.integers(lowest, highest)) + key - 69) / 12) * time
            note = random.uniform(0.03, 0.1) * fade * (np.sin(phase) + 0.4 * np.sin(2 * phase))
            room = sound[round(start / rate * sample_rate) :][: len(note)]
            room += note[: len(room)]
            start += 0.25 * random.integers(1, 4)
    sound.flags.writeable = False
    return sound


def between(sound, start, end):
    return sound[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]


def as_track(seed, seconds=30, lead_in=0.0, **playing):
    """A tune after some silence, as `tests.songs.write_audio` takes it."""
    sound = np.concatenate([np.zeros(round(lead_in * RATE)), tune(seed, seconds, sample_rate=RATE, **playing)])
    return np.repeat((32767 * sound).astype(np.int16)[:, None], 2, axis=1)
