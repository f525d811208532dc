"""The store of records in a state folder. Before each use it is created, upgraded or restored, as need be."""

import logging
import shutil
import socket
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TypeVar

from banwu.box.decisions import format1
from banwu.box.decisions.backups import Backups, copy_database, salvage
from banwu.box.decisions.fields import check_forms
from banwu.box.decisions.records import Record, StoredRecord
from banwu.box.decisions.table import FORMAT, Damaged, RecordTable, open_table
from banwu.box.state.folder import default_state_dir, make_state_dir
from banwu.errors import FileError, NotStored, unreadable
from banwu.files import Stamp, locked, make_folder, replacing, stamp_of

T = TypeVar("T")
FILE_NAME = "labels.sqlite"
RESTORED = "restored"  # the note that says when the store was last restored, and why

log = logging.getLogger(__name__)


class Store:
    """Threads and processes share it: each call has the file to itself for one short transaction."""

    def __init__(self, state: Path | None = None, box: str = "") -> None:
        self.state = state or default_state_dir()
        self.path = self.state / FILE_NAME
        self.box = box or socket.gethostname()  # the name that its new records carry
        self.backups = Backups(self.state)
        self._prepared: Stamp | None = None  # the file as this object last left it

    def exists(self) -> bool:
        """Whether anything was ever decided here."""
        return bool(stamp_of(self.path) or stamp_of(self.state / format1.TAKES) or self.backups.newest_first())

    def read(self, work: Callable[[RecordTable], T], otherwise: T) -> T:
        """`otherwise` is the answer where nothing was ever decided: reading creates no store."""
        with self._errors_as(FileError, "cannot be read"):
            return self._run(work) if self.exists() else otherwise

    def write(self, work: Callable[[RecordTable], T]) -> T:
        """When this returns, all that `work` added is on the disk. When it raises, none of it is."""
        with self._errors_as(NotStored, "the change was not stored"):
            make_state_dir(self.state)
            return self._run(work)

    def merge(self, records: Iterable[Record]) -> int:
        """Return how many of another box's records were new to this one."""
        records = list(records)
        check_forms(records)
        return self.write(lambda table: table.add(records)) if records else 0

    def page_after(self, serial: int) -> list[StoredRecord]:
        return self.read(lambda table: table.page_after(serial), [])

    def pages(self) -> Iterator[list[StoredRecord]]:
        serial = 0
        while page := self.page_after(serial):
            yield page
            serial = page[-1].serial

    def receipt(self) -> str:
        """Changes with each new record, whichever process stored it."""
        return self.read(RecordTable.receipt, "")

    def check_and_back_up(self) -> None:
        """Look for damage in all of the store. If something was decided since the last time, start a new backup."""
        self.read(RecordTable.check, None)
        if not self.receipt():
            return
        with self._errors_as(FileError, "cannot be backed up"), locked(self.state):
            self.backups.bring_up_to_date(self.path)
            if len(set(receipts := self.backups.receipts(2))) == len(receipts):
                self.backups.start_another(self.path)

    def last_restored(self) -> tuple[float, str] | None:
        """When, and why and with what result."""
        when, _, account = self.read(lambda table: table.note(RESTORED), "").partition(" ")
        return (float(when), account) if account else None

    def fault(self) -> str | None:
        """What is wrong with the file, found without mending it."""
        stamp = stamp_of(self.path)
        if not stamp:
            return "is missing" if self.backups.newest_first() else None
        if not stamp.size:
            return "is empty"
        try:
            with self._errors_as(FileError, "cannot be read"), locked(self.state), open_table(self.path) as table:
                table.check()
        except FileError as error:
            return error.cause
        return None

    def _run(self, work: Callable[[RecordTable], T]) -> T:
        with locked(self.state):
            try:
                return self._prepare_and_run(work)
            except Damaged as damage:
                if damage.path != self.path:
                    raise
                self._rebuild(damage.cause.replace("is damaged", "was damaged", 1))
                return self._prepare_and_run(work)

    def _prepare_and_run(self, work: Callable[[RecordTable], T]) -> T:
        changed_by_others = not self._prepared or stamp_of(self.path) != self._prepared
        if changed_by_others:
            self._prepare()
        with open_table(self.path) as table:
            before = table.revision()
            result = work(table)
            grown = table.revision() > before
        if grown:
            self._back_up()
        self._prepared = stamp_of(self.path)
        return result

    def _prepare(self) -> None:
        stamp = stamp_of(self.path)
        if not stamp:
            self._rebuild("was missing" if self.backups.newest_first() else None)
        elif not stamp.size:
            self._rebuild("was empty")
        with open_table(self.path) as table:
            format = table.format
        if format < FORMAT:
            self._upgrade(format)
        if (self.state / format1.TAKES).exists():
            self._adopt_takes()
        with open_table(self.path) as table:
            backed_up = self.backups.receipts(1)
            if backed_up and backed_up[0] and not table.honours(backed_up[0]):  # an older copy was put in its place
                self.backups.recover_into(table)
            backup_is_behind = table.receipt() not in ("", *backed_up)
        if backup_is_behind:
            self._back_up()

    def _upgrade(self, format: int) -> None:
        from banwu.box.decisions.migrations import migrate

        make_folder(self.backups.folder)
        with replacing(self.backups.folder / f"format-{format}-{FILE_NAME}") as scratch:
            copy_database(self.path, scratch)
        with open_table(self.path) as table:
            migrate(table, self.state)

    def _adopt_takes(self) -> None:
        with open_table(self.path) as table:
            table.add(format1.take_records(self.state))
        if (takes := self.state / format1.TAKES).exists():
            make_folder(self.backups.folder)
            takes.replace(self.backups.folder / f"format-1-{format1.TAKES}")

    def _rebuild(self, why: str | None) -> None:
        """Make a new store from the backups and from what can still be read of the old one, which is set aside."""
        from banwu.box.decisions.migrations import migrate

        with replacing(self.path) as scratch:
            with open_table(scratch) as table:
                migrate(table, self.state)
                restored = self.backups.recover_into(table)
                if self.path.exists() and self.path.stat().st_size:
                    restored += salvage(self.path, table)
                if why:
                    account = f"{why}; {restored} records were restored"
                    log.warning("%s %s", self.path, account)
                    table.keep_note(RESTORED, f"{time.time()} {account}")
            self._set_aside()

    def _set_aside(self) -> None:
        """An earlier damaged file is kept too: it may be the only copy of something."""
        Path(f"{self.path}-journal").unlink(missing_ok=True)
        if (stamp := stamp_of(self.path)) and stamp.size:
            names = (f"{FILE_NAME}{f'.{number}' if number > 1 else ''}.damaged" for number in count(1))
            self.path.replace(next(path for name in names if not (path := self.state / name).exists()))

    def _back_up(self) -> None:
        """The records are in the store already, so a failure here fails nobody's change."""
        try:
            self.backups.bring_up_to_date(self.path)
        except (FileError, OSError, sqlite3.Error) as error:
            log.warning("%s cannot be backed up: %s", self.path, error)

    @contextmanager
    def _errors_as(self, kind: type[FileError], what: str) -> Iterator[None]:
        try:
            yield
        except FileError as error:
            if kind is FileError:
                raise
            raise kind(error.path, f"{what}: it {error.cause}") from error
        except (OSError, sqlite3.Error) as error:
            raise kind(self.path, f"{what}: {getattr(error, 'strerror', None) or error}") from error


def merge_file(source: Path, store: Store) -> int:
    """Merge a backup or another box's store, of any format. The file itself stays as it is."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Store(Path(folder))
        try:
            shutil.copy2(source, copy.path)
            copy.path.chmod(0o600)
            with open_table(copy.path) as table:
                table.check()
                if not table.format:
                    raise Damaged(source, "is no backup of labels")
        except FileError as error:
            raise FileError(source, error.cause) from error
        except OSError as error:
            raise unreadable(source, error) from error
        return sum(store.merge(page) for page in copy.pages())
