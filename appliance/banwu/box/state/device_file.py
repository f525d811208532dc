"""The SQLite file that lists the devices which may call the box. It holds hashes of their secrets, never a secret."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database, Migrations

from banwu.errors import FileError, NotStored, too_new
from banwu.files import locked, replacing

FILE_NAME = "devices.sqlite"
FORMAT = 1
LOCK_WAIT = 5  # seconds; every transaction here is over in milliseconds

migrations = Migrations("devices")


@migrations()
def first_tables(database: Database) -> None:
    columns = {"id": str, "name": str, "role": str, "digest": str, "created": int, "parent": str, "address": str}
    database.table("devices").create(columns, pk="id")
    database.table("uses").create({"digest": str, "time": int}, pk="digest")
    database.table("retired_tokens").create({"digest": str}, pk="digest")
    database.execute("PRAGMA user_version = 1")


class DevicesUnreadable(FileError):
    """Nobody can tell which credentials hold, so none does."""


class DeviceFile:
    """Each use opens the file anew, so the box and the command line share it.

    It keeps SQLite's rollback journal, since a write-ahead log needs free disk even to be read.
    """

    def __init__(self, state: Path) -> None:
        self.path = state / FILE_NAME

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """A file that exists, checked from end to end, in one transaction."""
        try:
            with self._opened(self.path) as database, database.atomic():
                self._refuse_other_formats(database)
                (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
                if verdict != "ok":
                    raise DevicesUnreadable(self.path, f"is damaged: {verdict}")
                yield database
        except (sqlite3.Error, ValueError) as error:  # a ValueError is a row or a text that makes no sense
            raise DevicesUnreadable(self.path, f"cannot be read: {error}") from error

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """One transaction, which is on the disk when the block ends."""
        try:
            self._create_if_absent()
            with self._opened(self.path) as database:
                self._refuse_other_formats(database)
                migrations.apply(database)
                # A commit is the deletion of the journal. Unless that is flushed too, a power cut can undo it.
                database.execute("PRAGMA synchronous = EXTRA")
                database.execute("BEGIN IMMEDIATE")
                yield database
                database.commit()
        except (sqlite3.Error, OSError) as error:
            raise NotStored(self.path, f"cannot be written, so nothing has changed: {error}") from error

    def _create_if_absent(self) -> None:
        """The file appears with its tables in it, so one that has none is known to be damaged."""
        if self.path.exists():
            return
        with locked(self.path.parent):
            if self.path.exists():
                return
            try:
                with replacing(self.path) as scratch, self._opened(scratch) as database:
                    scratch.chmod(0o600)
                    migrations.apply(database)
            except FileError as error:
                raise NotStored(self.path, error.cause) from error

    def _refuse_other_formats(self, database: Database) -> None:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise DevicesUnreadable(self.path, too_new(version))
        if version < 1:
            raise DevicesUnreadable(self.path, "is damaged: it is empty")

    @staticmethod
    @contextmanager
    def _opened(path: Path) -> Iterator[Database]:
        address = f"{path.absolute().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, LOCK_WAIT, isolation_level=None, uri=True)) as connection:
            yield Database(connection, execute_plugins=False)
