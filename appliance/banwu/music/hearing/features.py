"""Plain measurements of a compressed spectrogram [frames, BANDS]: attacks, harmony and timbre."""

from functools import cache

import numpy as np

from banwu.music.hearing.spectrogram import BAND_HZ, BANDS

TIMBRE_SIZE = 12
PLANES = 3
LASTING = 16  # frames; a drum has died away within this, and a new note has not
CHORD_SPANS = (16, 32, 64)  # frames: from a fast beat to a slow half bar
CHANGES = 2 * len(CHORD_SPANS)
BASS_BANDS = 11  # up to 190 Hz
PITCHED_HZ = (100, 2200)  # lower bands span several semitones, and higher ones hold mostly overtones and noise


def flux(spectrum: np.ndarray) -> np.ndarray:
    """How much each band has risen [frames, BANDS], over the 40 ms around each frame."""
    padded = np.pad(spectrum, ((1, 1), (0, 0)))
    return np.maximum(padded[2:] - padded[:-2], 0)


def chroma(spectrum: np.ndarray) -> np.ndarray:
    """The strength [frames, 12] of each pitch class from C, counting only what stands above neighbouring bands."""
    peaks = np.maximum(spectrum[:, 1:-1] - (spectrum[:, :-2] + spectrum[:, 2:]) / 2, 0)
    return peaks @ _pitch_classes()[1:-1]


def timbre(spectrum: np.ndarray) -> np.ndarray:
    """Cepstral coefficients 1 to TIMBRE_SIZE [frames, TIMBRE_SIZE]: the spectrum's shape without its level."""
    cosines = np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, np.arange(1, TIMBRE_SIZE + 1)))
    return spectrum @ (cosines * 2 / BANDS).astype(np.float32)


def planes(spectrum: np.ndarray) -> np.ndarray:
    """What the networks see [PLANES, frames, BANDS]: the spectrum, its attacks, and its lasting changes."""
    before, after = either_side(spectrum, LASTING)
    return np.stack([spectrum, flux(spectrum), after - before])


def chord_changes(spectrum: np.ndarray) -> np.ndarray:
    """How far the harmony and the bass after each frame are from those before it [frames, CHANGES], in any key."""
    distances = []
    for notes in (chroma(spectrum), spectrum[:, :BASS_BANDS] ** 2):
        for span in CHORD_SPANS:
            before, after = either_side(notes, span)
            ab, aa, bb = (np.einsum("tn,tn->t", *pair) for pair in ((after, before), (after, after), (before, before)))
            distances.append(np.sqrt(np.maximum(1 - (ab + 1e-4) / (np.sqrt(aa * bb) + 1e-4), 0)))
    return np.stack(distances, axis=1)


def pool(values: np.ndarray, size: int) -> np.ndarray:
    """The mean of each `size` frames; the last group may be short."""
    starts = np.arange(0, len(values), size)
    counts = np.minimum(size, len(values) - starts).astype(np.float32)
    return (np.add.reduceat(values, starts).T / counts).T


def either_side(values: np.ndarray, span: int) -> tuple[np.ndarray, np.ndarray]:
    """The mean of the `span` frames before each frame, and of the `span` from it on. `span` is a power of two."""
    sums, width = np.pad(values, ((span, span), (0, 0))) / span, 1
    while width < span:  # doubling is faster than a running total, and loses no precision in a long song
        sums, width = sums[:-width] + sums[width:], 2 * width
    return sums[: len(values)], sums[span : span + len(values)]


@cache
def _pitch_classes() -> np.ndarray:
    pitch = 69 + 12 * np.log2(BAND_HZ / 440)
    distance = np.abs((pitch[:, None] - np.arange(12) + 6) % 12 - 6)
    pitched = (PITCHED_HZ[0] < BAND_HZ) & (PITCHED_HZ[1] > BAND_HZ)
    return (np.maximum(1 - distance, 0) * pitched[:, None]).astype(np.float32)
