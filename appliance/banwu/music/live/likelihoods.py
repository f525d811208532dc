"""How likely a beat, a downbeat and music are in each of the latest frames."""

from dataclasses import dataclass

import numpy as np

from banwu.music.hearing.spectrogram import FPS
from banwu.music.live.recent import KEPT, RecentSound
from banwu.music.live.rhythm import BEAT, DOWNBEAT, MUSIC, LiveRhythm


@dataclass(frozen=True, eq=False)
class Likelihoods:
    """Arrays of [frames] at FPS, the newest last."""

    start: float  # seconds: the time of the first frame
    beat: np.ndarray
    downbeat: np.ndarray  # that a beat here starts a bar
    music: np.ndarray  # rather than talk, applause or silence

    @property
    def end(self) -> float:
        return self.start + len(self.beat) / FPS


class RecentRhythm:
    """What the live rhythm network has said of the last few seconds of one song."""

    def __init__(self, since: int) -> None:
        """The song's sound begins with frame number `since`."""
        self.since = since
        self._network = LiveRhythm()
        self._curves = np.zeros((0, 3), np.float32)
        self._frames = since

    def hear(self, sound: RecentSound) -> Likelihoods:
        """The network rests while nobody asks, and then catches up on as many frames as the sound has kept."""
        missed = min(sound.frames - self._frames, len(sound.bands))
        answers = self._network.hear(sound.bands[len(sound.bands) - missed :])
        self._curves = np.concatenate([self._curves, answers[:, [BEAT, DOWNBEAT, MUSIC]]])[-KEPT:]
        self._frames = sound.frames
        return Likelihoods((sound.frames - len(self._curves)) / FPS, *self._curves.T)
