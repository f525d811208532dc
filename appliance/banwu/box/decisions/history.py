"""Every value that a label, take or setting has had, for people to look through and bring back."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct

from banwu.box.decisions.fields import FACT_TYPES, flattened, unflattened
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.decisions.records import SETTING, SONG, StoredRecord, latest_by_field
from banwu.box.decisions.settings import rows_in_force
from banwu.box.decisions.songs import Change, Decided, decide, rows_of
from banwu.box.decisions.store import Store
from banwu.box.decisions.table import RecordTable
from banwu.errors import BanwuError
from banwu.messages import Message


class Version(Struct, frozen=True):
    number: int  # by which it can be brought back on this box
    kind: str
    subject: str  # a song's id, or a setting's name
    name: str  # of the song's file
    field: str
    value: Any  # null where it was taken back
    box: str
    in_force: bool


def versions(store: Store, in_room: bool, most: int, song: Decided | None = None) -> list[Version]:
    """The newest first: of one song, or else of everything."""

    def work(table: RecordTable) -> list[Version]:
        if song is None:
            return _versions(table, table.newest(list(FACT_TYPES), most), in_room)
        rows = [row for row in rows_of(table, song.id, song.aliases) if row.field not in FACT_TYPES]
        return _versions(table, sorted(rows, key=lambda row: (row.clock, row.serial), reverse=True)[:most], in_room)

    return store.read(work, [])


def bring_back(number: int, settings: LiveSettings) -> None:
    """Decide an earlier value again. What it replaces stays in the history too."""
    row = settings.store.read(lambda table: table.row(number), None)
    if row and row.kind == SONG and row.field not in FACT_TYPES:
        decide(settings.store, Change(row.subject, {row.field: row.content}))
    elif row and row.kind == SETTING:
        settings.refresh()
        wanted = unflattened(flattened(msgspec.to_builtins(settings.in_force)) | {row.key: row.content})
        settings.change({row.subject: wanted.get(row.subject)})
    else:
        raise BanwuError(Message("history_unknown", number=number))


def _versions(table: RecordTable, rows: Iterable[StoredRecord], in_room: bool) -> list[Version]:
    settings = rows_in_force(table.of_settings(), in_room)
    versions = []
    for row in rows:
        if row.kind == SONG:
            latest = latest_by_field(rows_of(table, row.subject))
            name = latest["name"].content if "name" in latest else ""
            in_force = latest.get(row.field) == row
        elif row.kind == SETTING:
            name, in_force = "", settings.get(row.key) == row
        else:
            continue
        versions.append(Version(row.serial, row.kind, row.subject, name, row.field, row.content, row.box, in_force))
    return versions
