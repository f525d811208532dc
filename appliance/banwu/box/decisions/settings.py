"""The settings that the records amount to."""

from collections.abc import Mapping
from typing import Any

from banwu.box.decisions.fields import DEFAULT_SETTINGS
from banwu.box.decisions.records import SETTING, Key, StoredRecord, clock_after, new_record
from banwu.box.decisions.table import RecordTable


def rows_in_force(rows: list[StoredRecord], in_room: bool) -> dict[Key, StoredRecord]:
    """`rows` are in the order of their serials.

    The venue's latest record of each setting is in force. In a room of a hub, the box's own records are not the
    venue's: each stands, whatever the clocks say, until the venue changes the same thing.
    """
    venue: dict[Key, StoredRecord] = {}
    in_force: dict[Key, StoredRecord] = {}
    for row in rows:
        replaced = venue.get(row.key)
        if in_room and row.own:
            in_force[row.key] = row
        elif not replaced or row.version > replaced.version:
            venue[row.key] = row
            if not replaced or row.value != replaced.value:
                in_force[row.key] = row
    return in_force


def values_in_force(rows: list[StoredRecord], in_room: bool) -> dict[Key, Any]:
    values = DEFAULT_SETTINGS | {key: row.content for key, row in rows_in_force(rows, in_room).items()}
    styles = [key for key in DEFAULT_SETTINGS if key[0] == "styles"]
    if all(values[key] is False for key in styles):  # two people have each switched off what the other left on
        switched_off = {row.key: row.version for row in rows if row.key in styles}
        values[min(styles, key=switched_off.__getitem__)] = True
    return values


def differences(old: Mapping[Key, Any], new: Mapping[Key, Any]) -> dict[Key, Any]:
    """An entry that has left a list is taken back, with None."""
    return {key: new.get(key) for key in {**new, **old} if new.get(key) != old.get(key)}


def record_settings(table: RecordTable, changes: Mapping[Key, Any], box: str) -> None:
    if changes:
        clock = clock_after(row for row in table.of_settings() if row.key in changes)
        table.add((new_record(SETTING, key, value, clock, box) for key, value in changes.items()), own=True)
