"""What a hub has published of its songs and its song numbers, in the order in which each last changed."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sqlite_utils import Database

from banwu.box.catalogue.database import CatalogueFile
from banwu.box.songs.titles import loose

Kind = Literal["songs", "numbers"]
WITHDRAWN = ""  # the stamp of an entry that has gone


class Entry(NamedTuple):
    key: bytes  # a song's path, or a number
    folder: bytes  # empty for a number
    stamp: str  # it changes whenever the content would
    content: bytes | None  # None once it is withdrawn


class ScannedFile(NamedTuple):
    path: bytes
    size: int
    modified: int
    song: str
    name: str
    title: str
    artist: str
    key: str
    error: str | None = None


class NumberRow(NamedTuple):
    number: str
    path: bytes  # whole, or within any song folder
    name: str
    title: str | None
    artist: str | None
    genre: str
    key: str


_FILES = f"SELECT {', '.join(ScannedFile._fields)} FROM files NOT INDEXED WHERE folder = ? AND present ORDER BY path"
_NUMBERS = "SELECT number, path, folder, name, title, artist, genre, key FROM numbers"


class Published:
    """A withdrawn entry stays as a row with no content, since a room deletes nothing that is merely absent."""

    def __init__(self, file: CatalogueFile) -> None:
        self._file = file

    def files_in(self, folder: Path) -> list[ScannedFile]:
        return [ScannedFile(*row) for row in self._file.rows(_FILES, os.fsencode(folder))]

    def file_at(self, path: bytes, song: str) -> ScannedFile | None:
        query = f"SELECT {', '.join(ScannedFile._fields)} FROM files WHERE path = ? AND song = ?"
        return next((ScannedFile(*row) for row in self._file.rows(query, path, song)), None)

    def numbers(self) -> list[NumberRow]:
        return [_number_row(*row) for row in self._file.rows(_NUMBERS)]

    def number(self, number: str) -> NumberRow | None:
        return next((_number_row(*row) for row in self._file.rows(f"{_NUMBERS} WHERE number = ?", number)), None)

    def stamps(self, kind: Kind, folder: bytes = b"") -> dict[bytes, str]:
        """Of the entries that are not withdrawn."""
        query = "SELECT key, stamp FROM published INDEXED BY stamps WHERE kind = ? AND folder = ? AND stamp != ?"
        return dict(self._file.rows(query, kind, folder, WITHDRAWN))

    def stamp_of(self, kind: Kind, key: bytes) -> str:
        rows = self._file.rows("SELECT stamp FROM published WHERE kind = ? AND key = ?", kind, key)
        return rows[0][0] if rows else WITHDRAWN

    def folders(self) -> list[bytes]:
        query = "SELECT DISTINCT folder FROM published INDEXED BY stamps WHERE kind = 'songs' AND stamp != ?"
        return [folder for (folder,) in self._file.rows(query, WITHDRAWN)]

    def keep(self, kind: Kind, entries: Iterable[Entry]) -> None:
        rows = [(kind, *entry) for entry in entries]
        insert = "REPLACE INTO published (kind, key, folder, stamp, content) VALUES (?, ?, ?, ?, ?)"
        if rows:
            self._file.change(lambda database: database.conn.executemany(insert, rows))

    def withdraw(self, kind: Kind, folder: bytes, keys: Iterable[bytes]) -> None:
        self.keep(kind, (Entry(key, folder, WITHDRAWN, None) for key in keys))

    def page_after(self, kind: Kind, after: int, most_bytes: int) -> tuple[int, list[tuple[bytes, bytes | None]]]:
        """The `after` of the next page, and the keys and contents on this one. Its last entry may pass the limit."""
        query = "SELECT serial, key, content FROM published WHERE kind = ? AND serial > ? ORDER BY serial"

        def read(database: Database) -> tuple[int, list[tuple[bytes, bytes | None]]]:
            last, page, size = after, [], 0
            for serial, key, content in database.execute(query, [kind, after]):
                last = serial
                page.append((key, content))
                size += len(key) + len(content or b"")
                if size >= most_bytes:
                    break
            return last, page

        return self._file.run(read)


def _number_row(number: str, listed: bytes, folder: bytes, name: str, *rest: Any) -> NumberRow:
    """The list may reach a song folder through a link that no room knows of, so the path is written anew."""
    as_spelt = b"/".join(listed.replace(b"\\", b"/").split(b"/")[-len(name.split("/")) :])
    within = as_spelt if loose(os.fsdecode(as_spelt)) == name else name.encode()
    return NumberRow(number, folder + b"/" + within if folder else within, name, *rest)


def latest_serials(file: CatalogueFile) -> dict[str, int]:
    """Of each of the lists that rooms page through."""
    query = """SELECT (SELECT max(serial) FROM published WHERE kind = 'songs'),
        (SELECT max(serial) FROM published WHERE kind = 'numbers'),
        (SELECT seq FROM sqlite_sequence WHERE name = 'hearings'), (SELECT max(rowid) FROM files)"""
    (serials,) = file.rows(query)
    return {
        kind: serial or 0 for kind, serial in zip(("songs", "numbers", "hearings", "sightings"), serials, strict=True)
    }
