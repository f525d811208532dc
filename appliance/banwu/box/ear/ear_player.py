"""The sound itself as a player: the daemon's side of listening."""

import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.ear.ear_show import EarShow
from banwu.box.ear.input_meter import PLUG_IT_IN, InputMeter
from banwu.box.ear.learning.learnt_songs import note_played
from banwu.box.problems import Monitor
from banwu.box.songs.titles import Song
from banwu.box.state.config import Settings
from banwu.box.upkeep.chores import Chore
from banwu.box.workers.process import TasksOf, Worker
from banwu.box.workers.song_jobs import START_SECONDS
from banwu.errors import FileError

if TYPE_CHECKING:
    from banwu.box.ear import tasks
else:
    tasks = TasksOf("banwu.box.ear.tasks")

NICENESS = 1  # steps below the frame loop, and above every worker: sound does not wait
PATIENCE = 15.0  # seconds for one answer of a listener that has started, after which it is taken to hang
NO_FILE = "no file"  # a folder that is never made; a song with no file is danced from its stored hearing
LOOK_AGAIN = 2.0  # seconds between looks for an input that is not there


class EarPlayer:
    """Each attempt has a fresh process, which sees the cards as they are now and takes its memory with it."""

    def __init__(
        self,
        state: Path,
        learns: bool,
        show: EarShow,
        meter: InputMeter,
        catalogue: Catalogue,
        settings: Callable[[], Settings],
    ) -> None:
        self._learns = learns
        self._state, self._show, self._meter, self._catalogue, self._settings = state, show, meter, catalogue, settings
        self._monitor = Monitor("sound", PLUG_IT_IN, f'The sound input "{meter.input_name}"')
        self._song: Song | None = None

    def chore(self, stopped: threading.Event) -> Chore:
        return Chore("ear", lambda: self._listen(stopped), self._monitor, after_failure=LOOK_AGAIN)

    def _listen(self, stopped: threading.Event) -> None:
        patience: float = START_SECONDS
        try:
            with closing(Worker(NICENESS)) as process:
                while not stopped.is_set():
                    brief = self._settings().brief(seed=0)
                    origin, moments = process.call(
                        patience, tasks.next_moments, self._state, self._meter.input_name, brief, self._learns
                    )
                    patience = PATIENCE
                    self._monitor.recovered()
                    for moment in moments:
                        self._meter.note(moment)
                        self._show.follow(moment, origin, self._song_with(moment.song))
        finally:
            self._show.stop()
            self._meter.disconnect()

    def _song_with(self, id: str | None) -> Song | None:
        if id is None:
            self._song = None
        elif not self._song or self._song.id != id:
            self._song = self._look_up(id)
            note_played(self._song)
        return self._song

    def _look_up(self, id: str) -> Song:
        """In the catalogue alone, since a dead share must not hold up the live dance."""
        with suppress(FileError):
            for listing in self._catalogue.find("song", id):
                return Song(id, listing.path, listing.title, listing.artist)
        return Song(id, self._state / NO_FILE / id, "", "")
