"""What format 1 stored, as records.

Format 1 kept only the values in force, and a copy of what the hub or the last import had said. A value's clock is
worked out from those, so that a room's own correction still outranks the hub's label that it corrected.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from banwu.box.decisions.fields import DEFAULT_SETTINGS, LABEL_FIELDS, ROOMS_OWN, Take, flattened
from banwu.box.decisions.records import SETTING, SONG, Key, Record, clock_after, encoded
from banwu.box.decisions.table import Damaged, RecordTable
from banwu.box.state.json_file import JsonFile
from banwu.errors import FileError
from banwu.music.labels import Labels

TAKES = "takes.json"
SOURCES = ("imported.json", "hub.json")
BOX = "banwu 0.1"
COPIED, CLEARED = 1, 2  # the clocks of a value that was taken from another box, and of labels that were all cleared


class Labelled(Struct, frozen=True):
    id: str
    name: str
    labels: Labels


class House(Struct, frozen=True):
    """All that a box had decided, as it told other boxes."""

    settings: dict[str, bool | int | float | str | list[str] | dict[str, bool]] = {}
    labels: Annotated[list[Labelled], Meta(max_length=1_000_000)] = []
    takes: dict[str, Take] = {}


def house_records(house: House, clock: int) -> Iterator[Record]:
    for song in house.labels:
        yield _record(SONG, (song.id, "name"), song.name, COPIED)
    for key, content in (_labels_of(house.labels) | _takes_of(house.takes)).items():
        yield _record(SONG, key, content, clock)
    yield from _setting_records(house, clock)


def label_records(table: RecordTable, state: Path) -> Iterator[Record]:
    try:
        rows = table.database.execute("SELECT id, name, labels FROM labels ORDER BY revision").fetchall()
        songs = [Labelled(id, name, msgspec.json.decode(labels, type=Labels)) for id, name, labels in rows]
    except (msgspec.DecodeError, TypeError) as error:
        raise Damaged(table.path, f"is damaged: {error}") from error
    theirs = _labels_of([song for house in _sources(state) for song in house.labels])
    for song in songs:
        yield _record(SONG, (song.id, "name"), song.name, COPIED)
        if song.labels == Labels():
            yield from (_record(SONG, (song.id, field), None, CLEARED) for field in LABEL_FIELDS)
    stored = {song.id for song in songs}
    yield from _dated(_labels_of(songs), {key: value for key, value in theirs.items() if key[0] in stored}, table.path)


def take_records(state: Path) -> list[Record]:
    ours = JsonFile(state / TAKES, dict[str, Take]).load()
    if not (state / TAKES).exists():  # it was damaged, and has been set aside
        return []
    theirs = {song: take for house in _sources(state) for song, take in house.takes.items()}
    return list(_dated(_takes_of(ours), _takes_of(theirs), state / TAKES))


def adopted_settings(state: Path) -> Iterator[Record]:
    """Wherever the settings file differs from these, it holds the room's own choice."""
    for house in _sources(state):
        yield from _setting_records(house, COPIED)


def _record(kind: str, key: Key, content: object, clock: int) -> Record:
    """With no salt, so that forty rooms' copies of one label become one record."""
    return Record(kind, *key, encoded(content), clock, BOX, salt=0)


def _dated(ours: Mapping[Key, Any], theirs: Mapping[Key, Any], file: Path) -> Iterator[Record]:
    last_written, now = max(int(file.stat().st_mtime * 1000), CLEARED + 1), max(clock_after([]), CLEARED + 1)
    for key in {**ours, **theirs}:
        if key not in theirs:
            clock = last_written
        elif ours.get(key) == theirs[key]:
            clock = COPIED
        else:
            clock = now
        yield _record(SONG, key, ours.get(key), clock)


def _sources(state: Path) -> Iterator[House]:
    for name in SOURCES:
        with suppress(FileError):
            yield JsonFile(state / name, House).load()


def _labels_of(songs: list[Labelled]) -> dict[Key, Any]:
    return {(song.id, field): value for song in songs for field, value in msgspec.to_builtins(song.labels).items()}


def _takes_of(takes: Mapping[str, int]) -> dict[Key, Any]:
    return {(song, "take"): take for song, take in takes.items()}


def _setting_records(house: House, clock: int) -> Iterator[Record]:
    """A setting that is at its default is one that nobody is known to have decided."""
    for key, content in flattened(house.settings).items():
        if key[0] not in ROOMS_OWN and content != DEFAULT_SETTINGS.get(key):
            yield _record(SETTING, key, content, clock)
