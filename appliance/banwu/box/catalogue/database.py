"""The catalogue's SQLite file. All of it can be computed again, so a damaged one is set aside and begun anew."""

import fcntl
import logging
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from sqlite_utils import Database

from banwu.box.catalogue.schema import FORMAT, migrations
from banwu.box.sqlite_damage import is_damage
from banwu.errors import FileError, too_new
from banwu.files import Stamp, stamp_of

T = TypeVar("T")
FILE_NAME = "catalogue.sqlite"
LOCK_WAIT = 30  # seconds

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
        self._lock_file = state / "catalogue.lock"

    def run(self, work: Callable[[Database], T]) -> T:
        """Do `work`, and do it again on a new file if this one proves to be damaged."""
        try:
            inode = self._inode()
            try:
                return self._run(work)
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
            self._set_aside(inode)
            return self._run(work)
        except (sqlite3.Error, OSError) as error:
            raise CatalogueError(self.path, f"cannot be used: {getattr(error, 'strerror', error)}") from error

    def rows(self, query: str, *parameters: object) -> list[Any]:
        return self.run(lambda database: database.execute(query, parameters).fetchall())

    def change(self, work: Callable[[Database], T]) -> T:
        """Do `work` in one transaction: all of it, or none."""

        def in_transaction(database: Database) -> T:
            database.execute("BEGIN IMMEDIATE")  # one that began by reading could not wait its turn to write
            return work(database)

        return self.run(in_transaction)

    def refuse_newer(self) -> None:
        """A newer release's catalogue stops the box from starting. No other trouble with it does."""
        with suppress(CatalogueError):
            self.run(lambda _: None)

    def stamp(self) -> Stamp | None:
        return stamp_of(self.path)

    def _run(self, work: Callable[[Database], T]) -> T:
        with self._locked(fcntl.LOCK_SH), closing(sqlite3.connect(self.path, LOCK_WAIT)) as connection, connection:
            database = Database(connection, execute_plugins=False)
            self._migrate(database)
            return work(database)

    def _migrate(self, database: Database) -> None:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise FileError(self.path, too_new(version))
        if version < FORMAT:
            database.execute("BEGIN IMMEDIATE")  # a second process waits here, and then finds nothing left to apply
            migrations.apply(database)
            database.execute(f"PRAGMA user_version = {FORMAT}")
            database.commit()

    def _inode(self) -> int:
        stamp = self.stamp()
        return stamp.inode if stamp else 0

    def _set_aside(self, inode: int) -> None:
        with self._locked(fcntl.LOCK_EX):
            if self._inode() == inode:  # or another process has already done it
                log.warning("%s is damaged: it is set aside and will be rebuilt", self.path)
                Path(f"{self.path}-journal").unlink(missing_ok=True)
                self.path.replace(self.aside)

    @contextmanager
    def _locked(self, kind: int) -> Iterator[None]:
        """The file is moved only while nobody has it open.

        SQLite finds a journal by name, so a connection to the old file would take the new one's journal for its own.
        """
        descriptor = os.open(self._lock_file, os.O_RDONLY | os.O_CREAT, 0o644)
        try:
            fcntl.flock(descriptor, kind)
            yield
        finally:
            os.close(descriptor)
