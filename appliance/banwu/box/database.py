"""The catalogue's SQLite file. All of it can be computed again, so a damaged one is set aside and begun anew."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from sqlite_utils import Database

from banwu.errors import FileError, too_new
from banwu.files import Stamp, locked, stamp_of

T = TypeVar("T")
FILE_NAME = "catalogue.sqlite"
FORMAT = 1
LOCK_WAIT = 30  # seconds
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS folders (path BLOB PRIMARY KEY, present INTEGER NOT NULL, scanning INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS files (
    folder BLOB NOT NULL, path BLOB NOT NULL, size INTEGER NOT NULL, modified INTEGER NOT NULL, song TEXT NOT NULL,
    name TEXT NOT NULL, title TEXT NOT NULL, artist TEXT NOT NULL, key TEXT NOT NULL,
    error TEXT, present INTEGER NOT NULL DEFAULT 1, PRIMARY KEY (path, folder));
CREATE INDEX IF NOT EXISTS files_by_song ON files (song, present, folder, error);
CREATE INDEX IF NOT EXISTS files_by_name ON files (name);
CREATE TABLE IF NOT EXISTS hearings (
    serial INTEGER PRIMARY KEY AUTOINCREMENT, song TEXT NOT NULL UNIQUE, version TEXT NOT NULL, error TEXT,
    title TEXT, artist TEXT, key TEXT, data BLOB);
CREATE INDEX IF NOT EXISTS outcomes ON hearings (song, version, error);
CREATE TABLE IF NOT EXISTS numbers (
    number TEXT PRIMARY KEY, name TEXT NOT NULL, title TEXT, artist TEXT, key TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS numbers_by_name ON numbers (name);
CREATE TABLE IF NOT EXISTS sightings (
    name TEXT, size INTEGER, modified INTEGER, song TEXT NOT NULL, PRIMARY KEY (name, size, modified)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT OR IGNORE INTO notes VALUES ('birth', hex(randomblob(8)));
PRAGMA user_version = {FORMAT};
COMMIT;
"""

log = logging.getLogger(__name__)


class CatalogueError(FileError):
    """The catalogue is out of reach, as on a full disk. No song is to blame."""


class CatalogueFile:
    """Each call opens the file anew, so threads and processes share it, and none holds on to one that was set aside.

    It keeps SQLite's rollback journal: a write-ahead log needs free disk even to be read.
    """

    def __init__(self, state: Path) -> None:
        self.path = state / FILE_NAME
        self.aside = state / f"{FILE_NAME}.damaged"

    def run(self, work: Callable[[Database], T]) -> T:
        """Do `work` in one transaction."""
        try:
            inode = self._inode()
            try:
                return self._run(work)
            except sqlite3.DatabaseError as error:
                garbled = str(error).startswith("Could not decode")  # text that SQLite itself sees nothing wrong with
                if getattr(error, "sqlite_errorcode", 0) & 0xFF not in DAMAGE and not garbled:
                    raise
                self._set_aside(inode)
                return self._run(work)
        except (sqlite3.Error, OSError) as error:
            raise CatalogueError(self.path, f"cannot be used: {getattr(error, 'strerror', error)}") from error

    def refuse_newer(self) -> None:
        """A newer release's catalogue stops the box from starting. No other trouble with it does."""
        with suppress(CatalogueError):
            self.run(lambda _: None)

    def stamp(self) -> Stamp | None:
        return stamp_of(self.path)

    def _run(self, work: Callable[[Database], T]) -> T:
        with closing(sqlite3.connect(self.path, LOCK_WAIT, isolation_level="IMMEDIATE")) as connection, connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise FileError(self.path, too_new(version))
            if not version:
                connection.executescript(SCHEMA)
            return work(Database(connection, execute_plugins=False))

    def _inode(self) -> int:
        return stamp.inode if (stamp := self.stamp()) else 0

    def _set_aside(self, inode: int) -> None:
        with locked(self.path.parent):
            if self._inode() == inode:  # or another process has already done it
                log.warning("%s is damaged: it is set aside and will be rebuilt", self.path)
                Path(f"{self.path}-journal").unlink(missing_ok=True)
                self.path.replace(self.aside)
