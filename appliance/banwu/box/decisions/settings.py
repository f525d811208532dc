"""The settings that the records amount to."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from banwu.box.decisions.fields import DEFAULT_SETTINGS, ROOMS_OWN
from banwu.box.decisions.records import SETTING, TAKEN_BACK, Key, StoredRecord, clock_after, new_record
from banwu.box.decisions.table import RecordTable


class Standing(NamedTuple):
    in_force: dict[Key, StoredRecord]
    rooms_own: dict[Key, Any]  # the settings in which a room does not follow the venue, each with the venue's value


def standing(rows: list[StoredRecord], in_room: bool) -> Standing:
    """`rows` are in the order of their serials.

    The venue's latest record of each setting is in force. In a room of a hub, the box's own records are not the
    venue's. One that departs from the venue's value stands, whatever the venue decides later and whatever the clocks
    say. One that returns to the venue's value lets the room follow the venue again.
    """
    venue: dict[Key, StoredRecord] = {}
    in_force: dict[Key, StoredRecord] = {}
    departed: set[Key] = set()
    for row in rows:
        key, replaced = row.key, venue.get(row.key)
        if in_room and row.own:
            in_force[key] = row
            if _value(key, row) == _value(key, replaced):
                departed.discard(key)
            else:
                departed.add(key)
        elif not replaced or row.version > replaced.version:
            venue[key] = row
            changes_value = key not in in_force or row.value != in_force[key].value
            if changes_value and key not in departed:
                in_force[key] = row
    return Standing(in_force, {key: _value(key, venue.get(key)) for key in departed if key[0] not in ROOMS_OWN})


def _value(key: Key, row: StoredRecord | None) -> Any:
    return row.content if row and row.value != TAKEN_BACK else DEFAULT_SETTINGS.get(key)


def rows_in_force(rows: list[StoredRecord], in_room: bool) -> dict[Key, StoredRecord]:
    return standing(rows, in_room).in_force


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
