"""Long dances as the box holds and caches them: the poses, the plan and the phrases all stay on disk.

A cached one is a run of byte strings (each dancer's windows, the plan's choices, the phrases), then a header that
gives their sizes, then the header's size and a checksum of all that came before. It is played from where it lies.
"""

import os
import struct
import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO, overload

import msgspec
from msgspec import Struct

from banwu.choreo.control_file import load_dance, save_dance
from banwu.choreo.dance import Dance
from banwu.choreo.long_tracks import CompressedTrack, compress, is_long
from banwu.choreo.plan import Choice
from banwu.choreo.spool import Spool
from banwu.errors import BanwuError, FileError
from banwu.files import replacing

SUFFIXES = PLAIN, COMPRESSED = ".dance", ".long2"  # the digit is the format's version
_TRAILER = struct.Struct("<II")  # the header's size, and the CRC-32
_BLOCK = 1 << 20  # bytes that are checked at a time


class StoredPlan(Sequence[Choice]):
    """The choices of a long dance, each decoded when it is asked for. The daemon asks for none."""

    def __init__(self, encoded: Sequence[bytes]) -> None:
        self.encoded = encoded

    def __len__(self) -> int:
        return len(self.encoded)

    @overload
    def __getitem__(self, index: int) -> Choice: ...
    @overload
    def __getitem__(self, index: slice) -> list[Choice]: ...
    def __getitem__(self, index: int | slice) -> Choice | list[Choice]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return msgspec.msgpack.decode(self.encoded[index], type=Choice)


class _Header(Struct):
    dance: Dance  # with no dancers, plan or phrases
    frames: int
    sizes: list[list[int]]  # of each dancer's windows, then of the choices, then of the phrases


def compress_if_long(dance: Dance) -> Dance:
    if not is_long(len(dance.dancers[0]), len(dance.dancers)):
        return dance
    return replace(
        dance,
        dancers=tuple(map(compress, dance.dancers)),
        plan=StoredPlan(Spool(map(msgspec.msgpack.encode, dance.plan))),
        phrases=Spool(dance.phrases),
    )


def suffix_for(dance: Dance) -> str:
    return COMPRESSED if isinstance(dance.dancers[0], CompressedTrack) else PLAIN


def save_cached(dance: Dance, path: Path) -> None:
    """A folded dance is kept as it is: reading a control file would unfold it."""
    if suffix_for(dance) == PLAIN:
        save_dance(dance, path)
        return
    windows = [compress(track).windows for track in dance.dancers]
    header = _Header(replace(dance, dancers=(), plan=(), phrases=()), len(dance.dancers[0]), [])
    checksum = 0
    with replacing(path) as scratch, scratch.open("wb") as file:
        for items in chain(windows, [map(msgspec.msgpack.encode, dance.plan), dance.phrases]):
            header.sizes.append([])
            for item in items:
                header.sizes[-1].append(file.write(item))
                checksum = zlib.crc32(item, checksum)
        encoded = msgspec.msgpack.encode(header)
        file.write(encoded + _TRAILER.pack(len(encoded), zlib.crc32(encoded, checksum)))


def load_cached(path: Path) -> Dance:
    """A folded dance goes on reading from its file, even after that is deleted or replaced."""
    if path.suffix == PLAIN:
        return load_dance(path)
    try:
        with path.open("rb") as file:
            header = _checked_header(file)
            spools, start = [], 0
            for sizes in header.sizes:
                spools.append(Spool.in_file(file.fileno(), start, sizes))
                start += sum(sizes)
        *windows, choices, phrases = spools
        dancers = tuple(CompressedTrack(header.frames, own) for own in windows)
    except (OSError, ValueError, BanwuError) as error:
        raise FileError(path, f"cannot be read: {error}") from error
    return replace(header.dance, dancers=dancers, plan=StoredPlan(choices), phrases=phrases)


def _checked_header(file: BinaryIO) -> _Header:
    """The checksum keeps a damaged dance from reaching the frame loop."""
    trailer_start = os.fstat(file.fileno()).st_size - _TRAILER.size
    if trailer_start <= 0:
        raise ValueError("it is cut short")
    checksum = 0
    for start in range(0, trailer_start, _BLOCK):
        checksum = zlib.crc32(file.read(min(_BLOCK, trailer_start - start)), checksum)
    header_size, written_checksum = _TRAILER.unpack(file.read(_TRAILER.size))
    if checksum != written_checksum:
        raise ValueError("it is damaged")
    file.seek(trailer_start - header_size)
    return msgspec.msgpack.decode(file.read(header_size), type=_Header)
