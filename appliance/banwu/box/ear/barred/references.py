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
LARGEST = 16 << 20  # bytes; an hour of prints takes well under one


class Reference(Struct, frozen=True):
    song: str  # its id
    printed: StoredPrint
    entry: str = ""  # of `never_dance`, where that names the file itself

    def to_print(self) -> Print:
        return Print.from_stored(self.printed)


def load_references(state: Path) -> list[Reference]:
    """None from a file that is damaged or of another release: it is made anew."""
    with suppress(BanwuError, ValueError, RecursionError):
        references = msgspec.msgpack.decode(read_limited(state / FILE_NAME, LARGEST), type=list[Reference])
        return [reference for reference in references if reference.to_print().traces]
    return []


def save_references(state: Path, references: list[Reference]) -> None:
    if references != load_references(state):
        with replacing(state / FILE_NAME) as scratch:
            scratch.write_bytes(msgspec.msgpack.encode(references))
