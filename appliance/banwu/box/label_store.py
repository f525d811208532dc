"""People's labels, by song id. They have a file of their own, apart from all that can be computed again."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from banwu.box.state import default_state_dir
from banwu.errors import BanwuError, FileError, too_new
from banwu.music.labels import Labels

FILE_NAME = "labels.sqlite"
FORMAT_VERSION = 1
LOCK_WAIT = 10  # seconds to wait for another writer


@dataclass(frozen=True)
class Labelled:
    id: str
    name: str  # where the song was when it was last labelled; only for people to read
    labels: Labels


class LabelStore:
    """Each call opens the file anew, so threads and processes may share a store. Reading creates nothing."""

    def __init__(self, state: Path | None = None) -> None:
        self.path = (state or default_state_dir()) / FILE_NAME

    def get(self, id: str) -> Labels:
        """`Labels()` for a song that has none."""
        rows = self._read("SELECT labels FROM labels WHERE id = ?", id)
        return self._decode(rows[0][0]) if rows else Labels()

    def all(self) -> list[Labelled]:
        rows = self._read("SELECT id, name, labels FROM labels WHERE labels != '{}' ORDER BY name, id")
        return [Labelled(id, name, self._decode(labels)) for id, name, labels in rows]

    def revision(self) -> int:
        """A number that grows with each change, whichever process made it."""
        rows = self._read("SELECT max(revision) FROM labels")
        return (rows[0][0] or 0) if rows else 0

    def update(self, id: str, changes: Mapping[str, Any], name: str = "") -> Labels:
        """Set some fields of a song's labels, or clear them with None, and return them all."""
        return self.update_many([(id, changes, name)])[0]

    def update_many(self, updates: list[tuple[str, Mapping[str, Any], str]]) -> list[Labels]:
        """Several `update`s, stored all together or not at all."""
        with self._open("rwc") as database, database:
            database.execute("BEGIN IMMEDIATE")
            if not self._version(database):
                database.execute(
                    "CREATE TABLE labels"
                    " (id TEXT PRIMARY KEY, name TEXT NOT NULL, labels TEXT NOT NULL, revision INTEGER NOT NULL)"
                )
                database.execute("CREATE INDEX by_revision ON labels (revision)")
                database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            return [self._update(database, *update) for update in updates]

    def _update(self, database: sqlite3.Connection, id: str, changes: Mapping[str, Any], name: str) -> Labels:
        row = database.execute("SELECT name, labels FROM labels WHERE id = ?", (id,)).fetchone()
        old_name, old = (row[0], self._decode(row[1])) if row else ("", Labels())
        try:
            labels = msgspec.convert(msgspec.to_builtins({**msgspec.structs.asdict(old), **changes}), Labels)
        except msgspec.ValidationError as error:
            raise BanwuError(f"these labels cannot be stored: {error}") from error
        database.execute(
            "REPLACE INTO labels SELECT ?, ?, ?, coalesce(max(revision), 0) + 1 FROM labels",
            (
                id,
                name.encode(errors="surrogateescape").decode(errors="replace") or old_name,
                msgspec.json.encode(labels).decode(),
            ),
        )
        return labels

    def _read(self, query: str, *parameters: object) -> list[Any]:
        with self._errors():
            if not self.path.exists():
                return []
        # Not "ro": after a power cut, the first reader has to roll back a half-made change.
        with self._open("rw") as database:
            return database.execute(query, parameters).fetchall() if self._version(database) else []

    @contextmanager
    def _open(self, mode: str) -> Iterator[sqlite3.Connection]:
        with self._errors():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            address = f"{self.path.absolute().as_uri()}?mode={mode}"
            with closing(sqlite3.connect(address, LOCK_WAIT, isolation_level=None, uri=True)) as database:
                database.execute("PRAGMA synchronous = EXTRA")
                yield database

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, msgspec.DecodeError) as error:
            raise FileError(self.path, f"labels are out of reach: {getattr(error, 'strerror', error)}") from error

    def _version(self, database: sqlite3.Connection) -> int:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise FileError(self.path, too_new(version))
        return version

    def _decode(self, labels: str) -> Labels:
        with self._errors():
            return msgspec.json.decode(labels, type=Labels)
