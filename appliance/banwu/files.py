"""Writing files on a box that is switched off at the wall."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from banwu.errors import FileError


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
        raise FileError(path, f"cannot be written: {error.strerror or error}") from error


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(folder, f"cannot be written: {error.strerror or error}") from error


def flush(path: Path) -> None:
    """Return once a file, or a folder's list of names, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
