"""In the demo, the stage page hands the box the sound of a microphone or of another tab. Nothing is learnt from it."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from banwu.box.ear.ear_player import NICENESS
from banwu.box.ear.ear_show import EarShow
from banwu.box.ear.heard_songs import HeardSongs
from banwu.box.ear.sample_clock import SampleClock
from banwu.box.ear.task_names import tasks
from banwu.box.problems import Monitor
from banwu.box.state.config import Settings
from banwu.box.upkeep.chores import Chore
from banwu.box.workers.process import Worker
from banwu.box.workers.song_jobs import START_SECONDS
from banwu.ear.moments import Mode
from banwu.errors import BanwuError
from banwu.messages import Message

SAMPLE = np.dtype("<f4")
GONE = 5.0  # seconds without sound, after which the page is taken to have stopped


class PageEar:
    def __init__(self, state: Path, show: EarShow, songs: HeardSongs, settings: Callable[[], Settings]) -> None:
        self._state, self._show, self._songs, self._settings = state, show, songs, settings
        self._process, self._lock = Worker(NICENESS), threading.Lock()
        self._clock, self._seconds = SampleClock(), 0.0
        self._heard_at: float | None = None
        self._mode: Mode = "idle"

    def hear(self, sound: bytes, rate: int, arrived: float) -> Mode:
        """Take the next mono samples, whose last was heard at `arrived` on the steady clock."""
        if len(sound) % SAMPLE.itemsize:
            raise BanwuError(Message("samples_invalid"))
        samples = np.frombuffer(sound, SAMPLE)[None]
        with self._lock:
            try:
                brief = self._settings().brief(seed=0)
                moments = self._process.call(START_SECONDS, tasks.moments_in, self._state, samples, rate, brief)
            except BanwuError:
                self._stop()
                raise
            self._seconds += samples.size / rate
            self._clock.note(self._seconds, arrived)
            for moment in moments:
                self._show.follow(moment, self._clock.origin, self._songs.with_id(moment.song))
                self._mode = moment.mode
            self._heard_at = time.monotonic()
            return self._mode

    def chore(self) -> Chore:
        return Chore("page ear", self._stop_if_gone, Monitor("page_ear_failing"))

    def _stop_if_gone(self) -> None:
        with self._lock:
            if self._heard_at is not None and time.monotonic() - self._heard_at > GONE:
                self._stop()

    def _stop(self) -> None:
        self._process.retire()
        self._show.stop()
        self._clock, self._seconds = SampleClock(), 0.0
        self._heard_at, self._mode = None, "idle"
