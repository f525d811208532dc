"""The learnt songs as part of the library: the catalogue lists them, so they are found and corrected like any other."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.catalogue.files import FolderScan
from banwu.box.catalogue.hearings import as_path
from banwu.box.ear.learning.learnt_file import SUFFIX, is_learnt, learnt_folder, learnt_outcome
from banwu.box.problems import Monitor
from banwu.box.songs.file_stamp import FileStamp, file_stamp
from banwu.box.songs.scan import scan
from banwu.box.songs.titles import Song
from banwu.box.upkeep.chores import Chore
from banwu.errors import BanwuError, FileError, unwritable
from banwu.files import flush, stamp_of
from banwu.messages import Message
from banwu.music.identity import song_id
from banwu.music.prints.songprint import NO_PRINT

LONGEST_NAME = 200  # bytes, which leaves room in a file's name
LOOK_THROUGH = 300.0  # seconds between looks at a folder that seems unchanged
EVERY_SONG = 1_000_000  # as the limit of a search


class LearntSongs:
    def __init__(
        self, state: Path, budget: float, hearing_version: Callable[[], str], is_barred: Callable[[Song], bool]
    ) -> None:
        """`budget` is in bytes, and 0 sets none."""
        self.folder = learnt_folder(state)
        self._catalogue = Catalogue(state, [self.folder])
        self._budget, self._hearing_version, self._is_barred = budget, hearing_version, is_barred
        self._lock = threading.RLock()
        self._followed: object = None

    def chore(self) -> Chore:
        return Chore("learnt", self._follow_changes, Monitor("learnt_failing"))

    def rename(self, song: Song, name: str) -> None:
        """The name is read as a file's is, so "Artist - Title" gives both."""
        _require_learnt(song)
        name = name.strip().replace("/", "／")
        if not name or name.startswith(".") or not name.isprintable() or len(name.encode()) > LONGEST_NAME:
            raise BanwuError(Message("learnt_name", longest=LONGEST_NAME))
        with self._lock:
            try:
                song.path.rename(song.path.with_name(name + SUFFIX))
                flush(song.path.parent)
            except OSError as error:
                raise unwritable(song.path, error) from error
            self.update_catalogue()

    def forget(self, song: Song) -> None:
        _require_learnt(song)
        with self._lock:
            self._delete(song)
            self.update_catalogue()

    def update_catalogue(self) -> None:
        """A file's hearing goes in before the file is listed, so that nothing tries to decode it."""
        with self._lock:
            listed = self._songs()
            known = self._catalogue.files.in_folder(self.folder)
            stamps = list(filter(None, map(file_stamp, self.folder.glob(f"*/[!.]*{SUFFIX}"))))
            for stamp in stamps:
                was = known.get(stamp.path)
                if not (was and was.present and was.is_still(stamp)):
                    self._enter(stamp)
            if not stamps:  # as yet that is no fault, and the scan would log one
                self._catalogue.files.note_scan(self.folder, FolderScan(present=False, scanning=False), {})
            scan(self._catalogue, self.folder, settle=0)
            self._enter_unheard()
            for gone in {song.id for song in listed} - {song.id for song in self._songs()}:
                self._erase(gone)

    def _follow_changes(self) -> None:
        current = stamp_of(self.folder), self._catalogue.note("birth"), time.monotonic() // LOOK_THROUGH
        if current != self._followed:
            self.update_catalogue()
            self._keep_to_budget()
            self._followed = current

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
        """Those that were played longest ago go first. One that is barred stays, or it would be danced again."""
        with self._lock:
            sizes = {song: stamp.size for song in self._songs() if (stamp := stamp_of(song.path))}
            excess = sum(sizes.values()) - self._budget
            if not self._budget or excess <= 0:
                return
            for song in sorted(sizes, key=_last_played):
                if excess > 0 and not self._is_barred(song):
                    self._delete(song)
                    excess -= sizes[song]
            self.update_catalogue()

    def _delete(self, song: Song) -> None:
        try:
            song.path.unlink()
            with suppress(OSError):  # somebody has put other files into it
                song.path.parent.rmdir()
            flush(self.folder)
        except OSError as error:
            raise unwritable(song.path, error) from error


def note_played(song: Song) -> None:
    """On its folder: a file whose own time changes is taken to be altered."""
    if is_learnt(song.path):
        with suppress(OSError):
            os.utime(song.path.parent)


def _last_played(song: Song) -> int:
    stamp = stamp_of(song.path.parent)
    return stamp.modified if stamp else 0


def _require_learnt(song: Song) -> None:
    if not is_learnt(song.path):
        raise BanwuError(Message("not_learnt", title=song.title))
