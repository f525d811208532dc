"""Telling that a file is still the same one, without reading it."""

import os
from pathlib import Path
from typing import NamedTuple

from banwu.music.album import album_track


class FileStamp(NamedTuple):
    path: bytes
    size: int
    modified: int  # nanoseconds; a rename keeps it, and so may a copy
    changed: int  # nanoseconds; the system sets it at every write, rename and change of permissions


def file_stamp(path: Path | bytes) -> FileStamp | None:
    """None where the file is out of reach."""
    try:
        status = os.stat(path)  # noqa: PTH116 (a scan has its paths as bytes)
    except FileNotFoundError:
        return _stamp_of_track(path)
    except OSError:
        return None
    return FileStamp(os.fsencode(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _stamp_of_track(path: Path | bytes) -> FileStamp | None:
    """An album's track changes with the album and with its sheet."""
    track = album_track(Path(os.fsdecode(path)))
    album, sheet = (file_stamp(track.album), file_stamp(track.sheet)) if track else (None, None)
    if not album or not sheet:
        return None
    return FileStamp(
        os.fsencode(path), album.size, max(album.modified, sheet.modified), max(album.changed, sheet.changed)
    )
