"""The lyrics and scores beside a song on the hub: packed there, and laid out again in a room."""

import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePath

import msgspec

from banwu.errors import FileError, Unreadable
from banwu.music.karaoke.cues import LARGEST
from banwu.music.karaoke.sidecars import is_named_for, sidecars
from banwu.text import read_limited

LARGEST_UNPACKED = 4 << 20  # bytes of all of a song's files; a song's lyrics take a few thousand
LARGEST_PACKED = LARGEST_UNPACKED + (64 << 10)
NAME_BYTES = 512  # that are allowed for each file's name and framing


def pack_lyrics(song: Path) -> tuple[bytes, bool]:
    """The files beside a song, the best first and as far as they fit, and whether all of them could be read."""
    files, room, is_complete = {}, LARGEST_UNPACKED, True
    for sidecar in sidecars(song):
        try:
            content = read_limited(sidecar, LARGEST)
        except FileError as error:
            is_complete = is_complete and not isinstance(error, Unreadable)
            continue
        may_be_ultrastar = b"#BPM" in content.upper().replace(b"\0", b"")  # such a file may have any name
        if (is_named_for(sidecar, song) or may_be_ultrastar) and len(content) + NAME_BYTES <= room:
            files[os.fsencode(sidecar.relative_to(song.parent))] = content
            room -= len(content) + NAME_BYTES
    return zlib.compress(msgspec.msgpack.encode(files)) if files else b"", is_complete


@contextmanager
def beside_its_lyrics(song: Path, packed: bytes) -> Iterator[Path]:
    """A path with the song's name and its folder's, beside which the packed files lie for a while.

    So they are chosen and read exactly as on the hub. Lyrics that are damaged, or find no disk, are left out.
    """
    with ExitStack() as stack:
        stand_in = song
        with suppress(OSError, ValueError, zlib.error):
            if packed:
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory()), song.parent.name)
                _unpack(packed, folder)
                stand_in = folder / song.name
        yield stand_in


def _unpack(packed: bytes, folder: Path) -> None:
    unpacked = zlib.decompressobj().decompress(packed, LARGEST_UNPACKED)
    for written, content in msgspec.msgpack.decode(unpacked, type=dict[bytes, bytes]).items():
        name = PurePath(os.fsdecode(written))
        if name.is_absolute() or ".." in name.parts or len(name.parts) > 2:
            raise ValueError("the file does not lie beside the song")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
