"""What a hub has to tell each room, and the check-ins that wait for it."""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from banwu.box.venue.messages import HOLD_SECONDS, News, Topic, encoded_parts
from banwu.box.venue.rooms import KnownRoom, Rooms
from banwu.errors import FileError
from banwu.fingerprint import fingerprint

T = TypeVar("T")

# After a mark has changed, it rests this long for each room, since every room then calls. So a burst of corrections
# costs a hub of 400 rooms no more than one of 40.
SECONDS_A_ROOM = 0.05


@dataclass
class _Mark:
    read: Callable[[], object]
    every: float  # seconds between readings
    longest_rest: float  # seconds
    rest: float = 0.0  # seconds, after its latest change
    changed_at: float = -math.inf  # on the steady clock
    due: float = 0.0  # likewise

    def note_change(self, now: float) -> None:
        """The rest doubles while changes keep coming, so a single one is told at once and a stream of them seldom."""
        keeps_changing = now - self.changed_at < 2 * self.longest_rest
        self.rest = min(2 * self.rest, self.longest_rest) if keeps_changing else self.every
        self.changed_at = now


class NewsFeed:
    """Add marks and topics while the box is being put together. After that, any thread may call it."""

    def __init__(self, rooms: Rooms) -> None:
        self._rooms = rooms
        self._sources: dict[str, _Mark] = {}
        self._marks: dict[str, str] = {}
        self._topics: dict[str, Callable[[KnownRoom], object]] = {}
        self._waiting: dict[Callable[[], object], str] = {}  # how to wake each held check-in, and its room's id
        self._lock = threading.Lock()

    def add_mark(self, name: str, read: Callable[[], object], every: float = 1.0, longest_rest: float = 0.0) -> None:
        """Rooms are told whenever the `repr` of what `read` gives has changed. It is read `every` so many seconds.

        One that keeps changing is read less and less often, down to once in `longest_rest` seconds.
        """
        self._sources[name] = _Mark(read, every, longest_rest)

    def add_topic(self, topic: Topic[T], for_room: Callable[[KnownRoom], T | None]) -> None:
        """`for_room` runs in a server's event loop, and must not wait. Call `announce` when its answer has changed."""
        self._topics[topic.name] = for_room

    def announce(self, room_id: str | None = None) -> None:
        """Look again at the news for one room, or for all. Only a room whose news has changed is answered."""
        with self._lock:
            for wake, id in self._waiting.items():
                if room_id in (None, id):
                    wake()

    def read_marks(self) -> None:
        now, marks = time.monotonic(), dict(self._marks)
        for name, source in self._sources.items():
            if now < source.due:
                continue
            with suppress(FileError):  # the hub shows that as a problem of its own
                marks[name] = fingerprint([repr(source.read()).encode()])
            source.due = now + source.every
            if name in self._marks and marks[name] != self._marks[name]:
                source.note_change(now)
                source.due = now + max(source.every, source.rest, len(self._rooms) * SECONDS_A_ROOM)
        if marks != self._marks:
            self._marks = marks
            self.announce()

    def news_for(self, room: KnownRoom) -> News:
        parts = encoded_parts({name: for_room(room) for name, for_room in self._topics.items()})
        news = News(marks=self._marks, parts=parts)
        return replace(news, edition=fingerprint([msgspec.msgpack.encode(news)]))

    async def next_news(self, room: KnownRoom, seen: str) -> News:
        """Wait for another edition than `seen`, or for `HOLD_SECONDS`."""
        with self._announcements(room.id) as announced, suppress(TimeoutError):
            async with asyncio.timeout(HOLD_SECONDS):
                while self.news_for(self._rooms.get(room.id) or room).edition == seen:
                    await announced.wait()
                    announced.clear()
        return self.news_for(self._rooms.get(room.id) or room)

    @contextmanager
    def _announcements(self, room_id: str) -> Iterator[asyncio.Event]:
        announced = asyncio.Event()
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, announced.set)
        with self._lock:
            self._waiting[wake] = room_id
        try:
            yield announced
        finally:
            with self._lock:
                del self._waiting[wake]
