"""What FFmpeg does not tell about an Ogg file: where it really starts, and whether its end is there."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import av

from banwu.music.hearing.media import open_media

LONGEST_PAGE = 65_307  # bytes
SMALLEST_OFFSET = 0.1  # seconds; the first packets' lengths are uncertain by less


class FirstPage(NamedTuple):
    """PyAV dates the first page of Vorbis from 0, even in a recording that joins a broadcast later."""

    position: int | None = None  # bytes into the file
    early_by: float = 0.0  # seconds


def first_page(path: Path) -> FirstPage:
    position, end = None, 0.0
    with open_media(path) as container, suppress(av.FFmpegError, IndexError):
        for packet in container.demux(audio=0):
            if packet.pts is None or packet.time_base is None:
                break
            time = float(packet.pts * packet.time_base)
            if position is not None and packet.pos != position:
                return FirstPage(position, time - end) if time - end > SMALLEST_OFFSET else FirstPage()
            position, end = packet.pos, time + float((packet.duration or 0) * packet.time_base)
    return FirstPage()


def is_cut(path: Path) -> bool:
    """An Ogg file states no length, but its last page says that it is the last (RFC 3533)."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - LONGEST_PAGE))
        _, found, page = file.read().rpartition(b"OggS\0")
        return bool(found) and not (page and page[0] & 4)
    return False
