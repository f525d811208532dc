"""The one spectrogram that every network and feature reads."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

SAMPLE_RATE = 16_000  # Hz; rhythm and harmony lie below 8 kHz, and poor codecs keep little more
FPS = 50
WINDOW = 1024  # samples: 64 ms, which parts semitones from middle C up
LINEAR_BANDS = 17  # below middle C each FFT bin is a band; above it each semitone is
LOWEST_SEMITONE = 62  # MIDI pitch
BANDS = 72
BAND_HZ = np.concatenate(
    [
        np.arange(2, 2 + LINEAR_BANDS) * SAMPLE_RATE / WINDOW,
        440 * 2 ** ((LOWEST_SEMITONE + np.arange(BANDS - LINEAR_BANDS) - 69) / 12),
    ]
)
LOUD_PERCENTILE = 90  # of frames: the song's level is that of its loud parts, however long its silences
SILENCE = 1e-5  # amplitude: −100 dB of full scale, under the last bit of a CD
KNEE = 100.0  # bands more than 40 dB under the song's level are compressed towards zero


def spectrogram(blocks: Iterable[np.ndarray], fps: int = FPS) -> np.ndarray:
    """Amplitudes [frames, BANDS] of mono blocks at SAMPLE_RATE. Frame n is centred on n / fps seconds."""
    hop, margin = SAMPLE_RATE // fps, np.zeros(WINDOW // 2, np.float32)
    window, bank = _filters()
    pieces, pending = [np.zeros((0, BANDS), np.float32)], margin

    def take(samples: np.ndarray) -> np.ndarray:
        if len(samples) < WINDOW:
            return samples
        frames = sliding_window_view(samples, WINDOW)[::hop]
        spectrum = np.fft.rfft(frames * window, norm="forward")
        pieces.append(np.sqrt((spectrum.real**2 + spectrum.imag**2) @ bank))
        return samples[len(frames) * hop :]

    for block in blocks:
        pending = take(np.concatenate([pending, block.ravel()]))
    take(np.concatenate([pending, margin]))
    return np.concatenate(pieces)


def amplitude(bands: np.ndarray) -> np.ndarray:
    """The amplitude [frames] of all bands together."""
    return np.sqrt(np.einsum("tb,tb->t", bands, bands))


def level(bands: np.ndarray) -> float:
    """The amplitude of a song's loud parts."""
    frames = amplitude(bands)
    sounding = frames[frames > max(SILENCE, 1e-3 * frames.max(initial=0))]
    return float(np.percentile(sounding, LOUD_PERCENTILE)) if len(sounding) else SILENCE


def compress(bands: np.ndarray, song_level: float) -> np.ndarray:
    """Log amplitudes from 0 to about 5, the same at any playback level."""
    tilted = bands * (_tilt() * (KNEE / song_level))
    return np.log1p(tilted, out=tilted)


@cache
def _tilt() -> np.ndarray:
    """Lift the treble, where music is weak but its attacks are sharpest."""
    return np.maximum(1, (BAND_HZ / 400) ** 0.5).astype(np.float32)


@cache
def _filters() -> tuple[np.ndarray, np.ndarray]:
    """The window [WINDOW], and triangles [bins, BANDS] that share each bin's power between its two nearest bands."""
    bins = np.fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE)
    edges = np.concatenate([[BAND_HZ[0] / 2], BAND_HZ, [BAND_HZ[-1] * 1.1]])
    bank = np.stack([np.interp(bins, edges[band : band + 3], [0, 1, 0]) for band in range(BANDS)], axis=1)
    return (4 * np.hanning(WINDOW)).astype(np.float32), bank.astype(np.float32)
