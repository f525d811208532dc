"""All-In-One (Kim and Nam, 2023), which finds beats and downbeats in a song's four stems."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from onnxruntime import InferenceSession
from scipy import fft, ndimage, special

from banwu.music.hearing.networks import session
from banwu.music.hearing.spectrogram import FPS

MODEL = "teachers/allin1_fold0.onnx"  # one of its folds; each costs as much again
RATE, WINDOW, HOP = 44_100, 2048, 441
BINS = 800  # of the transform, which reach 17 kHz
EARLY = 882  # samples by which its beats otherwise come before people's
HELD_FRAMES, STRUCK_BINS = 21, 17  # the medians that part notes from drums
BACKING_FRAMES, BACKING_STEP = 11, 10  # a median over a second, of every tenth frame, which a singer does not outlast
BASS_HZ, VOICE_HZ = 180, 200


def likelihoods(data: Path, sound: np.ndarray) -> np.ndarray:
    """[frames at FPS, 2]: of a beat, and that a beat there starts a bar. `sound` is mono, at RATE."""
    beat, downbeat = (special.expit(logits.ravel()) for logits in _teacher(data).run(None, {"spec": _stems(sound)})[:2])
    step = RATE // HOP // FPS
    beat, downbeat = (np.convolve(curve, [0.5, 1, 1, 1, 0.5], "same")[::step] / 2 for curve in (beat, downbeat))
    return np.column_stack([beat, downbeat / (beat + 1e-3)]).clip(0, 1).astype(np.float32)


@cache
def _teacher(data: Path) -> InferenceSession:
    return session((data / MODEL).read_bytes())


def _stems(sound: np.ndarray) -> np.ndarray:
    """[bass, drums, other, vocals; frames; 81 bands]. Masks stand in for the separated stems that it learnt on."""
    frames = sliding_window_view(np.pad(sound, (WINDOW // 2 + EARLY, WINDOW // 2 - EARLY)), WINDOW)[::HOP]
    whole = np.abs(fft.rfft(frames * np.hanning(WINDOW).astype(np.float32)))[:, :BINS]
    hertz = np.arange(BINS, dtype=np.float32) * RATE / WINDOW
    held, struck = _running_median(whole.T, HELD_FRAMES).T, _running_median(whole, STRUCK_BINS)
    tonal = whole * held**2 / (held**2 + struck**2 + 1e-12)
    backing = _running_median(tonal[::BACKING_STEP].T, BACKING_FRAMES).T
    backing = backing[np.minimum((np.arange(len(tonal)) + BACKING_STEP // 2) // BACKING_STEP, len(backing) - 1)]
    bass = tonal / (1 + (hertz / BASS_HZ) ** 6)
    voice = np.maximum(tonal - backing, 0) / (1 + (VOICE_HZ / (hertz + 1)) ** 6)
    stems = np.stack([bass, whole - tonal, np.maximum(tonal - bass - voice, 0), voice])
    return np.log10(1 + stems @ _filters())


def _running_median(rows: np.ndarray, width: int) -> np.ndarray:
    padded = np.pad(rows, ((0, 0), (width, width)), "reflect")  # end to end, since scipy is quickest in one dimension
    return ndimage.median_filter(padded.ravel(), width).reshape(padded.shape)[:, width:-width]


@cache
def _filters() -> np.ndarray:
    """[BINS, 81]: triangles of unit area, twelve to an octave from 30 Hz to 17 kHz."""
    pitches = 440 * 2 ** (np.arange(-60, 80) / 12)
    edges = np.unique(np.round(pitches[(pitches >= 30) & (pitches <= 17_000)] * WINDOW / RATE))
    triangles = np.stack([np.interp(np.arange(BINS), corners, [0, 1, 0]) for corners in sliding_window_view(edges, 3)])
    return (triangles.T / triangles.sum(axis=1)).astype(np.float32)
