"""The hub's answers to a room that is asked for a song which it does not have yet."""

import threading
from concurrent.futures import Future
from pathlib import Path

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.catalogue.published import Published, ScannedFile
from banwu.box.ear.learning.learnt_file import is_learnt, is_learnt_recording
from banwu.box.hub.songs.messages import FoundSong, NumberEntry
from banwu.box.hub.songs.publishing import publish_file
from banwu.box.songs.file_stamp import file_stamp
from banwu.box.songs.hub_paths import is_on_hub
from banwu.box.songs.locator import Ambiguous, Locator, Missing, Name, Outside
from banwu.box.songs.player_paths import plain_number
from banwu.box.songs.scan_names import name_within
from banwu.box.songs.titles import Song
from banwu.box.workers.pool import Priority
from banwu.box.workers.song_jobs import SongJobs
from banwu.box.workers.task_names import tasks
from banwu.errors import BanwuError
from banwu.messages import Message

MOST_WAITING = 200  # songs that rooms have asked to have heard; each room asks for a few at a time


class SongDesk:
    """Each call may wait for a share, so keep it off the server's loop."""

    def __init__(self, catalogue: Catalogue, locator: Locator, jobs: SongJobs) -> None:
        self._catalogue, self._locator, self._jobs = catalogue, locator, jobs
        self._hearing: dict[str, Future[Outcome]] = {}
        self._lock = threading.Lock()

    def find(self, name: Name) -> FoundSong:
        song = self._look_up(name) if name.given else None
        stamp = file_stamp(song.path) if song else None
        if not song or not stamp:
            return FoundSong()
        published, folder = Published(self._catalogue.file), self._folder_of(song.path)
        file = published.file_at(stamp.path, song.id)
        if not file:  # no scan has met it yet; the next gives it the key by which it is searched
            within = name_within(folder, stamp.path)
            file = ScannedFile(stamp.path, stamp.size, stamp.modified, song.id, within, song.title, song.artist, "")
        number = None if name.number is None else published.number(plain_number(name.number))
        return FoundSong(
            birth=self._catalogue.note("birth"),
            song=publish_file(self._catalogue, folder, file),
            number=NumberEntry(*number) if number else None,
        )

    def hearing_of(self, id: str) -> Future[Outcome]:
        """A song that has none is heard ahead of all background work, and once for all the rooms that ask."""
        for outcome in self._catalogue.stored_outcomes(id, self._jobs.version):
            if outcome.data and not is_learnt_recording(outcome.recording):
                ready: Future[Outcome] = Future()
                ready.set_result(outcome)
                return ready
        song = self._look_up(Name(song=id))
        if not song:
            raise BanwuError(Message("song_unknown", id=id))
        with self._lock:
            self._hearing = {each: job for each, job in self._hearing.items() if not job.done()}
            if id not in self._hearing:
                if len(self._hearing) >= MOST_WAITING:
                    raise BanwuError(Message("hub_hears_too_many", most=MOST_WAITING))
                state = self._catalogue.file.path.parent
                self._hearing[id] = self._jobs.on_song(Priority.QUEUED, song, tasks.outcome_of, song, state)
            return self._hearing[id]

    def _look_up(self, name: Name) -> Song | None:
        """Learnt songs travel by the shelf."""
        try:
            song = self._locator.look_up(name)
        except (Missing, Outside, Ambiguous):
            return None
        return None if is_learnt(song.path) or is_on_hub(song.path) else song

    def _folder_of(self, path: Path) -> Path:
        return next(folder for folder in self._catalogue.folders if path.is_relative_to(folder))
