"""How far each semitone stands out from its neighbours and from its own recent past.

A change of key only moves this picture up or down, and a change of tempo only stretches it. Level, tone controls and
the formants of speech are smooth across semitones, so they drop out.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from banwu.music.hearing.spectrogram import SAMPLE_RATE

FPS = 16
WINDOW = 2048  # samples: 128 ms, which parts semitones from about 200 Hz up
WIDEST_KEY = 6  # semitones by which song machines transpose, either way
PRINTED_BANDS = 64
BANDS = PRINTED_BANDS + 2 * WIDEST_KEY  # so that every printed band is heard in every key
PRINTED = slice(WIDEST_KEY, WIDEST_KEY + PRINTED_BANDS)
LOWEST_PITCH = 36  # MIDI pitch of band 0: 65 Hz
NEIGHBOURS = 9  # bands over which the spectrum's outline is taken, and then removed
MEMORY = 4  # frames for which a new note stands out; held chords are much alike from song to song, and onsets are not
LEVEL_MEMORY = 16  # frames
FLOOR = 0.04  # of the recent mean amplitude; codecs and noise decide what lies under it
SILENCE = 1e-6  # amplitude, under the last bit of a CD
BANK_SPLITS = (48, 64)  # bands at which the filter bank is cut into pieces
SETTLING = LEVEL_MEMORY + MEMORY  # frames of the past on which a frame's contrast depends


class Semitones:
    """Turns mono sound at SAMPLE_RATE into amplitudes [frames, BANDS]. Frame n is centred on n / fps seconds."""

    def __init__(self, fps: int = FPS) -> None:
        self._hop = SAMPLE_RATE // fps
        self._pending = np.zeros(WINDOW // 2, np.float32)

    def feed(self, samples: np.ndarray) -> np.ndarray:
        """The frames that these samples complete."""
        self._pending = np.concatenate([self._pending, samples.ravel()], dtype=np.float32)
        if len(self._pending) < WINDOW:
            return np.zeros((0, BANDS), np.float32)
        window, _ = _filters()
        frames = sliding_window_view(self._pending, WINDOW)[:: self._hop]
        self._pending = self._pending[len(frames) * self._hop :]
        spectrum = np.fft.rfft(frames * window, norm="forward")
        powers = [(spectrum.real[:, bins] ** 2 + spectrum.imag[:, bins] ** 2) @ bank for bins, bank in _bank_pieces()]
        return np.sqrt(np.hstack(powers))


def semitones_of(blocks: Iterable[np.ndarray]) -> np.ndarray:
    """The amplitudes [frames at FPS, BANDS] of a whole track."""
    return np.concatenate([np.zeros((0, BANDS), np.float32), *map(Semitones().feed, blocks)])


def contrast(amplitudes: np.ndarray) -> np.ndarray:
    """In nepers, of amplitudes [frames at FPS, ..., BANDS]. It is zero in silence, and the same at any level."""
    loudness = amplitudes.mean(axis=-1, keepdims=True)
    floor = FLOOR * (loudness + _recent_mean(loudness, LEVEL_MEMORY)) / 2 + SILENCE
    logs = np.log1p(amplitudes / floor)
    peaks = (logs.reshape(-1, BANDS) @ _outline_remover()).reshape(logs.shape)
    fresh = peaks - _recent_mean(peaks, MEMORY)
    padded = np.concatenate([fresh[:1], fresh, fresh[-1:]])
    return (padded[:-2] + 2 * fresh + padded[2:]) / 4


def _recent_mean(values: np.ndarray, frames: int) -> np.ndarray:
    """Over so many frames up to each one, with silence before the first. `frames` is a power of two."""
    sums = np.concatenate([np.zeros((frames - 1, *values.shape[1:]), np.float32), values])
    width = 1
    while width < frames:  # doubling loses no precision in a long song, as a running total would
        sums = sums[:-width] + sums[width:]
        width *= 2
    return sums / frames


@cache
def _outline_remover() -> np.ndarray:
    """The matrix [BANDS, BANDS] that takes from each band the mean of its neighbourhood."""
    bands = np.arange(BANDS)
    near = np.abs(bands[:, None] - bands) <= NEIGHBOURS // 2
    return (np.eye(BANDS) - near / near.sum(axis=0)).astype(np.float32)


@cache
def _filters() -> tuple[np.ndarray, np.ndarray]:
    """The window [WINDOW], and triangles [bins, BANDS] that are a semitone wide, or one bin where that is wider."""
    centres = 440 * 2 ** ((LOWEST_PITCH + np.arange(BANDS) - 69) / 12)
    bin_width = SAMPLE_RATE / WINDOW
    widths = np.maximum(centres * (2 ** (1 / 12) - 1), bin_width)
    bins = np.arange(0, centres[-1] + widths[-1], bin_width)
    bank = np.maximum(1 - np.abs(bins[:, None] - centres) / widths, 0)
    return (4 * np.hanning(WINDOW)).astype(np.float32), bank.astype(np.float32)


@cache
def _bank_pieces() -> list[tuple[slice, np.ndarray]]:
    """The triangles in groups, each with only the bins that it covers. The whole bank is mostly zeros."""
    pieces = []
    for bank in np.split(_filters()[1], BANK_SPLITS, axis=1):
        covered = np.flatnonzero(bank.any(axis=1))
        bins = slice(covered[0], covered[-1] + 1)
        pieces.append((bins, bank[bins].copy()))
    return pieces
