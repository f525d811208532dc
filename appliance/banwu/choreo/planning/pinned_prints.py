"""A pin holds the print of its song, and so finds other files of the same recording."""

from collections.abc import Collection
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from banwu.errors import BanwuError
from banwu.library.move import MoveLibrary, Pin
from banwu.music.prints.compare import may_be_one_recording, offset_between
from banwu.music.prints.songprint import Print, StoredPrint


def with_print(pin: Pin, printed: Print) -> Pin:
    return replace(pin, printed=msgspec.msgpack.encode(printed.to_stored()))


def pins_by_print(library: MoveLibrary, song: str, aliases: Collection[str], printed: Print) -> tuple[Pin, ...]:
    """Pins of other files of a song's recording, moved to the song's own id and clock.

    It takes at most one for the whole song and one for its choruses, and none where the file has a pin of its own.
    """
    taken = {pin.choruses for pin in library.pins if pin.is_for({song, *aliases})}
    found = []
    for pin in reversed(library.pins):  # a later pin outranks an earlier one
        offset = None if pin.choruses in taken else _offset(pin, printed)
        if offset is not None:
            taken.add(pin.choruses)
            counts = tuple(round(count + offset, 4) for count in pin.counts)
            found.append(replace(pin, song=song, recording="", counts=counts, start=offset, printed=b""))
    return tuple(found)


def _offset(pin: Pin, printed: Print) -> float | None:
    """None also where the pin has no print, or one that this release cannot read."""
    with suppress(BanwuError, msgspec.DecodeError):
        pinned = Print.from_stored(msgspec.msgpack.decode(pin.printed, type=StoredPrint))
        if may_be_one_recording(pinned, printed):
            return offset_between(pinned, printed)
    return None
