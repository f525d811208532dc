"""What every adapter does with what its player says."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from banwu.box.songs.locator import Name
from banwu.errors import BanwuError

if TYPE_CHECKING:
    from banwu.box.daemon import Box

AHEAD = 10  # songs of the player's queue that are prepared
RETRY = 5.0  # seconds before a path that was refused is looked at again


class Follower:
    """For the length of one connection. When that ends, so does the song that it started."""

    def __init__(self, box: "Box", address: str) -> None:
        self._box, self._address = box, address
        self._path: str | None = None
        self._retry_at = 0.0
        self._queued: dict[str, str] = {}  # the player's path → the song's id

    def __enter__(self) -> Self:
        self._box.background.untroubled("player", self._address)
        return self

    def __exit__(self, *_: object) -> None:
        self.stopped()
        self.coming([])

    def playing(self, now: float, path: str, position: float | None, playing: bool, rate: float = 1.0) -> None:
        if path == self._path and now < self._retry_at:
            return
        self._path, self._retry_at = path, 0.0
        try:
            self._box.show.report(now, self._box.playing(Name(path=path)), position, playing, rate)
            self._box.background.untroubled("player", self._address)
        except BanwuError as error:
            self._retry_at = time.monotonic() + RETRY
            self._box.background.troubled("player", self._address, BanwuError(f"plays what cannot be danced: {error}"))

    def stopped(self) -> None:
        if self._path:
            self._path = None
            self._box.show.stop()

    def coming(self, paths: Sequence[str]) -> None:
        """The player's queue, in order."""
        paths = paths[:AHEAD]
        for path in self._queued.keys() - set(paths):
            self._box.show.unqueue(self._queued.pop(path))
        for path in paths:
            if path not in self._queued:
                with suppress(BanwuError):  # the locator has noted it
                    song = self._box.locator.locate(Name(path=path))
                    self._box.show.enqueue(song)
                    self._queued[path] = song.id
