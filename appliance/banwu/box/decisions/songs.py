"""A song's labels and its take."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import msgspec

from banwu.box.decisions.fields import FACT_TYPES, LABEL_FIELDS, SONG_TYPES, check_records
from banwu.box.decisions.records import SONG, TAKEN_BACK, StoredRecord, clock_after, latest_by_field, new_record
from banwu.box.decisions.store import Store
from banwu.box.decisions.table import RecordTable
from banwu.errors import BanwuError, Conflict
from banwu.messages import Message
from banwu.music.labels import Labels

SONGS_A_READ = 500  # so that a long listing never keeps the show from the store


@dataclass(frozen=True)
class Decided:
    """What is in force for one song, under whichever of its ids it was decided."""

    id: str
    aliases: tuple[str, ...] = ()  # the id of its recording, and those of the recording's other files
    labels: Labels = field(default_factory=Labels)
    take: int = 0  # the seed of its dance
    name: str = ""  # where its file was when somebody last decided on it
    recording: str = ""
    seconds: float | None = None
    version: int = 0  # for `Change.based_on`


@dataclass(frozen=True)
class Change:
    song: str
    values: Mapping[str, Any]  # by field: labels, "take", and facts about the file. None takes a value back
    based_on: int | None = None  # the version that the person was looking at
    aliases: tuple[str, ...] = ()


def decided_for(store: Store, song: str, aliases: Sequence[str] = ()) -> Decided:
    """Given the id of its recording among `aliases`, a retagged file has what was decided before the edit."""
    return store.read(lambda table: _decided(song, aliases, rows_of(table, song, aliases)), _decided(song, aliases, []))


def decide(store: Store, *changes: Change) -> list[Decided]:
    """Store all the changes, or none. A field that somebody else has changed since `based_on` is a `Conflict`."""

    def work(table: RecordTable) -> list[Decided]:
        return [_decide(table, change, store.box) for change in changes]

    return store.write(work)


def labelled_songs(store: Store) -> list[Decided]:
    """By name. A song whose file has had several ids comes once, under the one that was decided on last."""
    ids: list[str] = store.read(RecordTable.songs, [])
    songs: dict[str, Decided] = {}
    for first in range(0, len(ids), SONGS_A_READ):
        read_some = partial(_under_latest_ids, ids=ids[first : first + SONGS_A_READ])
        found: list[Decided] = store.read(read_some, [])
        songs |= {song.id: song for song in found if song.labels != Labels()}
    return sorted(songs.values(), key=lambda song: (song.name, song.id))


def rows_of(table: RecordTable, song: str, aliases: Sequence[str] = ()) -> list[StoredRecord]:
    """The song's records, and those of every other file of its recording."""
    ids = {song, *aliases}
    rows = table.of_songs(sorted(ids))
    recordings = {row.content for row in rows if row.field == "recording"} | set(aliases)
    others = {other for recording in recordings if recording for other in table.songs_of(recording)} - ids
    return rows + table.of_songs(sorted(others)) if others else rows


def _under_latest_ids(table: RecordTable, ids: Sequence[str]) -> list[Decided]:
    songs = []
    for id in ids:
        rows = rows_of(table, id)
        if not rows:  # all of them are a later release's
            continue
        named_last = latest_by_field(rows).get("name")
        songs.append(_decided(named_last.subject if named_last else min(row.subject for row in rows), (), rows))
    return songs


def _decided(song: str, aliases: Sequence[str], rows: list[StoredRecord]) -> Decided:
    values = {name: row.content for name, row in latest_by_field(rows).items() if row.value != TAKEN_BACK}
    return Decided(
        id=song,
        aliases=tuple(sorted({*aliases, *(row.subject for row in rows), values.get("recording", song)} - {song})),
        labels=msgspec.convert({name: values[name] for name in LABEL_FIELDS if name in values}, Labels),
        version=max((row.serial for row in rows), default=0),
        **{name: values[name] for name in ("take", *FACT_TYPES) if name in values},
    )


def _decide(table: RecordTable, change: Change, box: str) -> Decided:
    aliases = (*change.aliases, *filter(None, [change.values.get("recording")]))
    rows = rows_of(table, change.song, aliases)
    clock = clock_after(rows)
    records = [new_record(SONG, (change.song, name), value, clock, box) for name, value in _new_values(change, rows)]
    check_records(records)
    table.add(records, own=True)
    return _decided(change.song, aliases, rows_of(table, change.song, aliases))


def _new_values(change: Change, rows: list[StoredRecord]) -> Iterator[tuple[str, Any]]:
    """Those that differ from what is in force. A fact is about one file, and a decision about all of its recording."""
    decisions = latest_by_field(rows)
    facts = latest_by_field(row for row in rows if row.subject == change.song)
    for name, content in change.values.items():
        if name not in SONG_TYPES:
            raise BanwuError(Message("label_unknown", name=name))
        is_fact = name in FACT_TYPES
        current = (facts if is_fact else decisions).get(name)
        value = msgspec.json.decode(msgspec.json.encode(content))
        if value == (current.content if current else None):
            continue
        if current and not is_fact and change.based_on is not None and current.serial > change.based_on:
            raise Conflict(Message("song_changed_meanwhile", name=name))
        yield name, value
