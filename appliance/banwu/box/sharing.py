"""What one box hands to others, over the network or in a file: hearings, and what people have decided."""

import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from banwu.box.catalogue import OUTCOME, Catalogue, Outcome
from banwu.box.config import DEFAULTS, Settings
from banwu.box.label_store import Labelled, LabelStore
from banwu.box.settings_file import SettingsFile
from banwu.box.stored import Stored
from banwu.box.takes import Takes
from banwu.errors import BanwuError, too_new
from banwu.music.labels import Labels

FORMAT = 1
HEARINGS_A_PAGE, SIGHTINGS_A_PAGE = 25, 5000  # about 2 MB and 0.5 MB
ROOMS_OWN = ("offset_ms", "avatar")  # they go with a room's television, and with files that it holds

Whole = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]  # as SQLite stores them
Setting = bool | int | float | str | list[str] | dict[str, bool]

_adopting = threading.Lock()


class _Stamp(Struct, frozen=True, kw_only=True):
    format: int = FORMAT


class House(_Stamp, frozen=True, kw_only=True):
    """What people have decided."""

    birth: str = ""  # of the catalogue; the numbers that pages go by start again with it
    version: str = ""  # of the hearings
    settings: dict[str, Setting] = {}
    labels: Annotated[list[Labelled], Meta(max_length=1_000_000)] = []
    takes: dict[str, Whole] = {}

    def __post_init__(self) -> None:
        for key in self.settings.keys() & DEFAULTS.keys():
            if isinstance(self.settings[key], dict) != isinstance(DEFAULTS[key], dict):
                raise ValueError(f"the setting {key} is of the wrong kind")


class Page(_Stamp, frozen=True, kw_only=True):
    last: Whole  # ask for what comes after this
    hearings: Annotated[list[Outcome], Meta(max_length=100 * HEARINGS_A_PAGE)] = []
    # A file's name, size and second of change, and its song.
    sightings: Annotated[list[tuple[str, Whole, Whole, str]], Meta(max_length=100 * SIGHTINGS_A_PAGE)] = []


def decode(data: bytes, kind: type[Any]) -> Any:
    try:
        if (version := msgspec.msgpack.decode(data, type=_Stamp).format) > FORMAT:
            raise BanwuError(too_new(version))
        return msgspec.msgpack.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BanwuError(f"is damaged, or is not banwu's: {error}") from error


def house_of(state: Path, settings: Settings) -> House:
    catalogue = Catalogue(state)
    return House(
        birth=catalogue.note("birth"),
        version=catalogue.note("hearing"),
        settings={key: value for key, value in msgspec.to_builtins(settings).items() if key not in ROOMS_OWN},
        labels=LabelStore(state).all(),
        takes=Takes(state).all(),
    )


def hearings_after(catalogue: Catalogue, after: int) -> Page:
    rows = catalogue.read(
        f"SELECT serial, {OUTCOME} FROM hearings"
        " WHERE serial > ? AND version = (SELECT value FROM notes WHERE name = 'hearing') ORDER BY serial LIMIT ?",
        after,
        HEARINGS_A_PAGE,
    )
    return Page(last=rows[-1][0] if rows else after, hearings=[Outcome(*row[1:]) for row in rows])


def sightings_after(catalogue: Catalogue, after: int) -> Page:
    """With these, another box knows the songs of the same library without reading any."""
    rows = catalogue.read(
        "SELECT rowid, name, size, modified / 1000000000, song FROM files"
        " WHERE rowid > ? AND error ISNULL ORDER BY rowid LIMIT ?",
        after,
        SIGHTINGS_A_PAGE,
    )
    return Page(last=rows[-1][0] if rows else after, sightings=[row[1:] for row in rows])


PAGES = {"sightings": sightings_after, "hearings": hearings_after}


def every_page(catalogue: Catalogue) -> Iterator[Page]:
    for pages in PAGES.values():
        after = 0
        while (page := pages(catalogue, after)).last != after:
            yield page
            after = page.last


def keep_page(catalogue: Catalogue, page: Page, version: str) -> int:
    """Keep the hearings of our own version, and return their number. A failure elsewhere undoes no hearing here."""
    usable = [outcome for outcome in page.hearings if outcome.version == version and (outcome.data or outcome.error)]
    catalogue.write(("REPLACE INTO sightings VALUES (?, ?, ?, ?)", page.sightings))
    catalogue.keep(*(outcome for outcome in usable if outcome.data or not catalogue.outcome(outcome.song, version)))
    return len(usable)


def adopt(house: House, source: str, state: Path, settings: SettingsFile) -> None:
    """Take over what has changed at `source` since last time. What people decided here stands until then."""
    with _adopting:
        record = Stored(state / f"{source}.json", House)
        if house == (last := record.load()):
            return
        if changes := _setting_changes(
            DEFAULTS | last.settings, house.settings, msgspec.to_builtins(settings.settings)
        ):
            settings.change(changes)
            if settings.trouble:
                raise BanwuError(settings.trouble)
        if updates := list(_label_changes(last.labels, house.labels)):
            LabelStore(state).update_many(updates)
        if takes := _differences(last.takes, dict.fromkeys(last.takes, 0) | house.takes):
            Takes(state).choose(takes)
        record.save(house)


def _differences(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in new.items() if value != old.get(key)}


def _setting_changes(old: dict[str, Any], new: dict[str, Any], ours: dict[str, Any]) -> dict[str, Any]:
    changes = {key: value for key, value in _differences(old, new).items() if key in ours and key not in ROOMS_OWN}
    for key, value in changes.items():
        if isinstance(value, list | tuple) and isinstance(ours[key], list | tuple):  # a room's own entries stay
            changes[key] = list(dict.fromkeys([*(entry for entry in ours[key] if entry not in old[key]), *value]))
        elif isinstance(value, dict) and isinstance(ours[key], dict):
            merged = ours[key] | _differences(old[key], value)
            changes[key] = merged if any(merged.values()) else value
    return changes


def _label_changes(old: list[Labelled], new: list[Labelled]) -> Iterator[tuple[str, Mapping[str, Any], str]]:
    before, after = ({each.id: each for each in labelled} for labelled in (old, new))
    for id, each in (before | after).items():
        was, now = (msgspec.structs.asdict(side[id].labels if id in side else Labels()) for side in (before, after))
        if changes := _differences(was, now):
            yield id, changes, each.name
