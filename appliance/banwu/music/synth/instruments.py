"""A small pop band made of wavetables and noise. Each sound is mono float32 at RATE; pitches are MIDI numbers."""

from functools import lru_cache

import numpy as np

RATE = 32_000
TABLE = 2048  # samples in one cycle of a wavetable
HIGHEST_PARTIAL = 9_000  # Hz; well under half of RATE, so that vibrato cannot alias
VOWELS = ((800, 1200, 2800), (480, 1900, 2600), (500, 850, 2800), (340, 2300, 3000))  # Hz; the formants of a, e, o, i
FORMANT_WIDTH = 130  # Hz

_sound = lru_cache(maxsize=64)  # a song repeats a few dozen notes


def _clock(seconds: float) -> np.ndarray:
    return np.arange(round(seconds * RATE), dtype=np.float32) / RATE


def _hertz(pitch: float) -> float:
    return 440 * 2 ** ((pitch - 69) / 12)


def _partials(pitch: float) -> np.ndarray:
    return np.arange(1, int(HIGHEST_PARTIAL / _hertz(pitch)) + 1)


def _wave(amplitudes: np.ndarray, cycles: np.ndarray) -> np.ndarray:
    """The tone with these partials, peaking at 1, after so many cycles."""
    table = np.fft.irfft(np.r_[0, -1j * amplitudes], TABLE)
    return (table / np.abs(table).max()).astype(np.float32)[(cycles * TABLE).astype(np.int64) % TABLE]


def _gate(time: np.ndarray, attack: float, release: float) -> np.ndarray:
    return np.minimum(time / attack, 1) * np.minimum(time[::-1] / release, 1)


def _noise(time: np.ndarray, low: float, high: float) -> np.ndarray:
    """Noise of unit power between two frequencies."""
    spectrum = np.fft.rfft(np.random.default_rng(0).standard_normal(len(time)))
    hertz = np.fft.rfftfreq(len(time), 1 / RATE)
    noise = np.fft.irfft(spectrum * ((low < hertz) & (hertz < high)), len(time))
    return (noise / noise.std()).astype(np.float32)


@_sound
def kick() -> np.ndarray:
    time = _clock(0.3)
    cycles = 48 * time + 3.2 * (1 - np.exp(-time / 0.028))  # a pitch that falls to 48 Hz
    click = 0.15 * _noise(time, 1000, 5000) * np.exp(-time / 0.005)
    return (np.sin(2 * np.pi * cycles) * np.exp(-time / 0.11) + click) * _gate(time, 0.0005, 0.05)


@_sound
def snare() -> np.ndarray:
    time = _clock(0.25)
    skin = 0.6 * np.sin(2 * np.pi * 190 * time) * np.exp(-time / 0.04)
    return (skin + 0.4 * _noise(time, 900, 9000) * np.exp(-time / 0.06)) * _gate(time, 0.0005, 0.05)


@_sound
def cymbal(seconds: float) -> np.ndarray:
    """A closed hi-hat, an open one or a crash, by how long it rings."""
    time = _clock(seconds)
    return 0.35 * _noise(time, 7000 / (1 + seconds), 15000) * np.exp(-5 * time / seconds)


@_sound
def bass(pitch: int, seconds: float) -> np.ndarray:
    time, partials = _clock(seconds), _partials(pitch)
    tone = _wave(np.exp(-partials / 5) / partials, _hertz(pitch) * time)
    return tone * (0.55 + 0.45 * np.exp(-time / 0.08)) * _gate(time, 0.003, 0.03)


@_sound
def pluck(pitch: int, seconds: float) -> np.ndarray:
    """A struck string, whose upper partials die first."""
    time, partials = _clock(seconds), _partials(pitch)
    cycles = _hertz(pitch) * time
    tone = 0.6 * _wave(1 / partials, cycles) * np.exp(-time / 0.07)
    tone += 0.5 * _wave(1 / partials**2.5, cycles) * np.exp(-2.5 * time / seconds)
    return tone * _gate(time, 0.002, 0.04)


@_sound
def pad(pitch: int, seconds: float, brightness: float) -> np.ndarray:
    """Three detuned saws; `brightness` is the partial by which the filter has closed."""
    time, partials = _clock(seconds), _partials(pitch)
    amplitudes = np.exp(-partials / brightness) / partials
    tone = np.mean(
        [_wave(amplitudes, _hertz(pitch + detune) * time + 3 * detune) for detune in (-0.1, 0, 0.11)], axis=0
    )
    return tone * _gate(time, 0.03, 0.08)


@_sound
def voice(pitch: int, seconds: float, vowel: int) -> np.ndarray:
    """A sung vowel that scoops up to its pitch and grows a vibrato."""
    time, partials = _clock(seconds), _partials(pitch)
    away = (partials[:, None] * _hertz(pitch) - np.array(VOWELS[vowel])) / FORMANT_WIDTH
    amplitudes = (0.35 + (1 / (1 + away**2)) @ np.array([1.6, 1.6, 1.2])) / partials
    bend = 0.3 * np.sin(2 * np.pi * 5.6 * time) * np.clip(time / 0.25 - 0.6, 0, 1) - 0.8 * np.exp(-time / 0.025)
    cycles = np.cumsum(_hertz(pitch) * 2 ** (bend / 12), dtype=np.float64) / RATE
    return _wave(amplitudes, cycles) * (0.8 + 0.2 * np.exp(-time / 0.15)) * _gate(time, 0.018, 0.05)


class StereoMix:
    """A stereo recording that sounds are added to. What runs past its end is lost."""

    def __init__(self, seconds: float) -> None:
        self.channels = np.zeros((2, round(seconds * RATE)), np.float32)

    def add(self, sound: np.ndarray, at: float, gain: float, pan: float = 0) -> None:
        """`pan` runs from -1 (left) to 1 (right)."""
        start = round(at * RATE)
        span = self.channels[:, start : start + len(sound)]
        span += np.array([[gain * (1 - pan)], [gain * (1 + pan)]], np.float32) * sound[: span.shape[1]]

    def master(self) -> np.ndarray:
        """[samples, 2] of int16, softly limited."""
        return (np.tanh(self.channels) * 30_000).T.astype(np.int16, order="C")
