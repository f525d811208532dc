"""The learnt songs as part of the library: the catalogue lists them, so they are found and corrected like any other."""

import operator
import threading
import time
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.catalogue.files import FolderScan, Known
from banwu.box.catalogue.hearings import as_path
from banwu.box.decisions.songs import Change, decide
from banwu.box.decisions.store import Store
from banwu.box.decisions.venue_settings import record_for_venue
from banwu.box.ear.learning.fates import CROWDED_OUT, FORGOTTEN, GONE, NAME, fates_in, record_fate
from banwu.box.ear.learning.learnt_file import SUFFIX, is_learnt, learnt_folder, learnt_outcome
from banwu.box.ear.learning.learnt_files import (
    LONGEST_NAME,
    delete_song,
    held_songs,
    is_good_name,
    last_played,
    mark_played,
    rename_song,
)
from banwu.box.problems import Monitor
from banwu.box.songs.file_stamp import FileStamp, file_stamp
from banwu.box.songs.scan import scan
from banwu.box.songs.titles import Song
from banwu.box.upkeep.chores import Chore
from banwu.errors import BanwuError, FileError
from banwu.files import stamp_of
from banwu.messages import Message
from banwu.music.identity import song_id
from banwu.music.prints.songprint import NO_PRINT

LOOK_THROUGH = 300.0  # seconds between looks at a folder that seems unchanged
EVERY_SONG = 1_000_000  # as the limit of a search


class LearntSongs:
    def __init__(
        self,
        state: Path,
        budget: float,
        hearing_version: Callable[[], str],
        is_barred: Callable[[Song], bool],
        in_room: bool = False,
        run: Callable[..., object] = operator.call,
    ) -> None:
        """`budget` is in bytes, and 0 sets none. `run` calls the scan of new files, whose names take 60 MB to index."""
        self.folder = learnt_folder(state)
        self._state, self._store, self._catalogue = state, Store(state), Catalogue(state, [self.folder])
        self._budget, self._hearing_version, self._is_barred = budget, hearing_version, is_barred
        self._in_room, self._run = in_room, run
        self._lock = threading.RLock()
        self._followed: object = None
        self._followed_fates: object = None
        self._may_have_songs = True  # until a look has found no folder; a box that learns none then does no more

    def chore(self) -> Chore:
        return Chore("learnt", self._follow_changes, Monitor("learnt_failing"))

    def rename(self, song: Song, name: str) -> None:
        """The name is read as a file's is, so "Artist - Title" gives both."""
        _require_learnt(song)
        name = name.strip().replace("/", "／")
        if not is_good_name(name):
            raise BanwuError(Message("learnt_name", longest=LONGEST_NAME))
        with self._lock:
            record_fate(self._store, song.path.parent.name, NAME, name)
            rename_song(song.path, name)
            self.update_catalogue()

    def forget(self, song: Song) -> None:
        _require_learnt(song)
        with self._lock:
            record_fate(self._store, song.path.parent.name, GONE, FORGOTTEN)
            delete_song(song.path)
            self.update_catalogue()

    def bar_in_venue(self, song: Song, own_ids: Collection[str], barred: bool) -> None:
        """A learnt song is barred in every room, although a setting that is changed in a room is as a rule its own."""
        if self._in_room and is_learnt(song.path):
            decide(self._store, Change(song.id, {"recording": song.path.parent.name}))  # a better hearing keeps the bar
            entries = {song.id: True} if barred else dict.fromkeys(own_ids)
            record_for_venue(self._store, {("never_dance", id): value for id, value in entries.items()})

    def update_catalogue(self) -> None:
        """A file's hearing goes in before the file is listed, so that nothing tries to decode it."""
        with self._lock:
            listed = self._songs()
            known = self._catalogue.files.in_folder(self.folder)
            stamps = list(filter(None, map(file_stamp, self.folder.glob(f"*/[!.]*{SUFFIX}"))))
            new = [stamp for stamp in stamps if not _is_listed(stamp, known.get(stamp.path))]
            for stamp in new:
                self._enter(stamp)
            if not stamps and not known:
                return
            if not stamps:  # that is no fault, and the scan would log one
                self._catalogue.files.note_scan(self.folder, FolderScan(present=False, scanning=False), {})
            run = self._run if new else operator.call
            run(partial(scan, self._catalogue, self.folder, settle=0))
            self._enter_unheard()
            for gone in {song.id for song in listed} - {song.id for song in self._songs()}:
                self._erase(gone)

    def _follow_changes(self) -> None:
        if not self._may_have_songs and not self.folder.is_dir():
            return
        self._follow_fates()
        current = stamp_of(self.folder), self._catalogue.note("birth"), time.monotonic() // LOOK_THROUGH
        if current != self._followed:
            self.update_catalogue()
            self._keep_to_budget()
            self._followed, self._may_have_songs = current, self.folder.is_dir()

    def _follow_fates(self) -> None:
        """As other boxes of the venue have decided them."""
        current = stamp_of(self.folder), self._store.receipt()
        if current == self._followed_fates:
            return
        with self._lock:
            fates = fates_in(self._store)
            for recording, path in held_songs(self._state).items():
                if recording in fates.gone:
                    delete_song(path)
                elif fates.names.get(recording, path.stem) != path.stem:
                    rename_song(path, fates.names[recording])
        self._followed_fates = current

    def _songs(self) -> list[Song]:
        return list(self._catalogue.search(limit=EVERY_SONG)[1])

    def _enter(self, stamp: FileStamp) -> None:
        """A file that cannot be read is left for the catalogue to list as failed."""
        path = as_path(stamp.path)
        try:
            outcome = learnt_outcome(song_id(path), path, self._hearing_version())
        except FileError:
            return
        self._catalogue.keep(outcome, heard_from=stamp)

    def _enter_unheard(self) -> None:
        """New models leave every song to be heard again. A learnt one cannot be, and keeps its hearing."""
        for state in ("new", "failed"):
            for listing in self._catalogue.search(state=state, limit=EVERY_SONG)[1]:
                stamp = file_stamp(listing.path)
                if stamp:
                    self._enter(stamp)

    def _erase(self, song: str) -> None:
        """The catalogue deletes no row, so the song's hearing and print are written over."""
        forgotten = Outcome(song, self._hearing_version(), "was forgotten", None, printed=NO_PRINT.to_stored())
        self._catalogue.keep(forgotten)

    def _keep_to_budget(self) -> None:
        """Those that were played longest ago go first. One that is barred stays, or it would be danced again.

        A hub's limit is the whole venue's. A room that keeps fewer songs takes none away from the others.
        """
        with self._lock:
            sizes = {song: stamp.size for song in self._songs() if (stamp := stamp_of(song.path))}
            excess = sum(sizes.values()) - self._budget
            if not self._budget or excess <= 0:
                return
            for song in sorted(sizes, key=lambda song: last_played(song.path.parent)):
                if excess > 0 and not self._is_barred(song):
                    if not self._in_room:
                        record_fate(self._store, song.path.parent.name, GONE, CROWDED_OUT)
                    delete_song(song.path)
                    excess -= sizes[song]
            self.update_catalogue()


def note_played(song: Song) -> None:
    if is_learnt(song.path):
        mark_played(song.path.parent)


def _is_listed(file: FileStamp, known: Known | None) -> bool:
    return known is not None and known.present and known.is_still(file)


def _require_learnt(song: Song) -> None:
    if not is_learnt(song.path):
        raise BanwuError(Message("not_learnt", title=song.title))
