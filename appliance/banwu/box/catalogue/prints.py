"""The catalogue's prints, as a library in which a finder can look for what it hears."""

import json
from collections import OrderedDict
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from banwu.box.catalogue.database import CatalogueError, CatalogueFile
from banwu.errors import BanwuError
from banwu.music.prints.clusters import read_landmarks
from banwu.music.prints.index import LandmarkIndex
from banwu.music.prints.songprint import FORMAT, Print, StoredPrint

PAGE = 256  # songs whose landmarks are read at once
RECENT = 128  # prints that stay in memory, since a lead comes up again for as long as its votes count


class CataloguePrints:
    """Landmarks stay in memory, and a song's traces are read when they are wanted.

    While the catalogue is out of reach, it knows what it knew before. A damaged print is passed over.
    """

    def __init__(self, file: CatalogueFile) -> None:
        self._file = file
        self._index = LandmarkIndex()
        self._indexed: dict[str, int] = {}  # a hash of each song's landmarks
        self._birth, self._serial = "", 0  # of the catalogue, and of the last print that was read from it
        self._recent: OrderedDict[str, Print] = OrderedDict()

    def index(self) -> LandmarkIndex:
        with suppress(CatalogueError):
            self._take_in_new()
        return self._index

    def prints_of(self, songs: Collection[str]) -> Mapping[str, Print]:
        """Only of songs that have a file: one that was encoded again is then found under its new id."""
        unread = [song for song in songs if song not in self._recent]
        with suppress(CatalogueError):
            self._recent.update(read_prints(self._file, unread, with_files=True))
        found = {song: self._recent[song] for song in songs if song in self._recent}
        while len(self._recent) > RECENT:
            self._recent.popitem(last=False)
        return found

    def _take_in_new(self) -> None:
        query = "SELECT (SELECT value FROM notes WHERE name = 'birth'), (SELECT coalesce(max(serial), 0) FROM prints)"
        ((birth, latest),) = self._file.rows(query)
        if birth != self._birth:  # a catalogue that is begun anew counts from 1 again
            self._birth, self._serial = birth, 0
        while self._serial < latest:
            end = min(self._serial + PAGE, latest)
            query = "SELECT song, landmarks FROM prints WHERE serial > ? AND serial <= ? AND format = ?"
            self._take_in(self._file.rows(query, self._serial, end, FORMAT))
            self._serial = end

    def _take_in(self, rows: list[tuple[str, bytes]]) -> None:
        new = []
        for song, landmarks in rows:
            self._recent.pop(song, None)
            if self._indexed.get(song) != hash(landmarks):
                self._indexed[song] = hash(landmarks)
                with suppress(BanwuError):
                    new.append((song, read_landmarks(landmarks)))
        self._index.add(new)


def read_prints(file: CatalogueFile, songs: Collection[str], with_files: bool = False) -> dict[str, Print]:
    """Those that can be used; and if `with_files`, only those of songs that are in the library now."""
    query = """SELECT song, format, landmarks, traces FROM prints p WHERE song IN (SELECT value FROM json_each(?))
        AND (NOT ? OR EXISTS (SELECT 1 FROM files f WHERE f.song = p.song AND f.present))"""
    prints = {}
    for song, *stored in file.rows(query, json.dumps(list(songs)), with_files) if songs else ():
        with suppress(BanwuError):
            prints[song] = Print.from_stored(StoredPrint(*stored))
    return prints


def open_print_library(state: Path) -> CataloguePrints:
    """It takes in the songs that are printed later, too."""
    library = CataloguePrints(CatalogueFile(state))
    library.index()
    return library
