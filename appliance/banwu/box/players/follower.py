"""What every adapter does with what its player says."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol, Self

from banwu.box.problems import Monitor
from banwu.box.songs.titles import Song
from banwu.errors import BanwuError, message_of
from banwu.messages import Message
from banwu.music.timeline import FileTimeline

AHEAD = 10  # songs of the player's queue that are prepared
RETRY = 5.0  # seconds before a path that was refused is looked at again


class BoxForPlayers(Protocol):
    """All that a player sees of the box. A path that names no song raises `BanwuError`."""

    def report(self, now: float, path: str, position: float | None, playing: bool, rate: float) -> None: ...

    def stop(self) -> None: ...

    def enqueue(self, path: str) -> str:
        """Return the song's id."""

    def unqueue(self, song: str) -> None: ...

    def search(self, words: str) -> list[Song]: ...

    def timeline(self, path: str) -> FileTimeline: ...


class Follower:
    """An adapter enters it for the length of one connection. When that ends, so does the song that it started."""

    def __init__(self, box: BoxForPlayers, monitor: Monitor) -> None:
        self._box, self._monitor = box, monitor
        self._path: str | None = None
        self._retry_at = 0.0
        self._queued: dict[str, str] = {}  # the player's path → the song's id

    def __enter__(self) -> Self:
        self._monitor.recovered()
        return self

    def __exit__(self, *_: object) -> None:
        self.stopped()
        self.coming([])

    def playing(self, now: float, path: str, position: float | None, playing: bool, rate: float = 1.0) -> None:
        """`now` is when, on the steady clock, the song was at `position`."""
        if path == self._path and now < self._retry_at:
            return
        self._path, self._retry_at = path, 0.0
        try:
            self._box.report(now, path, position, playing, rate)
            self._monitor.recovered()
        except BanwuError as error:
            self._retry_at = time.monotonic() + RETRY
            self._monitor.failed(BanwuError(Message("plays_undanceable", message_of(error))))

    def between_songs(self) -> None:
        """The player shows something that is no song, and no fault either."""
        self.stopped()
        self._monitor.recovered()

    def timeline_of(self, path: str) -> FileTimeline:
        """It waits for a worker. A file that cannot be read is named when it is reported as playing."""
        with suppress(BanwuError):
            return self._box.timeline(path)
        return FileTimeline()

    def stopped(self) -> None:
        if self._path:
            self._path = None
            self._box.stop()

    def coming(self, paths: Sequence[str]) -> None:
        """The player's queue, in order."""
        paths = paths[:AHEAD]
        for path in self._queued.keys() - set(paths):
            self._box.unqueue(self._queued.pop(path))
        for path in paths:
            if path not in self._queued:
                with suppress(BanwuError):  # the status names a song that cannot be found
                    self._queued[path] = self._box.enqueue(path)

    def songs_called(self, title: str) -> list[Song]:
        """For a player that does not tell which file it is playing."""
        return self._box.search(title)
