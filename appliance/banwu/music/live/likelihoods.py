"""How likely a beat, a downbeat and music are in each of the latest frames."""

from dataclasses import dataclass

import numpy as np

from banwu.music.hearing import networks
from banwu.music.hearing.spectrogram import FPS, compress, level
from banwu.music.live.recent import KEPT, RecentSound

HEARD = 8 * FPS  # frames that the network is given
WARM_UP = 2 * FPS  # of those; the network has no past for them, so what it said of them before stands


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


class TrailingNetwork:
    """The rhythm network of whole songs, run on the last few seconds. Each run corrects the one before."""

    def __init__(self) -> None:
        self._curves = np.zeros((0, 3), np.float32)
        self._frames = 0

    def hear(self, sound: RecentSound, since: int) -> Likelihoods:
        """Of the frames from number `since` on, as far as they are kept. There must be at least one."""
        count = min(sound.frames - since, KEPT)
        bands = sound.bands[-min(count, HEARD) :]
        fresh = networks.shipped().rhythm(compress(bands, level(bands)))[:, :3]
        new_frames = sound.frames - self._frames
        if count > HEARD and new_frames <= HEARD - WARM_UP:
            fresh = fresh[WARM_UP:]
            earlier = self._curves[: max(len(self._curves) + new_frames - len(fresh), 0)]
            fresh = np.concatenate([earlier, fresh])[-count:]
        self._curves, self._frames = fresh, sound.frames
        return Likelihoods((sound.frames - len(fresh)) / FPS, *fresh.T)
