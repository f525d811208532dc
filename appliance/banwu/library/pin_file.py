"""A pin of written moves, as a file of a pack. A captured routine's pins lie in its clip."""

from pathlib import Path

import msgspec
from msgspec import Struct

from banwu.errors import FileError, too_new
from banwu.files import make_folder, replacing
from banwu.library.clip_file import is_timed
from banwu.library.move import Pin

SUFFIX = ".pin"
FORMAT = 1


class _Version(Struct):
    format: int


class _File(_Version):
    pin: Pin


def save_pin(pin: Pin, path: Path) -> None:
    make_folder(path.parent)
    with replacing(path) as scratch:
        scratch.write_bytes(msgspec.msgpack.encode(_File(FORMAT, pin)))


def decode_pin(path: Path, content: bytes) -> Pin:
    try:
        version = msgspec.msgpack.decode(content, type=_Version).format
        if version > FORMAT:
            raise FileError(path, too_new(version))
        pin = msgspec.msgpack.decode(content, type=_File).pin
    except (ValueError, RecursionError) as error:
        raise FileError(path, f"is damaged: {error}") from error
    if not (pin.sequence and is_timed(pin)):
        raise FileError(path, "is damaged: it has no moves, or counts that no song has")
    return pin
