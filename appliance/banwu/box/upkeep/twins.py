"""Letting labels follow a recording into its other encodings."""

import time

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.twins import COMPARED_UP_TO, find_twins, has_uncompared_prints, twins_with_files
from banwu.box.decisions.songs import Change, decide
from banwu.box.decisions.store import Store
from banwu.box.decisions.table import RecordTable
from banwu.box.decisions.twins import hand_on_labels
from banwu.box.problems import Monitor
from banwu.box.songs.song_file import SongFile
from banwu.box.upkeep.chores import Chore
from banwu.box.workers.pool import Priority, WorkerPool

REST_RATIO = 10  # of the rest after a search for twins to the search itself, which reads all songs' landmarks


class TwinLabeller:
    """Until somebody has decided on a song, it compares no prints."""

    def __init__(self, pool: WorkerPool, catalogue: Catalogue, store: Store) -> None:
        self.chore = Chore("twins", self._work, Monitor("decisions_failing"))
        self._pool, self._catalogue, self._store = pool, catalogue, store
        self._next_search = 0.0  # on the monotonic clock
        self._looked_at: object = None

    def _work(self) -> None:
        started = time.monotonic()
        if started >= self._next_search and has_uncompared_prints(self._catalogue):
            if _decided_songs(self._store):
                self._pool.call(Priority.UPKEEP, None, find_twins, self._catalogue)
            self._next_search = started + (1 + REST_RATIO) * (time.monotonic() - started)
        stamp = self._store.receipt(), self._catalogue.note(COMPARED_UP_TO)
        if stamp != self._looked_at:
            label_twins(self._catalogue, self._store)
            self._looked_at = stamp


def label_all_twins(catalogue: Catalogue, store: Store) -> None:
    """All of the chore's work at once, for when no box is running."""
    if _decided_songs(store):
        while has_uncompared_prints(catalogue):
            find_twins(catalogue)
        label_twins(catalogue, store)


def _decided_songs(store: Store) -> set[str]:
    songs: list[str] = store.read(RecordTable.songs, [])
    return set(songs)


def label_twins(catalogue: Catalogue, store: Store) -> None:
    pairs = twins_with_files(catalogue)
    decided_on = _decided_songs(store) if pairs else set()
    for source, target, offset in pairs:
        if source in decided_on and hand_on_labels(store, source, target, offset):
            for path in catalogue.paths_of(target)[:1]:  # so that a list of labels can name it
                decide(store, Change(target, SongFile(path).name_fact()))
