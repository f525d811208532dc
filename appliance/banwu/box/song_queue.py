"""The songs that are coming, each with its dance being made ready."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Literal

from msgspec import Struct

from banwu.box.crew import Crew, Need
from banwu.box.naming import Song, readable
from banwu.box.orders import Order, Rehearsed

LONGEST = 1000  # songs; a player that queues and never plays must not fill the box
AHEAD = 10  # songs whose dances are made again as soon as a setting changes


class Entry(Struct, frozen=True):
    song: Song
    state: Literal["preparing", "ready", "failed"]
    error: str | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Booking:
    order: Order
    future: Future[Rehearsed]

    @property
    def finished(self) -> bool:
        return self.future.done() and not self.future.cancelled()

    @property
    def failed(self) -> bool:
        return self.finished and self.future.exception() is not None

    def entry(self) -> Entry:
        if not self.finished:
            return Entry(self.order.song, "preparing")
        if self.failed:
            return Entry(self.order.song, "failed", readable(str(self.future.exception())))
        return Entry(self.order.song, "ready", warnings=self.future.result().findings.warnings)


class SongQueue:
    """One thread at a time changes it; any may read it."""

    def __init__(
        self, crew: Crew, order_for: Callable[[Song], Order], on_done: Callable[[Song, Future[Rehearsed]], None]
    ) -> None:
        self._crew, self._order_for, self._on_done = crew, order_for, on_done
        self._bookings: dict[str, Booking] = {}

    def entries(self) -> list[Entry]:
        return [booking.entry() for booking in list(self._bookings.values())]

    def get(self, song: str) -> Booking | None:
        return self._bookings.get(song)

    def first(self) -> Song | None:
        return next((booking.order.song for booking in self._bookings.values()), None)

    def add(self, song: Song, again: bool = True) -> Booking:
        """A song that is there keeps its place. `again` looks afresh at one that is done: its lyrics may be new."""
        order, booking = self._order_for(song), self._bookings.get(song.id)
        if not booking or booking.order != order or (again and booking.future.done()):
            if booking:
                booking.future.cancel()
            future = self._crew.dance(Need.QUEUED, order, deliver=False)
            booking = self._bookings[song.id] = Booking(order, future)
            future.add_done_callback(partial(self._on_done, song))
        if len(self._bookings) > LONGEST:
            self.take(next(iter(self._bookings)))
        return booking

    def take(self, song: str) -> Booking | None:
        """Remove a song, and return its booking if work on it has begun."""
        booking = self._bookings.pop(song, None)
        return booking if booking and not booking.future.cancel() else None

    def reorder(self, song: str) -> None:
        """Make a queued song's dance anew if its order has changed."""
        booking = self._bookings.get(song)
        if booking:
            self.add(booking.order.song, again=False)

    def refresh(self) -> None:
        for song in list(islice(self._bookings, AHEAD)):
            self.reorder(song)
