"""What has become of each learnt song: its name, and whether it has gone. These are records, so all boxes agree."""

from dataclasses import dataclass

from banwu.box.decisions.records import StoredRecord, clock_after, new_record
from banwu.box.decisions.store import Store
from banwu.box.decisions.table import RecordTable
from banwu.box.ear.learning.learnt_files import is_good_name, is_recording_id

LEARNT = "learnt"  # the kind of these records; each one's subject is the id of a recording
NAME, GONE = "name", "gone"  # their fields
FORGOTTEN, CROWDED_OUT = "forgotten", "crowded out"  # why one has gone, unless another recording has taken its place


@dataclass(frozen=True)
class Fates:
    names: dict[str, str]  # by recording
    gone: frozenset[str]


def fates_in(store: Store) -> Fates:
    """What was decided of a song that has merged into another holds for that one."""
    rows: list[StoredRecord] = store.read(lambda table: table.of_kind(LEARNT), [])
    texts = sorted((row for row in rows if isinstance(row.content, str)), key=lambda row: row.version)
    reasons = {row.subject: row.content for row in texts if row.field == GONE}
    merges = {row.subject: row.content for row in texts if row.field == GONE and is_recording_id(row.content)}
    names = {
        _heir(row.subject, merges): row.content for row in texts if row.field == NAME and is_good_name(row.content)
    }
    forgotten = {_heir(row.subject, merges) for row in texts if row.field == GONE and row.content == FORGOTTEN}
    return Fates(names, frozenset({*reasons, *forgotten}))


def record_fate(store: Store, recording: str, field: str, value: str) -> None:
    def work(table: RecordTable) -> None:
        clock = clock_after(row for row in table.of_kind(LEARNT) if row.field == field)
        table.add([new_record(LEARNT, (recording, field), value, clock, store.box)], own=True)

    store.write(work)


def _heir(recording: str, merges: dict[str, str]) -> str:
    passed = set()
    while recording in merges and recording not in passed:
        passed.add(recording)
        recording = merges[recording]
    return recording
