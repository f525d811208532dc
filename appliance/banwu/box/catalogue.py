"""What the box knows of its songs: where each one lies, and how it was heard or why it could not be."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from sqlite_utils import Database

from banwu.box.database import CatalogueFile
from banwu.box.naming import Song, search_forms, search_key
from banwu.text import plain

SongState = Literal["new", "heard", "failed"]
MOST_WORDS = 8  # of a query

_OUTCOME = """hearings h INDEXED BY outcomes
    ON h.song = f.song AND h.version = (SELECT value FROM notes WHERE name = 'hearing')"""
_BY_SONG = f"files f INDEXED BY files_by_song LEFT JOIN {_OUTCOME}"
_NUMBER = "numbers n ON n.rowid = (SELECT rowid FROM numbers WHERE name = f.name LIMIT 1)"
_STATE = "CASE WHEN coalesce(f.error, h.error) NOTNULL THEN 'failed' WHEN h.song ISNULL THEN 'new' ELSE 'heard' END"
_TITLE = "coalesce(n.title, f.title)"
_LISTING = f"f.song, f.path, {_TITLE}, coalesce(n.artist, f.artist), {_STATE}, coalesce(f.error, h.error)"
# A song's own tags are always searched. They are shown where they name an artist and the file's name does not.
_TAG = """UPDATE files SET key = files.key || char(10) || h.key,
    title = iif(files.artist = '' AND h.artist != '' AND h.title != '', h.title, files.title),
    artist = iif(files.artist = '', h.artist, files.artist)
    FROM hearings h WHERE h.song = ?1 AND files.song = ?1 AND h.key != '' AND NOT instr(files.key, h.key)"""


class Listing(Song, frozen=True):
    state: SongState
    error: str | None


class Folder(Struct, frozen=True):
    path: Path
    present: bool
    songs: int


class Census(Struct, frozen=True):
    songs: int = 0
    heard: int = 0
    failed: int = 0
    scanning: bool = False
    folders: tuple[Folder, ...] = ()


class File(NamedTuple):
    """A row of `files`, in its order."""

    folder: bytes
    path: bytes
    size: int
    modified: int  # nanoseconds
    song: str
    name: str  # within the folder, as `naming.loose` writes it
    title: str
    artist: str
    key: str
    error: str | None  # why it cannot even be opened


class Outcome(NamedTuple):
    """A song's hearing, or else why there is none."""

    song: str
    version: str
    error: str | None
    data: bytes | None
    title: str = ""  # from the file's own tags
    artist: str = ""


OUTCOME = ", ".join(Outcome._fields)


