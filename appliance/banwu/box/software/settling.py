"""Taking the stores over from a later release, after a return or a deliberate downgrade.

Only a store that the later release has changed past reading is replaced. Its decisions and devices are carried over,
which rests on one rule: later releases keep today's tables and columns of `labels.sqlite` and `devices.sqlite`
readable, if only as views. A power cut may come at any point, so all of this can be done again.
"""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import msgspec
from sqlite_utils import Database

from banwu.box.catalogue import database as catalogue
from banwu.box.catalogue import schema as catalogue_schema
from banwu.box.decisions import table as decisions
from banwu.box.decisions.live_settings import SHOWN
from banwu.box.decisions.migrations import migrate
from banwu.box.decisions.store import Store
from banwu.box.software.kept_stores import SETTINGS, copy_file, json_files, kept_folder
from banwu.box.state import device_file, json_file
from banwu.box.state.config import TEMPLATE
from banwu.box.state.settings_file import SettingsFile
from banwu.errors import BanwuError, FileError
from banwu.files import flush, make_folder, replacing
from banwu.library.signed import store as pack_store
from banwu.text import parse_toml

LATER = "later"  # the folder, among the kept stores, to which a later release's files are moved
PACK_RECORD = Path("packs/record.json")

log = logging.getLogger(__name__)


def settle(state: Path, settings: Path) -> None:
    """The box is stopped meanwhile."""
    kept = kept_folder(state)
    make_folder(kept / LATER)
    _settle_decisions(Store(state), kept)
    _settle_settings(state, settings, kept)
    _settle_devices(state / device_file.FILE_NAME, kept)
    _settle_catalogue(state / catalogue.FILE_NAME, kept)
    for name in list(json_files(state)):
        _settle_json(state, name, kept)


def _settle_decisions(store: Store, kept: Path) -> None:
    copy = kept / store.path.name
    for backup in store.backups.newest_first():
        if _is_foreign(backup, decisions.FORMAT, copy):
            _set_aside(backup, kept)
            backup.unlink()

    def merge_all(table: decisions.RecordTable) -> None:
        for source in (copy, *sorted((kept / LATER).glob("labels*.sqlite"))):
            _merge_records(source, table)

    if _is_foreign(store.path, decisions.FORMAT, copy):
        _set_aside(store.path, kept)
        with replacing(store.path) as scratch, decisions.open_table(scratch) as table:
            migrate(table, store.state)
            merge_all(table)
    if store.exists() or copy.exists():
        store.write(merge_all)


def _merge_records(source: Path, table: decisions.RecordTable) -> None:
    """As far as they can be read, whatever format the file says that it has."""
    if source.exists():
        try:
            with closing(sqlite3.connect(source)) as connection:
                table.add(decisions.RecordTable(source, Database(connection, execute_plugins=False)).rows())
        except (sqlite3.DatabaseError, decisions.Damaged) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise
            log.warning("Not all records of %s can be read: %s", source, error)


def _settle_settings(state: Path, path: Path, kept: Path) -> None:
    """The file as this release left it, with each of the later file's values that this release accepts."""
    with suppress(FileError):
        SettingsFile(state, path)
        return
    later: dict[str, Any] = {}
    with suppress(OSError, ValueError, BanwuError):
        copy_file(path, kept / LATER / SETTINGS)
        later = parse_toml(path.read_text("utf-8-sig"))
    with replacing(path) as scratch:
        scratch.chmod(0o600)
        scratch.write_bytes((kept / SETTINGS).read_bytes() if (kept / SETTINGS).exists() else TEMPLATE.encode())
        file = SettingsFile(state, scratch)
        for change in [*_single_changes(later)] * 2:  # one value may be refused until another is there
            with suppress(FileError):
                text = file.edited(change)
                if text:
                    scratch.write_text(text, "utf-8", newline="")
        # Or each value that the file has lost would count as a person's edit, and undo a decision.
        Store(state).write(lambda table: table.keep_note(SHOWN, ""))


def _single_changes(written: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for name, value in written.items():
        if isinstance(value, dict):
            yield from ({name: {key: inner}} for key, inner in value.items())
        else:
            yield {name: value}


def _settle_devices(path: Path, kept: Path) -> None:
    """The later file comes first, since it knows who has been revoked since."""
    copy = kept / path.name
    if not _is_foreign(path, device_file.FORMAT, copy):
        return
    later = _set_aside(path, kept)
    with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as connection:
        scratch.chmod(0o600)
        database = Database(connection, execute_plugins=False)
        device_file.migrations.apply(database)
        for source in filter(Path.exists, (later, copy)):
            try:
                _copy_rows(source, database)
                break
            except sqlite3.DatabaseError as error:
                log.warning("The devices in %s cannot be read: %s", source, error)


def _copy_rows(source: Path, target: Database) -> None:
    """Of all the target's tables, or of none."""
    with closing(sqlite3.connect(source)) as connection, target.atomic():
        for table in target.tables:
            if not table.name.startswith(("_", "sqlite_")):
                columns = ", ".join(f"[{name}]" for name in table.columns_dict)
                places = ", ".join("?" for _ in table.columns)
                rows = connection.execute(f"SELECT {columns} FROM [{table.name}]")
                target.conn.executemany(f"INSERT OR REPLACE INTO [{table.name}] ({columns}) VALUES ({places})", rows)


def _settle_catalogue(path: Path, kept: Path) -> None:
    """Without a copy, the box hears its songs again."""
    copy = kept / path.name
    is_lost = copy.exists() and (not path.exists() or _is_earlier(path, copy))  # to a downgrade that has failed
    if not is_lost and not _is_foreign(path, catalogue_schema.FORMAT, copy):
        return
    Path(f"{path}-journal").unlink(missing_ok=True)
    if copy.exists():
        copy.replace(path)
    else:
        path.unlink()
    flush(path.parent)


def _settle_json(state: Path, name: Path, kept: Path) -> None:
    readable_format = pack_store.FORMAT if name == PACK_RECORD else json_file.FORMAT
    try:
        is_later = msgspec.json.decode((state / name).read_bytes())["format"] > readable_format
    except (ValueError, LookupError, TypeError):  # its own reader deals with damage
        return
    if is_later:
        copy_file(state / name, kept / LATER / name)
        if (kept / name).exists():
            copy_file(kept / name, state / name)
        else:
            (state / name).unlink()


def _is_foreign(path: Path, own_format: int, copy: Path) -> bool:
    """Whether its format is later, or its tables have changed with no new format to say so."""
    if not path.exists():
        return False
    try:
        format, tables = _layout(path)
    except sqlite3.DatabaseError:
        return copy.exists()
    return format > own_format or (format == own_format and copy.exists() and _layout(copy) != (format, tables))


def _is_earlier(path: Path, copy: Path) -> bool:
    with suppress(sqlite3.DatabaseError):
        return _layout(path)[0] < _layout(copy)[0]
    return False


def _layout(path: Path) -> tuple[int, set[str]]:
    """Opening the file also undoes a transaction that a power cut has left unfinished."""
    with closing(sqlite3.connect(path)) as connection:
        (format,) = connection.execute("PRAGMA user_version").fetchone()
        return format, {sql for (sql,) in connection.execute("SELECT sql FROM sqlite_master")}


def _set_aside(path: Path, kept: Path) -> Path:
    """It keeps its own name too, until something replaces it there."""
    aside = kept / LATER / path.name
    aside.unlink(missing_ok=True)
    os.link(path, aside)
    flush(aside.parent)
    return aside
