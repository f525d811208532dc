"""The pictures of an MP3+CDG song: a stream of drawing instructions, beside the sound or zipped with it."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

import av
import numpy as np

from banwu.errors import FileError
from banwu.music.hearing.decode import LONGEST_SONG
from banwu.text import read_limited
from banwu.zips import ZIP_ERRORS, read_member

PACKET_BYTES, PACKETS_A_SECOND = 24, 300
LARGEST = LONGEST_SONG * PACKETS_A_SECOND * PACKET_BYTES
# Each packet starts with a command and an instruction, of six bits each.
SIX_BITS, GRAPHICS_COMMAND = 0x3F, 9
CLEAR_SCREEN, DRAW_TILE, FLIP_TILE = 1, 6, 38
REPEAT_BYTE, REPEAT_BITS = 5, 0x0F  # a clearing is sent several times, and only the one numbered 0 counts
SUFFIXES = ["." + "".join(letters) for letters in product("cC", "dD", "gG")]


def graphics_of(song: Path) -> bytes | None:
    """None where the song has none that can be read."""
    with suppress(FileError, OSError, *ZIP_ERRORS):
        if song.suffix.lower() == ".zip":
            return _zipped(song)
        beside = next((path for path in map(song.with_suffix, SUFFIXES) if path.is_file()), None)
        return read_limited(beside, LARGEST) if beside else None
    return None


def _zipped(song: Path) -> bytes | None:
    with zipfile.ZipFile(song) as archive:
        members = [member for member in archive.infolist() if member.filename.lower().endswith(".cdg")]
        return read_member(archive, max(members, key=lambda member: member.file_size), LARGEST) if members else None


def drawn_frames(graphics: bytes, start: float) -> Iterator[tuple[float, av.VideoFrame]]:
    """The screen after each instruction, with its time. Tiles that are wiped before `start` are not drawn."""
    whole = len(graphics) - len(graphics) % PACKET_BYTES
    packets = np.frombuffer(graphics, np.uint8, whole).reshape(-1, PACKET_BYTES)
    numbers = np.flatnonzero(packets[:, 0] & SIX_BITS == GRAPHICS_COMMAND)
    instructions = packets[numbers, 1] & SIX_BITS
    clears = (instructions == CLEAR_SCREEN) & (packets[numbers, REPEAT_BYTE] & REPEAT_BITS == 0)
    last_clear = numbers[clears & (numbers <= start * PACKETS_A_SECOND)].max(initial=0)
    wiped = np.isin(instructions, (DRAW_TILE, FLIP_TILE)) & (numbers < last_clear)

    decoder = av.CodecContext.create("cdgraphics", "r")
    assert isinstance(decoder, av.VideoCodecContext)
    for number in numbers[~wiped]:
        with suppress(av.FFmpegError):  # discs are scratched, and the next instruction may well be sound
            for frame in decoder.decode(av.Packet(packets[number].tobytes())):
                yield number / PACKETS_A_SECOND, frame
