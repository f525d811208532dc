"""The live rhythm network, which hears a frame at a time and knows nothing of the frames to come."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from banwu.music.hearing import networks
from banwu.music.hearing.spectrogram import BANDS, FPS, amplitude, compress, level
from banwu.music.live import past_features

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

LIVE_RHYTHM = "live_rhythm.onnx"
BEAT, DOWNBEAT, MUSIC, VOICE, COMPOUND, BEAT_PHASE, BAR_PHASE = range(7)  # the columns of an answer
WIDTH = 96  # numbers that each of the network's blocks passes to the next
DILATIONS = (1, 2, 4, 8, 16, 32, 3, 6, 12, 24, 48, 1)  # each block looks back this many steps, and twice as many
WINDOW_FRAMES = 4  # that each step reads
LEVEL_FRAMES = 15 * FPS  # the level is that of the loud parts of this much past sound


class LiveRhythm:
    """For one unbroken stream of sound, from silence on. Its memory has a fixed size.

    The network takes a step at every other frame, and answers for that frame and for the one to come.
    """

    def __init__(self, model: bytes | None = None) -> None:
        """Runs the shipped network, unless the bytes of another are given."""
        self._session = networks.session(model) if model else _shipped()
        self._amplitudes = np.zeros((LEVEL_FRAMES, 1), np.float32)  # a ring of frames, each as a single band
        self._spectrum = np.zeros((past_features.HISTORY, BANDS), np.float32)
        self._block_inputs = np.zeros((2 * max(DILATIONS), len(DILATIONS), WIDTH), np.float32)  # a ring of steps
        self._answers = np.zeros((2, BAR_PHASE + 1), np.float32)
        self._level = level(self._amplitudes)
        self._frames = 0

    def hear(self, bands: np.ndarray) -> np.ndarray:
        """Answers [frames, 7] for the next frames of a spectrogram, as amplitudes [frames, BANDS].

        The first five columns are likelihoods, as `Models.rhythm` gives them. The last two say how much of the beat
        and of the bar has passed, from 0 to 1.
        """
        numbers = range(self._frames, self._frames + len(bands))
        self._frames += len(bands)
        fresh = compress(bands.astype(np.float32) / self._levels(bands, numbers)[:, None], 1.0)
        spectrum = np.concatenate([self._spectrum, fresh])
        self._spectrum = spectrum[-past_features.HISTORY :]
        planes, changes = past_features.planes(spectrum), past_features.chord_changes(spectrum)

        answers = np.empty((len(bands), BAR_PHASE + 1), np.float32)
        for row, number in enumerate(numbers):
            step, half = divmod(number, 2)
            if half == 0:
                end = past_features.HISTORY + row + 1
                self._answers = self._take_step(step, planes[:, end - WINDOW_FRAMES : end], changes[end - 2 : end])
            answers[row] = self._answers[half]
        return answers

    def _levels(self, bands: np.ndarray, numbers: range) -> np.ndarray:
        """The level [frames] by which each frame is heard. It is measured anew at each step."""
        levels = np.empty(len(bands), np.float32)
        for row, (number, frame_amplitude) in enumerate(zip(numbers, amplitude(bands), strict=True)):
            self._amplitudes[number % LEVEL_FRAMES] = frame_amplitude
            if number % 2 == 0:
                self._level = level(self._amplitudes)
            levels[row] = self._level
        return levels

    def _take_step(self, step: int, planes: np.ndarray, changes: np.ndarray) -> np.ndarray:
        ring = self._block_inputs
        earlier_steps = step - np.outer(DILATIONS, (2, 1))
        inputs = {
            "planes": planes[None],
            "changes": changes[None],
            "past": ring[earlier_steps % len(ring), np.arange(len(DILATIONS))[:, None]][None],
        }
        (outputs,), (ring[step % len(ring)],) = self._session.run(None, inputs)
        logits, cosines, sines = outputs[:, :BEAT_PHASE], outputs[:, BEAT_PHASE::2], outputs[:, BEAT_PHASE + 1 :: 2]
        return np.column_stack([0.5 + 0.5 * np.tanh(logits / 2), np.arctan2(sines, cosines) / (2 * np.pi) % 1])


@cache
def _shipped() -> "InferenceSession":
    return networks.session(networks.model_bytes(LIVE_RHYTHM))
