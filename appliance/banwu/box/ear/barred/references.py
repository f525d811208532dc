"""The prints of the barred recordings, in one file that the box keeps up to date and the listener reads."""

from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from banwu.errors import BanwuError
from banwu.files import replacing
from banwu.music.prints.songprint import Print, StoredPrint
from banwu.text import read_limited

FILE_NAME = "barred.msgpack"
HUBS_FILE_NAME = "barred-on-hub.msgpack"  # a room's copy of its hub's file
LARGEST = 16 << 20  # bytes; an hour of prints takes well under one


class Reference(Struct, frozen=True):
    song: str  # its id
    printed: StoredPrint
    entry: str = ""  # of `never_dance`, where that names the file itself

    def to_print(self) -> Print:
        return Print.from_stored(self.printed)


def load_references(state: Path, name: str = FILE_NAME) -> list[Reference]:
    """None from a file that is damaged or of another release: it is made anew."""
    with suppress(BanwuError, ValueError, RecursionError):
        references = msgspec.msgpack.decode(read_limited(state / name, LARGEST), type=list[Reference])
        return [reference for reference in references if reference.to_print().traces]
    return []


def known_references(state: Path) -> list[Reference]:
    """Those that need no file: the hub's, and then those of the last gathering here."""
    return [*load_references(state, HUBS_FILE_NAME), *load_references(state)]


def save_references(state: Path, references: list[Reference]) -> None:
    if references != load_references(state):
        with replacing(state / FILE_NAME) as scratch:
            scratch.write_bytes(msgspec.msgpack.encode(references))
