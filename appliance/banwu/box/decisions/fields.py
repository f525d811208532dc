"""What there is to decide, and which values each field may take."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Any, get_type_hints

import msgspec
from msgspec import Meta

from banwu.box.decisions.records import SETTING, SONG, TAKEN_BACK, Key, Record, encoded
from banwu.box.state.config import DEFAULTS, ListEntry, Settings
from banwu.errors import BanwuError, message_of
from banwu.messages import Message
from banwu.music.labels import Labels

Take = Annotated[int, Meta(ge=0, lt=1 << 62)]
LABEL_FIELDS = Labels.__struct_fields__
# Facts about a song's file. They travel with its labels, and let them find the song again.
FACT_TYPES = {"name": str, "recording": Annotated[str, Meta(pattern="^[0-9a-f]{32}$")], "seconds": float}
SONG_TYPES: dict[str, Any] = get_type_hints(Labels, include_extras=True) | {"take": Take} | FACT_TYPES

SETTING_TYPES = get_type_hints(Settings, include_extras=True)
LISTS = ("banned_moves", "never_dance")  # each entry has records of its own
SWITCHES = ("styles", "guest_controls")  # and so has each switch of these
# These are never shared: they go with a room's television, and with files that it holds.
ROOMS_OWN = ("offset_ms", "avatar", "backdrop", "grabber", "dancer_across", "dancer_lift", "dancer_size")


def flattened(settings: Mapping[str, Any]) -> dict[Key, Any]:
    """Settings as records hold them: each switch and each entry of a list by itself."""
    flat: dict[Key, Any] = {}
    for name, value in settings.items():
        if isinstance(value, Mapping):
            flat |= {(name, entry): on for entry, on in value.items()}
        elif isinstance(value, list | tuple):
            flat |= {(name, entry): True for entry in value}
        else:
            flat[name, ""] = value
    return flat


def unflattened(flat: Mapping[Key, Any]) -> dict[str, Any]:
    """What is left out or taken back has its default."""
    in_force = DEFAULT_SETTINGS | {key: value for key, value in flat.items() if value is not None}
    settings = {name: in_force.get((name, "")) for name in SETTING_TYPES}
    for name in SWITCHES:
        settings[name] = {switch: in_force[name, switch] for switch in DEFAULTS[name]}
    for name in LISTS:
        settings[name] = [entry for (subject, entry), on in in_force.items() if subject == name and on]
    return settings


DEFAULT_SETTINGS = flattened({name: DEFAULTS[name] for name in SETTING_TYPES})


def check_records(records: Iterable[Record]) -> None:
    """Of this box's decisions: refuse a value that its field cannot take."""
    for record in records:
        with _refusing(record):
            _check_form(record)
            _check_value(record)


def check_forms(records: Iterable[Record]) -> None:
    """Of another box's. A later release may have more fields and more values, which are kept and handed on."""
    for record in records:
        with _refusing(record):
            _check_form(record)


def is_understood(record: Record) -> bool:
    """A value that only a later release can take, such as a new style, has no effect in this one."""
    try:
        _check_value(record)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True


def _check_form(record: Record) -> None:
    msgspec.convert(msgspec.structs.astuple(record), Record)
    msgspec.json.decode(record.value)


def _check_value(record: Record) -> None:
    if record.value != TAKEN_BACK:
        _decoder(_type_of(record)).decode(record.value)
    if record.kind == SETTING and record.subject in LISTS:
        _decoder(ListEntry).decode(encoded(record.field))


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)


@contextmanager
def _refusing(record: Record) -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, RecursionError) as error:
        what = record.field if record.kind == SONG else record.subject
        raise BanwuError(Message("value_not_stored", message_of(error), what=what)) from error


def _type_of(record: Record) -> Any:
    if record.kind == SONG:
        return SONG_TYPES.get(record.field, Any)
    if record.kind == SETTING:
        return bool if record.subject in (*LISTS, *SWITCHES) else SETTING_TYPES.get(record.subject, Any)
    return Any
