"""From whatever a player calls a song to a file within the song folders."""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from banwu.box.catalogue import Catalogue
from banwu.box.database import CatalogueError
from banwu.box.naming import Song, loose, readable, title_and_artist
from banwu.errors import BanwuError, FileError
from banwu.music.identity import song_id
from banwu.text import plain

REMEMBERED = 64  # songs that can be named by id before a scan has found them
STUCK, MOST_STUCK = 2.0, 8  # once so many looks into one folder have taken so many seconds, no more are begun


class Missing(BanwuError):
    """There is no such thing."""


class Outside(BanwuError):
    """A path that leads out of the song folders."""


class Name(Struct, frozen=True, kw_only=True):
    path: Annotated[str, Meta(max_length=4096, pattern=r"^[^\x00]*$")] | None = None
    song: Annotated[str, Meta(max_length=64)] | None = None
    number: Annotated[str, Meta(max_length=64)] | int | None = None

    @property
    def given(self) -> tuple[str | int | None, ...]:
        """Empty if it names nothing."""
        fields = self.path or None, self.song or None, None if self.number == "" else self.number
        return () if fields == (None, None, None) else fields


def plain_number(number: str | int) -> str:
    """Spreadsheets drop leading zeros and add ".0"."""
    text = plain(str(number)).removeprefix("'").removesuffix(".0")
    return (text.lstrip("0") or "0") if text.isdigit() else text


def translated(path: str, prefixes: Mapping[str, str]) -> str:
    """A player's own path as one of ours, by the longest prefix that fits. Windows minds neither case nor slashes."""
    slashed = path.replace("\\", "/")
    for theirs in sorted(prefixes, key=len, reverse=True):
        start = theirs.replace("\\", "/").rstrip("/") + "/"
        if slashed[: len(start)].casefold() == start.casefold():
            return f"{prefixes[theirs]}/{slashed[len(start) :]}"
    return path


def name_in_folder(path: str, folders: Sequence[Path]) -> str | None:
    """What the catalogue calls a path, whether or not its file is there now. None for one outside the folders."""
    if not path.startswith("/"):
        return loose(os.path.normpath(path.replace("\\", "/")))
    real = Path(os.path.realpath(path))
    return next((loose(real.relative_to(folder)) for folder in folders if real.is_relative_to(folder)), None)


class Locator:
    """Each call may read half a megabyte from a share, so keep it off the frame loop and the server's loop."""

    def __init__(self, catalogue: Catalogue, prefixes: Mapping[str, str]) -> None:
        self._catalogue, self._prefixes = catalogue, prefixes
        self._recent: dict[str, Path] = {}
        self._looks: dict[object, tuple[Path | None, float]] = {}  # those under way: in which folder, and since when

    def locate(self, name: Name) -> Song:
        if not name.given:
            raise BanwuError("name a song by its path, song or number")
        if name.path:
            return self._first(
                self._by_path(translated(name.path, self._prefixes)), f"{readable(name.path)}: no such file"
            )
        if name.song:
            return self._first(self._by_id(name.song), f"there is no song {name.song!r} in the library", name.song)
        rows = self._catalogue.read("SELECT name FROM numbers WHERE number = ?", plain_number(str(name.number)))
        if not rows:
            raise Missing(f"there is no song number {name.number} in the player's list")
        return self._first(self._by_name(rows[0][0]), f"song number {name.number} is {rows[0][0]}, which is not there")

    def _by_path(self, path: str) -> Iterator[Path]:
        for folder in self._catalogue.folders:
            yield folder / path
        if name := name_in_folder(path, self._catalogue.folders):
            yield from self._by_name(name)

    def _by_name(self, name: str) -> Iterator[Path]:
        with suppress(CatalogueError):
            yield from [listing.path for listing in self._catalogue.find("name", name)]

    def _by_id(self, id: str) -> Iterator[Path]:
        if path := self._recent.get(id):
            yield path
        yield from (listing.path for listing in self._catalogue.find("song", id))

    def _first(self, paths: Iterator[Path], missing: str, id: str | None = None) -> Song:
        """What lies outside is never opened, and the refusal does not tell whether it exists."""
        inside, outside = False, None
        for path in paths:
            with self._looking_at(path), suppress(OSError):
                if not any(map((real := Path(os.path.realpath(path))).is_relative_to, self._catalogue.folders)):
                    outside = outside or path
                    continue
                inside = True
                if (song := self._song(real, real.stat())).id == (id or song.id):
                    self._recent = dict([*self._recent.items(), (song.id, real)][-REMEMBERED:])
                    return song
        if not inside and (outside or not self._catalogue.folders):
            raise Outside(f"{readable(outside or '')}: is outside the song folders")
        raise Missing(missing)

    @contextmanager
    def _looking_at(self, path: Path) -> Iterator[None]:
        """A dead share holds every thread that touches it, and a player that keeps reporting would use up all."""
        look, now = object(), time.monotonic()
        folder = next((folder for folder in self._catalogue.folders if path.is_relative_to(folder)), None)
        if sum(where == folder and now - since > STUCK for where, since in list(self._looks.values())) >= MOST_STUCK:
            raise FileError(path, "cannot be read: its disk does not answer")
        self._looks[look] = folder, now
        try:
            yield
        finally:
            del self._looks[look]

    def _song(self, path: Path, status: os.stat_result) -> Song:
        with suppress(FileError):
            if id := self._catalogue.known_as(path, status):
                for listing in self._catalogue.find("path", os.fsencode(path)):
                    return Song(id, path, listing.title, listing.artist)
        return Song(song_id(path), path, *title_and_artist(path))
