"""Telling that a file is still the same one, without reading it."""

import os
from pathlib import Path
from typing import NamedTuple


class FileStamp(NamedTuple):
    path: bytes
    size: int
    modified: int  # nanoseconds; a rename keeps it, and so may a copy
    changed: int  # nanoseconds; the system sets it at every write, rename and change of permissions


def file_stamp(path: Path | bytes) -> FileStamp | None:
    """None where the file is out of reach."""
    try:
        status = os.stat(path)  # noqa: PTH116 (a scan has its paths as bytes)
    except OSError:
        return None
    return FileStamp(os.fsencode(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
