"""The SQLite file of records. Rows are only ever added, so the union of two files is their merge."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from banwu.box.decisions.fields import is_understood
from banwu.box.decisions.records import SETTING, SONG, Record, StoredRecord, encoded
from banwu.box.sqlite_damage import is_damage
from banwu.errors import FileError, too_new

if TYPE_CHECKING:
    from sqlite_utils import Database

FORMAT = 2
LOCK_WAIT = 10  # seconds to wait for another program that has the file open
PAGE_RECORDS, PAGE_BYTES = 2000, 200_000  # so that a page is quick to merge, and fits in one request to a hub
DAMAGE_WORDS = ("no such table", "no such column", "unsupported file format")
_COLUMNS = "kind, subject, field, value, clock, box, salt, own, serial, digest"


class Damaged(FileError):
    """The file no longer holds what was written to it."""


@contextmanager
def open_table(path: Path) -> Iterator["RecordTable"]:
    """One transaction on a file that exists. Not read-only: after a power cut, the first reader rolls back."""
    from sqlite_utils import Database

    try:
        address = f"{path.absolute().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, LOCK_WAIT, isolation_level=None, uri=True)) as connection:
            database = Database(connection, execute_plugins=False)
            database.execute("PRAGMA synchronous = EXTRA")
            with database.atomic():
                table = RecordTable(path, database)
                if table.format > FORMAT:
                    raise FileError(path, too_new(table.format))
                yield table
    except sqlite3.DatabaseError as error:
        if is_damage(error) or str(error).startswith(DAMAGE_WORDS):
            raise Damaged(path, f"is damaged: {error}") from error
        raise
    except UnicodeDecodeError as error:  # SQLite's complaint quotes the damage
        raise Damaged(path, "is damaged: its schema cannot be read") from error


class RecordTable:
    def __init__(self, path: Path, database: "Database") -> None:
        self.path, self.database = path, database

    @property
    def format(self) -> int:
        return self.database.execute("PRAGMA user_version").fetchone()[0]

    def add(self, records: Iterable[Record], own: bool = False) -> int:
        """Return how many were new. A `StoredRecord` from a backup still knows whether it was this box's own."""
        before = self.revision()
        self.database.conn.executemany(
            "INSERT OR IGNORE INTO records (kind, subject, field, value, clock, box, salt, own, digest, nonce)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, random())",
            (
                (
                    *msgspec.structs.astuple(record.bare()),
                    record.own if isinstance(record, StoredRecord) else own,
                    record.digest,
                )
                for record in records
            ),
        )
        return self.revision() - before

    def revision(self) -> int:
        """The last row's serial."""
        return self.database.execute("SELECT coalesce(max(serial), 0) FROM records").fetchone()[0]

    def receipt(self) -> str:
        """Names the last row. A file that holds that row holds every row before it too."""
        last = self.database.execute("SELECT serial, nonce FROM records ORDER BY serial DESC LIMIT 1").fetchone()
        return f"{last[0]} {last[1]}" if last else ""

    def honours(self, receipt: str) -> bool:
        """False where this file was begun anew, or put back from an older copy, since it gave the receipt."""
        serial, _, nonce = receipt.partition(" ")
        found = self.database.execute("SELECT 1 FROM records WHERE serial = ? AND nonce = ?", [serial, nonce])
        return not receipt or found.fetchone() is not None

    def page_after(self, serial: int) -> list[StoredRecord]:
        page: list[StoredRecord] = []
        size = 0
        for row in self._select("serial > ? ORDER BY serial LIMIT ?", serial, PAGE_RECORDS):
            size += len(msgspec.msgpack.encode(row))
            if page and size > PAGE_BYTES:
                break
            page.append(row)
        return page

    def rows(self) -> Iterator[StoredRecord]:
        return self._select("true ORDER BY serial")

    def row(self, serial: int) -> StoredRecord | None:
        return next(self._select("serial = ?", serial), None)

    def of_songs(self, ids: Sequence[str]) -> list[StoredRecord]:
        rows = self._select("kind = ? AND subject IN (SELECT value FROM json_each(?))", SONG, encoded(ids))
        return list(filter(is_understood, rows))

    def of_settings(self) -> list[StoredRecord]:
        return self.of_kind(SETTING)

    def of_kind(self, kind: str) -> list[StoredRecord]:
        return sorted(filter(is_understood, self._select("kind = ?", kind)), key=lambda row: row.serial)

    def newest(self, fields_left_out: Sequence[str], most: int) -> list[StoredRecord]:
        where = "NOT (kind = ? AND field IN (SELECT value FROM json_each(?))) ORDER BY serial DESC LIMIT ?"
        return list(self._select(where, SONG, encoded(fields_left_out), most))

    def songs_of(self, recording: str) -> list[str]:
        query = "SELECT subject FROM records INDEXED BY by_recording WHERE field = 'recording' AND value = ?"
        return [song for (song,) in self.database.execute(query, [encoded(recording)])]

    def songs(self, lacking: str | None = None) -> list[str]:
        """Every song that has a record; or only those that have none for the field `lacking`."""
        query = "SELECT subject FROM records WHERE kind = ? GROUP BY subject HAVING NOT max(field IS ?)"
        return [song for (song,) in self.database.execute(query, [SONG, lacking])]

    def note(self, name: str) -> str:
        """Notes are this box's bookkeeping, and are never merged."""
        found = self.database.execute("SELECT value FROM notes WHERE name = ?", [name]).fetchone()
        return found[0] if found else ""

    def keep_note(self, name: str, value: str) -> None:
        if self.note(name) != value:
            self.database.table("notes").insert({"name": name, "value": value}, replace=True)

    def extend(self, copy: "RecordTable") -> None:
        """Give an older copy of this file the rows that it lacks, with their serials and nonces."""
        rows = self.database.execute(f"SELECT {_COLUMNS}, nonce FROM records WHERE serial > ?", [copy.revision()])
        copy.database.conn.executemany(f"INSERT INTO records ({_COLUMNS}, nonce) VALUES (?,?,?,?,?,?,?,?,?,?,?)", rows)

    def check(self) -> None:
        """Read all of the file, and raise `Damaged` if any of it is wrong."""
        (verdict,) = self.database.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise Damaged(self.path, f"is damaged: {verdict.splitlines()[-1]}")
        if self.format == FORMAT:
            for _ in self.rows():
                pass

    def _select(self, where: str, *parameters: object) -> Iterator[StoredRecord]:
        for *columns, digest in self.database.execute(f"SELECT {_COLUMNS} FROM records WHERE {where}", parameters):
            row = StoredRecord(*columns)
            if row.digest != digest:
                raise Damaged(self.path, f"is damaged: record {row.serial} is not what was written")
            yield row
