"""A sound input as a player: the daemon's side of listening."""

import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from banwu.box.ear.ear_show import EarShow
from banwu.box.ear.heard_songs import HeardSongs
from banwu.box.ear.input_meter import InputMeter
from banwu.box.ear.task_names import tasks
from banwu.box.problems import Monitor
from banwu.box.state.config import Settings
from banwu.box.upkeep.chores import Chore
from banwu.box.workers.process import Worker
from banwu.box.workers.song_jobs import START_SECONDS

NICENESS = 1  # steps below the frame loop, and above every worker: sound does not wait
PATIENCE = 15.0  # seconds for one answer of a listener that has started, after which it is taken to hang
LOOK_AGAIN = 2.0  # seconds between looks for an input that is not there


@dataclass(frozen=True)
class EarPlayer:
    """Each attempt has a fresh process, which sees the cards as they are now and takes its memory with it."""

    state: Path
    show: EarShow
    songs: HeardSongs
    settings: Callable[[], Settings]
    meter: InputMeter
    learns: bool

    def chore(self, stopped: threading.Event) -> Chore:
        monitor = Monitor("input_failing", name=self.meter.input_name)
        return Chore("ear", partial(self._listen, stopped, monitor), monitor, after_failure=LOOK_AGAIN)

    def _listen(self, stopped: threading.Event, monitor: Monitor) -> None:
        patience: float = START_SECONDS
        try:
            with closing(Worker(NICENESS)) as process:
                while not stopped.is_set():
                    brief = self.settings().brief(seed=0)
                    origin, moments = process.call(
                        patience, tasks.next_moments, self.state, self.meter.input_name, brief, self.learns
                    )
                    patience = PATIENCE
                    monitor.recovered()
                    for moment in moments:
                        self.meter.note(moment, origin)
                        self.show.follow(moment, origin, self.songs.with_id(moment.song))
        finally:
            self.show.stop()
            self.meter.disconnect()
