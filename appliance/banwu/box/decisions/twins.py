"""Handing a song's labels on to another file of its recording.

A copy keeps the clock and the salt of its original. So two boxes make the very same record, a copy is never copied
back, and a later correction of either file reaches the other. Labels that people gave each file apart stay apart.
"""

from collections.abc import Iterator
from typing import Any

import msgspec

from banwu.box.decisions.fields import LABEL_FIELDS
from banwu.box.decisions.records import Record, StoredRecord, encoded, latest_by_field
from banwu.box.decisions.songs import rows_of
from banwu.box.decisions.store import Store
from banwu.box.decisions.table import RecordTable
from banwu.music.labels import Labels


def hand_on_labels(store: Store, source: str, target: str, offset: float) -> bool:
    """`offset` is the seconds by which everything comes later in the target. Return whether it got any label."""

    def work(table: RecordTable) -> list[Record]:
        return list(_copies(rows_of(table, source), rows_of(table, target), target, offset))

    copies: list[Record] = store.read(work, [])
    return bool(copies and store.merge(copies))


def _copies(ours: list[StoredRecord], theirs: list[StoredRecord], target: str, offset: float) -> Iterator[Record]:
    in_force_there = latest_by_field(theirs)
    known_here = {(row.field, row.clock, row.salt) for row in ours}
    for field, record in latest_by_field(ours).items():
        replaced = in_force_there.get(field)
        was_decided_apart = replaced and (field, replaced.clock, replaced.salt) not in known_here
        is_newer = not replaced or replaced.clock < record.clock
        if field in LABEL_FIELDS and is_newer and not was_decided_apart:
            value = _moved(field, record.content, offset)
            if _is_valid(field, value):
                yield msgspec.structs.replace(record.bare(), subject=target, value=encoded(value))


def _moved(field: str, value: Any, offset: float) -> Any:
    if value is not None and field == "downbeat":
        return round(value + offset, 3)
    if value is not None and field == "sections":
        marks = [mark | {"start": round(max(mark["start"] + offset, 0), 3)} for mark in value]
        return list({mark["start"]: mark for mark in marks}.values())  # of those that fall at 0, the last holds
    return value


def _is_valid(field: str, value: Any) -> bool:
    """A time may have moved out of the file."""
    try:
        msgspec.convert({field: value}, Labels)
    except msgspec.ValidationError:
        return False
    return True
