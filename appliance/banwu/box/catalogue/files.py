"""The catalogue's record of the files in the song folders, as scans have found them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from banwu.box.catalogue.database import CatalogueFile
from banwu.box.catalogue.hearings import IS_HUBS, as_path, is_altered
from banwu.box.catalogue.search import SHOW_FILE
from banwu.box.songs.file_stamp import FileStamp

NANOSECONDS = 10**9
UNKNOWN_TIME = 0  # of a file's last change, in a row from format 1

Sighting = tuple[str, int, int, str]  # a file's name, its size, the second in which it was modified, and its song


class Naming(NamedTuple):
    """What a file's name says."""

    title: str
    artist: str
    key: str  # what it is searched by


class File(NamedTuple):
    stamp: FileStamp
    song: str
    name: str  # within the folder, as `titles.loose` writes it
    naming: Naming
    error: str | None  # why it cannot even be opened


class Known(NamedTuple):
    """A file as the last scan left it."""

    size: int
    modified: int
    changed: int
    present: bool
    unreadable: bool
    named: bool  # False in a row from an earlier format

    def is_still(self, file: FileStamp) -> bool:
        same_content = (self.size, self.modified) == (file.size, file.modified)
        return same_content and self.changed in (file.changed, UNKNOWN_TIME)


class Namesake(NamedTuple):
    folder: Path
    path: Path
    song: str


class FolderScan(NamedTuple):
    present: bool
    scanning: bool


class Files:
    """No row is ever deleted: a disk that goes may come back."""

    def __init__(self, file: CatalogueFile) -> None:
        self._file = file

    def in_folder(self, folder: Path) -> dict[bytes, Known]:
        query = """SELECT path, size, modified, changed, present, error NOTNULL, named
            FROM files NOT INDEXED WHERE folder = ?"""
        return {row[0]: Known(*row[1:]) for row in self._file.rows(query, os.fsencode(folder))}

    def song_in(self, file: FileStamp) -> str | None:
        """The song in a file that has not changed since it was scanned."""
        query = """SELECT song FROM files
            WHERE path = ? AND size = ? AND modified = ? AND changed IN (?, ?) AND error ISNULL"""
        rows = self._file.rows(query, *file, UNKNOWN_TIME)
        return rows[0][0] if rows else None

    def named(self, name: str) -> list[Namesake]:
        """The files of that name in any folder, with those on disks that are unplugged."""
        query = """SELECT f.folder, f.path, f.song FROM files f LEFT JOIN folders ON folders.path = f.folder
            WHERE f.name = ? AND (f.present OR NOT folders.present)"""
        return [Namesake(as_path(folder), as_path(path), song) for folder, path, song in self._file.rows(query, name)]

    def admit(self, folder: Path, files: Sequence[File], renamed: Mapping[bytes, Naming]) -> None:
        def store(database: Database) -> None:
            rows = [_row(database, folder, file) for file in files]
            database.table("files").insert_all(rows, replace=True)
            rename = "UPDATE files SET title = ?, artist = ?, key = ?, named = 1 WHERE path = ?"
            database.conn.executemany(rename, [(*naming, path) for path, naming in renamed.items()])
            paths = [*(file.stamp.path for file in files), *renamed]
            database.conn.executemany(SHOW_FILE, [(path,) for path in paths])

        self._file.change(store)

    def names_of(self, paths: Sequence[bytes]) -> dict[bytes, tuple[str, str]]:
        """The title and artist of those files that are named."""
        query = "SELECT path, title, artist FROM files WHERE path = ? AND named"

        def read(database: Database) -> dict[bytes, tuple[str, str]]:
            return {row[0]: row[1:] for path in paths for row in database.execute(query, [path])}

        return self._file.run(read)

    def last_scan(self, folder: Path) -> FolderScan | None:
        rows = self._file.rows("SELECT present, scanning FROM folders WHERE path = ?", os.fsencode(folder))
        return FolderScan(*map(bool, rows[0])) if rows else None

    def note_scan(self, folder: Path, scan: FolderScan, presence: Mapping[bytes, bool]) -> None:
        """`presence` has the known files that have gone or come back."""
        root = os.fsencode(folder)

        def store(database: Database) -> None:
            rows = [(present, path, root) for path, present in presence.items()]
            database.conn.executemany("UPDATE files SET present = ? WHERE path = ? AND folder = ?", rows)
            database.table("folders").insert({"path": root, **scan._asdict()}, replace=True)

        self._file.change(store)

    def complete_stamps(self, files: Sequence[FileStamp]) -> None:
        """Give rows from format 1 their time of change."""
        rows = [(file.changed, file.path) for file in files]
        self._file.change(
            lambda database: database.conn.executemany("UPDATE files SET changed = ? WHERE path = ?", rows)
        )

    def sightings_after(self, after: int, limit: int) -> tuple[int, list[Sighting]]:
        query = f"""SELECT rowid, name, size, modified / {NANOSECONDS}, song FROM files f
            WHERE rowid > ? AND error ISNULL AND NOT {IS_HUBS} ORDER BY rowid LIMIT ?"""
        rows = self._file.rows(query, after, limit)
        return rows[-1][0] if rows else after, [row[1:] for row in rows]

    def keep_sightings(self, sightings: Sequence[Sighting]) -> None:
        """Two songs that look alike from outside, as on two disks, leave a sighting that names neither."""
        upsert = """INSERT INTO sightings VALUES (?, ?, ?, ?)
            ON CONFLICT (name, size, modified) DO UPDATE SET song = '' WHERE song != excluded.song"""
        self._file.change(lambda database: database.conn.executemany(upsert, sightings))

    def has_sightings(self) -> bool:
        return bool(self._file.rows("SELECT 1 FROM sightings LIMIT 1"))

    def sighted_as(self, name: str, file: FileStamp) -> str:
        """The song that another box found in this very file. Empty if none did."""
        query = "SELECT song FROM sightings WHERE name = ? AND size = ? AND modified = ?"
        rows = self._file.rows(query, name, file.size, file.modified // NANOSECONDS)
        return rows[0][0] if rows else ""


def _row(database: Database, folder: Path, file: File) -> dict[str, object]:
    row = file._asdict() | file.stamp._asdict() | file.naming._asdict() | {"named": True}
    del row["stamp"], row["naming"]
    return row | {"folder": os.fsencode(folder), "altered": is_altered(database, file.song, file.stamp)}
