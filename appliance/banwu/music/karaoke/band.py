"""Synthesising a MIDI score as sound, so that the same models can analyse it as analyse a recording."""

import numpy as np

from banwu.music.hearing.spectrogram import SAMPLE_RATE
from banwu.music.karaoke.midi import DRUMS, LONGEST_NOTE, Score
from banwu.music.synth import instruments

LENGTHS = np.geomspace(0.125, LONGEST_NOTE, 13)  # seconds; with few lengths, each sound is made once and reused
PITCHES = (24, 108)
RING = 0.5  # seconds after the last note
# General MIDI, with programs counted from 0
BASSES = range(32, 40)
HELD = (*range(16, 24), *range(40, 45), *range(48, 55), *range(56, 104))  # organs, bows, choirs, winds, synthesisers
OVERDRIVEN = (29, 30)
KICKS, SNARES = (35, 36, 41, 43, 45), (37, 38, 39, 40, 47, 48, 50)  # the toms go with the drum that they are nearest
CYMBAL_SECONDS = {46: 0.25, 49: 2.0, 51: 0.5, 52: 2.0, 55: 1.0, 57: 2.0, 59: 0.5}


def play(score: Score) -> np.ndarray:
    """Mono float32 at SAMPLE_RATE, peaking at 1 or less."""
    notes = score.notes
    lengths = np.abs(np.log(np.maximum(notes["end"] - notes["start"], 0.01)[:, None] / LENGTHS)).argmin(axis=1)
    keys = np.column_stack([notes["program"], np.clip(notes["pitch"], *PITCHES), lengths * (notes["program"] != DRUMS)])
    mix = np.zeros(round((notes["end"].max() + RING) * SAMPLE_RATE), np.float32)
    starts, gains = np.rint(notes["start"] * SAMPLE_RATE).astype(int), (notes["velocity"] / 127) ** 2
    last_key, sound = None, mix[:0]
    for index in np.lexsort(keys.T).tolist():
        key = keys[index].tolist()
        if key != last_key:  # the notes are sorted, so that each sound is made once
            program, pitch, length = key
            sound = _halve_rate(_sound(program, pitch, float(LENGTHS[length])))
            last_key = key
        span = mix[starts[index] : starts[index] + len(sound)]
        span += sound[: len(span)] * float(gains[index])
    mix /= max(mix.max(), -mix.min(), 1e-6)
    return mix


def _sound(program: int, pitch: int, seconds: float) -> np.ndarray:
    if program == DRUMS:
        if pitch in KICKS or pitch in SNARES:
            return 3 * (instruments.kick() if pitch in KICKS else instruments.snare())
        return 1.5 * instruments.cymbal(CYMBAL_SECONDS.get(pitch, 0.07))
    if program in BASSES:
        return 1.5 * instruments.bass(pitch, seconds)
    if program in HELD or program in OVERDRIVEN:
        return 0.7 * instruments.pad(pitch, seconds, 16 if program in OVERDRIVEN else 4)
    return instruments.pluck(pitch, seconds + 0.15)


def _halve_rate(sound: np.ndarray) -> np.ndarray:
    return sound[: len(sound) // 2 * 2].reshape(-1, instruments.RATE // SAMPLE_RATE).mean(axis=1)
