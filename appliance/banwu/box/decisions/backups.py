"""Copies of the store. The newest gets every record as it is written; the others stay as they were."""

import logging
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from banwu.box.decisions.table import Damaged, RecordTable, open_table
from banwu.files import make_folder, replacing

FOLDER = "backups"
KEPT = 4  # files; the box starts a new one each day on which something was decided

log = logging.getLogger(__name__)


class Backups:
    def __init__(self, state: Path) -> None:
        self.folder = state / FOLDER

    def newest_first(self) -> list[Path]:
        numbered = [path for path in self.folder.glob("labels-*.sqlite") if re.fullmatch(r"labels-\d+", path.stem)]
        return sorted(numbered, key=_number, reverse=True)

    def receipts(self, most: int) -> list[str | None]:
        """Of the newest backups; None for one that cannot be read."""
        return [_receipt(path) for path in self.newest_first()[:most]]

    def bring_up_to_date(self, store: Path) -> None:
        for newest in self.newest_first()[:1]:
            try:
                with open_table(store) as table, open_table(newest) as copy:
                    if table.honours(copy.receipt()):
                        table.extend(copy)
                        return
            except Damaged as damage:
                log.warning("%s", damage)
        self.start_another(store)

    def start_another(self, store: Path) -> None:
        older = self.newest_first()
        make_folder(self.folder)
        path = self.folder / f"labels-{_number(older[0]) + 1 if older else 1}.sqlite"
        with replacing(path) as scratch:
            copy_database(store, scratch)
        for surplus in older[KEPT - 1 :]:
            surplus.unlink()

    def recover_into(self, table: RecordTable) -> int:
        """Merge all that the backups hold, and return how many records the table lacked."""
        return sum(salvage(path, table) for path in self.newest_first())


def copy_database(source: Path, target: Path) -> None:
    with open_table(source) as table, closing(sqlite3.connect(target)) as copy:
        table.database.conn.backup(copy)


def salvage(source: Path, table: RecordTable) -> int:
    """Merge a file's records as far as they can be read."""
    before = table.revision()
    try:
        with open_table(source) as theirs:
            table.add(theirs.rows())
    except Damaged as damage:
        log.warning("%s", damage)
    return table.revision() - before


def _number(path: Path) -> int:
    return int(path.stem.removeprefix("labels-"))


def _receipt(path: Path) -> str | None:
    try:
        with open_table(path) as table:
            return table.receipt()
    except (Damaged, sqlite3.Error):
        return None