class Catalogue:
    """Listings cover the songs that are in `folders` now. No row is ever deleted: a disk that goes may come back."""

    def __init__(self, state: Path, folders: Sequence[Path] = ()) -> None:
        self.file, self.folders = CatalogueFile(state), tuple(folders)
        literals = ", ".join(f"x'{os.fsencode(folder).hex()}'" for folder in folders)
        self._here = f"f.present AND f.folder IN ({literals})"

    def read(self, query: str, *parameters: object) -> list[Any]:
        return self.file.run(lambda database: database.execute(query, parameters).fetchall())

    def write(self, *statements: tuple[str, Sequence[Sequence[object]]]) -> None:
        """Run each statement on each of its rows: all of them, or none."""

        def work(database: Database) -> None:
            for statement, rows in statements:
                database.conn.executemany(statement, rows)

        self.file.run(work)

    def note(self, name: str) -> str:
        rows = self.read("SELECT value FROM notes WHERE name = ?", name)
        return rows[0][0] if rows else ""

    def keep_note(self, name: str, value: str) -> None:
        if self.note(name) != value:
            self.write(("REPLACE INTO notes VALUES (?, ?)", [(name, value)]))

    def search(
        self, query: str = "", state: SongState | None = None, limit: int = 50, offset: int = 0
    ) -> tuple[int, list[Listing]]:
        """How many songs match, and a page of them. Those that match as written come before those that sound alike."""
        words = [search_forms(word) for word in plain(query).split()[:MOST_WORDS]]
        wanted = [self._here] + ["(instr(f.key, ?) OR instr(f.key, ?) OR instr(n.key, ?) OR instr(n.key, ?))"] * len(
            words
        )
        values = [form for forms in words for form in forms * 2] + [state] * bool(state)
        if state:
            wanted.append(f"{_STATE} = ?")
        source = f"FROM files f LEFT JOIN {_NUMBER} LEFT JOIN {_OUTCOME} WHERE {' AND '.join(wanted)}"
        order = "instr(coalesce(n.key, '') || f.key, ?) = 0, " * len(words) + f"{_TITLE} COLLATE NOCASE, f.path"
        written = [word for word, _ in words]
        rows = self.read(
            f"SELECT {_LISTING} {source} ORDER BY {order} LIMIT ? OFFSET ?", *values, *written, limit, offset
        )
        whole = not offset and len(rows) < limit
        return len(rows) if whole else self.read(f"SELECT count(*) {source}", *values)[0][0], list(map(_listing, rows))

    def find(self, by: Literal["song", "path", "name"], value: str | bytes) -> list[Listing]:
        source = f"files f LEFT JOIN {_NUMBER} LEFT JOIN {_OUTCOME}"
        return list(
            map(_listing, self.read(f"SELECT {_LISTING} FROM {source} WHERE f.{by} = ? AND {self._here}", value))
        )

    def known_as(self, path: Path, status: os.stat_result) -> str | None:
        """The song in a file that has not changed since it was scanned."""
        query = "SELECT song FROM files WHERE path = ? AND size = ? AND modified = ? AND error ISNULL"
        rows = self.read(query, os.fsencode(path), status.st_size, status.st_mtime_ns)
        return rows[0][0] if rows else None

    def census(self) -> Census:
        counts = self.read(
            f"SELECT f.folder, count(*), sum({_STATE} = 'heard'), sum({_STATE} = 'failed')"
            f" FROM {_BY_SONG} WHERE {self._here} GROUP BY f.folder"
        )
        songs = {folder: count for folder, count, *_ in counts}
        scans = {path: scan for path, *scan in self.read("SELECT path, present, scanning FROM folders")}
        folders = [(path, *scans.get(os.fsencode(path), (True, True))) for path in self.folders]
        return Census(
            songs=sum(songs.values()),
            heard=sum(row[2] for row in counts),
            failed=sum(row[3] for row in counts),
            scanning=any(scanning for _, _, scanning in folders),
            folders=tuple(Folder(path, bool(present), songs.get(os.fsencode(path), 0)) for path, present, _ in folders),
        )

    def unheard(self, after: str = "", limit: int = 500) -> list[tuple[Song, int]]:
        """A page of the songs with no outcome yet, by id, each with its file's size."""
        rows = self.read(
            f"SELECT f.song, f.path, f.title, f.artist, f.size FROM {_BY_SONG}"
            f" WHERE f.song > ? AND {self._here} AND {_STATE} = 'new' GROUP BY f.song ORDER BY f.song LIMIT ?",
            after,
            limit,
        )
        return [(Song(id, Path(os.fsdecode(path)), title, artist), size) for id, path, title, artist, size in rows]

    def count_unheard(self) -> int:
        return self.read(f"SELECT count(DISTINCT f.song) FROM {_BY_SONG} WHERE {self._here} AND {_STATE} = 'new'")[0][0]

    def outcome(self, song: str, version: str) -> Outcome | None:
        rows = self.read(f"SELECT {OUTCOME} FROM hearings WHERE song = ? AND version = ?", song, version)
        return Outcome(*rows[0]) if rows else None

    def keep(self, *outcomes: Outcome) -> None:
        rows = [(*each, search_key(each.title, each.artist, "").strip()) for each in outcomes]
        self.write((_replace("hearings", (*Outcome._fields, "key")), rows), (_TAG, [(each.song,) for each in outcomes]))

    def admit(self, files: Sequence[File]) -> None:
        self.write((_replace("files", File._fields), files), (_TAG, [(file.song,) for file in files]))

    def forget_failures(self) -> None:
        self.write(("DELETE FROM hearings WHERE error NOTNULL", [()]))


def _replace(table: str, columns: Sequence[str]) -> str:
    return f"REPLACE INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"


def _listing(row: Sequence[Any]) -> Listing:
    song, path, *rest = row
    return Listing(song, Path(os.fsdecode(path)), *rest)
