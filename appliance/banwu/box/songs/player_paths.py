"""Paths and numbers as players write them."""

import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from banwu.box.songs.file_stamp import file_stamp
from banwu.box.songs.titles import loose
from banwu.music.karaoke.sidecars import SETTLED
from banwu.text import plain


class Place(NamedTuple):
    """Where a path leads, whether or not its file is there now."""

    folder: Path | None  # None for a relative path, which names no song folder
    name: str  # within the folder, as `naming.loose` writes it

    @property
    def has_drive_letter(self) -> bool:
        """Such a path is a Windows player's own, and no prefix has mapped it."""
        return self.folder is None and re.match("[a-z]:/", self.name) is not None


def plain_number(number: str | int) -> str:
    """Spreadsheets drop leading zeros and add ".0"."""
    text = plain(str(number)).removeprefix("'").removesuffix(".0")
    return (text.lstrip("0") or "0") if text.isdigit() else text


def is_url(path: str) -> bool:
    """A Windows drive has one letter, and a scheme has more."""
    return re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+://", path) is not None


def translated(path: str, prefixes: Mapping[str, str]) -> str:
    """A player's own path as one of ours, by the longest prefix that fits. Windows minds neither case nor slashes."""
    slashed = path.replace("\\", "/")
    for theirs in sorted(prefixes, key=len, reverse=True):
        start = theirs.replace("\\", "/").rstrip("/") + "/"
        if slashed[: len(start)].casefold() == start.casefold():
            return f"{prefixes[theirs]}/{slashed[len(start) :]}"
    return path


def place_of(path: str, folders: Sequence[Path]) -> Place | None:
    """None for a path outside the folders."""
    if not path.startswith("/"):
        return Place(None, loose(os.path.normpath(path.replace("\\", "/"))))
    real = Path(os.path.realpath(path))
    for folder in folders:
        if real.is_relative_to(folder):
            return Place(folder, loose(real.relative_to(folder)))
    return None


def spellings(folder: Path, name: str) -> Iterator[Path]:
    """What lies in a folder under a loose name, in any letter case or encoding. Links are not followed."""
    first, _, rest = name.partition("/")
    stamp = file_stamp(folder)
    if not stamp:
        return
    settled = abs(time.time() - stamp.modified / 1e9) > SETTLED
    for entry in _remembered_entries(folder, first, stamp.modified) if settled else _entries(folder, first):
        if rest:
            yield from spellings(folder / entry, rest)
        else:
            yield folder / entry


def _entries(folder: Path, name: str) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return [entry.name for entry in entries if loose(entry.name) == name and not entry.is_symlink()]
    except OSError:
        return []


@lru_cache(maxsize=64)
def _remembered_entries(folder: Path, name: str, modified: int) -> list[str]:
    """A player that keeps reporting a missing song must not have a folder of 30,000 listed each time."""
    return _entries(folder, name)
