"""A sound input, joined to the listener and to the learning of songs."""

import logging
import threading
from contextlib import closing
from pathlib import Path

from banwu.box.ear.capture import Capture
from banwu.box.ear.learning.stretches import Stretch, StretchCutter
from banwu.box.ear.learning.task_names import learning
from banwu.box.ear.listening import open_listener
from banwu.box.ear.sound_inputs import SoundInput
from banwu.box.state.disk import RESERVE, free_space
from banwu.box.workers.process import BACKGROUND, Worker
from banwu.choreo.brief import Brief
from banwu.ear.moments import Moment
from banwu.errors import BanwuError

LEARNING_SECONDS = 300  # for which a worker may be busy with one song

log = logging.getLogger(__name__)


class OpenEar:
    def __init__(self, state: Path, source: SoundInput, learns: bool) -> None:
        self._state = state
        self._listener = open_listener(state, Brief())
        self._cutter = StretchCutter() if learns else None
        self._capture = Capture(source)

    def next_moments(self, brief: Brief) -> tuple[float, list[Moment]]:
        self._listener.brief = brief
        moments: list[Moment] = []
        while not moments:
            samples, rate = self._capture.take(), self._capture.rate
            moments = self._listener.feed(samples, rate)
            if self._cutter and self._capture.after_gap:
                self._cutter.note_lost_sound()
            stretches = self._cutter.feed(samples, rate, moments) if self._cutter else []
            for stretch in stretches:
                threading.Thread(target=self._learn, args=[stretch], name="learning", daemon=True).start()
        return self._capture.clock.origin, moments

    def _learn(self, stretch: Stretch) -> None:
        """In a process of its own, since the next song may already be starting."""
        if free_space(self._state) < RESERVE:
            return
        try:
            with closing(Worker(BACKGROUND)) as worker:
                worker.call(LEARNING_SECONDS, learning.learn, self._state, stretch)
        except BanwuError as error:
            log.warning("a song could not be learnt: %s", error)
