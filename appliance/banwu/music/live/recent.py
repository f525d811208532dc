"""The spectrogram of the last few seconds."""

import numpy as np

from banwu.music.hearing.spectrogram import BANDS, FPS, SAMPLE_RATE, WINDOW, spectrogram

HOP = SAMPLE_RATE // FPS
LEAD = -(-WINDOW // 2 // HOP)  # frames before one whose samples reach into its window
KEPT = 12 * FPS  # frames


class RecentSound:
    """Frame n is centred on n / FPS seconds, and is there as soon as its window is full."""

    def __init__(self) -> None:
        self.bands = np.zeros((0, BANDS), np.float32)  # amplitudes of at most KEPT frames, the newest last
        self.frames = 0  # in all so far
        self._samples = np.zeros(LEAD * HOP, np.float32)  # from LEAD frames before the next

    def add(self, samples: np.ndarray) -> None:
        """Take the next mono float32 samples at SAMPLE_RATE."""
        self._samples = np.concatenate([self._samples, samples])
        ready = (len(self._samples) - WINDOW // 2) // HOP + 1 - LEAD
        if ready > 0:
            fresh = spectrogram([self._samples])[LEAD : LEAD + ready]
            self.bands = np.concatenate([self.bands, fresh])[-KEPT:]
            self.frames += ready
            self._samples = self._samples[ready * HOP :]
