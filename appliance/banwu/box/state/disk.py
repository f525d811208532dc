"""Keeping room on the state folder's disk."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

RESERVE = 200e6  # bytes of the disk that are left for labels, settings and the system
ABANDONED = 3600  # seconds after which a half-written file is taken to be left from a kill


def clear_abandoned(folder: Path) -> None:
    with suppress(OSError):
        for path in folder.glob(".part-*"):
            if time.time() - path.stat().st_mtime > ABANDONED:
                path.unlink()


def free_space(folder: Path) -> int:
    """Bytes, on the disk where the folder is or would be."""
    return shutil.disk_usage(next(each for each in (folder, *folder.absolute().parents) if each.exists())).free
