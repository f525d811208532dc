"""Settings that a box records as the venue's. Made in a room, such a record is not the room's own."""

from collections.abc import Mapping
from typing import Any

from banwu.box.decisions.fields import DEFAULT_SETTINGS, check_records
from banwu.box.decisions.records import SETTING, Key, clock_after, new_record
from banwu.box.decisions.store import Store
from banwu.box.decisions.table import RecordTable


def record_for_venue(store: Store, values: Mapping[Key, Any]) -> None:
    """Only those that differ from the venue's. A room hands them to its hub, unless they are never shared."""

    def work(table: RecordTable) -> None:
        rows = [row for row in table.of_settings() if row.key in values]
        in_order = sorted((row for row in rows if not row.own), key=lambda row: row.version)
        venues = DEFAULT_SETTINGS | {row.key: row.content for row in in_order}
        changes = {key: value for key, value in values.items() if value != venues.get(key)}
        records = [new_record(SETTING, key, value, clock_after(rows), store.box) for key, value in changes.items()]
        check_records(records)
        table.add(records)

    store.write(work)
