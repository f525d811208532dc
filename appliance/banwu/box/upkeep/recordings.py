"""Learning the recordings of the songs that people have decided on, before anybody edits their tags."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.songs import Change, decide
from banwu.box.decisions.store import Store
from banwu.box.decisions.table import RecordTable
from banwu.box.live.dance_requests import DanceRequests
from banwu.box.live.never_dance import is_id
from banwu.box.packs.current import Pack, moves_of
from banwu.box.problems import Monitor
from banwu.box.songs.song_file import SongFile
from banwu.box.state.config import LibraryConfig
from banwu.box.upkeep.chores import Chore
from banwu.box.workers.pool import Priority, WorkerPool
from banwu.box.workers.read_limits import ReadCap
from banwu.errors import BanwuError, FileError
from banwu.music.karaoke.sidecars import SCORE_SUFFIXES


class RecordingLearner:
    """It looks for such songs after each decision and each new pack, and now and then for files that have come."""

    def __init__(self, pool: WorkerPool, requests: DanceRequests, library: LibraryConfig) -> None:
        self.chore = Chore("recordings", self._learn, Monitor("decisions_failing"))
        self._pool, self._requests, self._library = pool, requests, library
        self._looked_at: object = None
        self._read: set[str] = set()
        self._pack: Pack | None = None
        self._pinned: list[str] = []  # by that pack

    def _learn(self) -> None:
        settings, catalogue, pack = self._requests.settings, self._requests.catalogue, self._requests.pack()
        stamp = settings.store.receipt(), pack, time.monotonic() // self._library.rescan_seconds
        if stamp == self._looked_at:
            return
        if pack != self._pack:
            self._pinned = self._pool.call(Priority.UPKEEP, self._library.patience_seconds, pinned_songs, pack)
            self._pack = pack
        wanted = unmeasured_songs(settings.store, [*self._pinned, *settings.in_force.never_dance])
        songs = [song for song in wanted - self._read if catalogue.paths_of(song)]
        if songs:
            cap = self._library.read_mb_per_second
            self._read |= self._pool.call(
                Priority.UPKEEP, None, learn_recordings, settings.store, catalogue, songs, cap
            )
        self._looked_at = stamp


def unmeasured_songs(store: Store, also: Iterable[str]) -> set[str]:
    """Those with records but no length, which is learnt with the recording; and those of `also` that are song ids."""
    named = [id for id in also if is_id(id)]

    def work(table: RecordTable) -> set[str]:
        measured = {row.subject for row in table.of_songs(named) if row.field == "seconds"}
        return {*table.songs(lacking="seconds"), *named} - measured

    return store.read(work, set(named))


def pinned_songs(pack: Pack | None) -> list[str]:
    return [pin.song for pin in moves_of(pack).pins]


def learn_recordings(store: Store, catalogue: Catalogue, songs: Iterable[str], read_mb_per_second: float) -> set[str]:
    """This runs in a worker. Return the songs that were looked up or whose file was read, whatever was found."""
    cap, read = ReadCap(read_mb_per_second), set()
    for song in songs:
        known = _heard_facts(catalogue, song)
        if known:
            decide(store, Change(song, known))
            read.add(song)
        elif file := _file_of(song, catalogue.paths_of(song)):
            with suppress(OSError):
                time.sleep(cap.wait_for(file.path.stat().st_size))
            if facts := file.recording_facts():
                decide(store, Change(song, facts))
            read.add(song)
    return read


def _heard_facts(catalogue: Catalogue, song: str) -> dict[str, Any]:
    """What `SongFile.recording_facts` would read. Empty for a score, which is small and has no length."""
    from banwu.music.hearing.hear import Hearing  # only the worker needs it

    outcome = catalogue.outcome(song, catalogue.note("hearing"))
    is_score = any(path.suffix.lower() in SCORE_SUFFIXES for path in catalogue.paths_of(song))
    if outcome and outcome.data and outcome.recording and not outcome.flawed and not is_score:
        with suppress(BanwuError):
            return {"recording": outcome.recording, "seconds": round(Hearing.from_bytes(outcome.data).duration, 2)}
    return {}


def _file_of(song: str, paths: Iterable[Path]) -> SongFile | None:
    for file in map(SongFile, paths):
        with suppress(FileError):
            if file.id == song:
                return file
    return None
