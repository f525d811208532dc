"""Writing files on a box that is switched off at the wall."""

import fcntl
import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from banwu.errors import unwritable


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path to write. `path` then holds all of it or, after an error or a power cut, what it held."""
    scratch = path.with_name(f".part-{secrets.token_hex(6)}{path.suffix}")
    try:
        scratch.touch()
        try:
            yield scratch
            flush(scratch)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
        flush(path.parent)
    except OSError as error:
        raise unwritable(path, error) from error


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from error


def flush(path: Path) -> None:
    """Return once a file, or a folder's list of names, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One process at a time; a second waits. The lock dies with its process."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


class Stamp(NamedTuple):
    inode: int
    size: int
    modified: int  # nanoseconds


def stamp_of(path: str | Path) -> Stamp | None:
    """Changes with every write. None where there is no such file."""
    with suppress(OSError):
        status = os.stat(path)  # noqa: PTH116 (a Path for each of thousands takes longer than the call)
        return Stamp(status.st_ino, status.st_size, status.st_mtime_ns)
    return None


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
