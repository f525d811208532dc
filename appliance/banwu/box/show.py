"""The show: which song is on, where the player has got to in it, and the dance that goes with it."""

import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from msgspec import Struct

from banwu.box.clock import Clock
from banwu.box.config import Settings
from banwu.box.crew import Crew, Need
from banwu.box.folded import load_cached
from banwu.box.naming import Song, readable
from banwu.box.orders import Order, OutOfReach, Rehearsed, rehearsal
from banwu.box.song_queue import Booking, SongQueue
from banwu.box.turn import Change, Turn
from banwu.choreo.plan import NEAR
from banwu.errors import BanwuError, FileError
from banwu.stage.wire import Mode
from banwu.text import plain

REPLAN_LEAD = 0.4  # seconds allowed for planning again; a dance that comes later still fades in
FROM_THE_TOP = 2.0  # seconds; a jump to before this starts the song anew
RETRY = 5.0  # seconds before a file that was out of reach is tried again

log = logging.getLogger(__name__)


class NoSong(BanwuError):
    """There is nothing to play or seek."""


class Playback(Struct, frozen=True):
    song: Song | None
    mode: Mode
    position: float
    playing: bool
    rate: float
    error: str | None


def never_danced(song: Song, settings: Settings) -> bool:
    names, path = plain(f"{readable(song.path.name)}\n{song.title}\n{song.artist}"), plain(readable(song.path))
    return any(
        entry == song.id or entry in (path if "/" in entry else names) for entry in map(plain, settings.never_dance)
    )


class Show:
    """Any thread may call it. The frame loop reads `turn` alone, and never waits."""

    def __init__(self, crew: Crew, settings: Callable[[], Settings], order_for: Callable[[Song], Order]) -> None:
        self.turn = Turn()
        self.queue = SongQueue(crew, order_for)
        self._crew, self._settings, self._order_for = crew, settings, order_for
        self._lock = threading.RLock()
        self._loader = ThreadPoolExecutor(1, "loader")
        self._clock = Clock()
        self._booking: Booking | None = None  # the latest for the song that is on
        self._resting = False  # as last asked
        self._reported = 0.0
        self._kept_until = 0.0  # before this time of the song, its dance is from earlier settings
        self._retry_at = math.inf

    def enqueue(self, song: Song) -> Booking:
        with self._lock:
            return self.queue.add(song)

    def booking_of(self, song: str) -> Booking | None:
        """The latest for a song that is on or queued."""
        current = self._booking
        return self.queue.get(song) or (current if current and current.order.song.id == song else None)

    def unqueue(self, song: str) -> None:
        with self._lock:
            self.queue.take(song)

    def report(
        self,
        now: float,
        song: Song | None = None,
        position: float | None = None,
        playing: bool | None = None,
        rate: float | None = None,
    ) -> None:
        """What a player said at `now` on the steady clock. Whatever it left out carries on."""
        with self._lock:
            if now < self._reported:  # overtaken by a later report
                return
            self._reported = now
            turn, was = self.turn, self.turn.reading(now)
            if song and (not turn.song or song.id != turn.song.id):
                self._start(song, now, position or 0.0, playing is not False, rate)
                return
            if not turn.song:
                raise NoSong("no song is on: name one")
            if song and playing and position is None and turn.mode(was) == "idle":
                position = 0.0
            self._clock.report(now, position, bool(turn.reading.rate) if playing is None else playing, rate)
            reading = self._clock.reading
            jumped = reading.jumps != turn.reading.jumps
            self.turn = replace(turn.at(math.inf) if jumped else turn, reading=reading).at(reading.position)
            if jumped and reading.position < min(FROM_THE_TOP, was - FROM_THE_TOP):
                self.queue.take(turn.song.id)
                if self._booking and (order := self._order_for(turn.song)) != self._booking.order:
                    self._book(order)
            if jumped and reading.position < min(was, self._kept_until):
                self._book(self._order_again(turn.song))

    def seek(self, now: float, position: float) -> None:
        with self._lock:
            self._clock.forget()
            self.report(now, position=position)

    def skip(self, now: float) -> None:
        with self._lock:
            if song := self.queue.first():
                self._start(song, now, 0.0, True, None)
            else:
                self.stop()

    def stop(self) -> None:
        with self._lock:
            if self.turn.song:
                self._withdraw()
                self.turn = Turn(revision=self.turn.at(math.inf).revision + 1)

    def playback(self) -> Playback:
        position = (turn := self.turn).reading(time.monotonic())
        mode = turn.at(position).mode(position)
        position = min(position, turn.dance.duration) if turn.dance else position
        playing = bool(turn.reading.rate) and mode != "idle"
        return Playback(turn.song, mode, position, playing, self._clock.stated_rate, turn.error)

    def refresh(self) -> None:
        """Follow a change of settings, labels or takes."""
        with self._lock:
            if song := self.turn.song:
                position = self.turn.reading(time.monotonic())
                if (resting := self._should_rest(song)) != self._resting:
                    self._resting = resting
                    self._defer(Change(self.turn.next_bar(position), resting=resting))
                if self._booking and (order := self._order_again(song)) != self._booking.order:
                    bar = self.turn.next_bar(position + REPLAN_LEAD) - NEAR
                    self._book(order, bar if self.turn.mode(position) == "dancing" and position > 0 else None)
            self.queue.refresh()

    def tick(self) -> None:
        """Let go of dances that have been replaced, and try again for one whose file was out of reach."""
        with self._lock:
            self.turn = self.turn.at(self.turn.reading(now := time.monotonic()))
            if self.turn.song and now > self._retry_at:
                self._book(self._order_again(self.turn.song))

    def _start(self, song: Song, now: float, position: float, playing: bool, rate: float | None) -> None:
        self._withdraw()
        self._clock, self._resting = Clock(), self._should_rest(song)
        self._clock.report(now, position, playing, rate)
        revision = self.turn.at(math.inf).revision + 1
        self.turn = Turn(song, self._clock.reading, resting=self._resting, revision=revision)
        order, booking = self._order_for(song), self.queue.take(song.id)
        if booking and booking.order == order:
            self._await(booking, 0.0)
        else:
            self._book(order)
        self.queue.refresh()

    def _order_again(self, song: Song) -> Order:
        """The song that is on keeps its moves: a new pack comes in with the next."""
        order = self._order_for(song)
        return replace(order, pack=self._booking.order.pack) if self._booking else order

    def _should_rest(self, song: Song) -> bool:
        return not (settings := self._settings()).dancing or never_danced(song, settings)

    def _withdraw(self) -> None:
        if self._booking:
            self._booking.future.cancel()
        self._booking, self._retry_at = None, math.inf

    def _book(self, order: Order, after: float | None = None) -> None:
        self._withdraw()
        if after is None:
            future = self._crew.on_song(Need.PLAYING, order.song, rehearsal.rehearse, order, True)
        else:
            dance = self.turn.at(after).dance
            future = self._crew.on_song(Need.PLAYING, order.song, rehearsal.replan, order, dance, after)
        self._await(Booking(order, future), after or 0.0)

    def _await(self, booking: Booking, after: float) -> None:
        self._booking, self._kept_until = booking, after
        # A future keeps its callbacks. One that held the booking would make a cycle, and a dance would outstay it.
        booking.future.add_done_callback(lambda future: self._loader.submit(self._receive, future))

    def _receive(self, future: Future[Rehearsed]) -> None:
        """A dance that was queued is read from the cache here, so it never waits for a busy worker."""
        if future.cancelled():
            return
        error, dance = future.exception(), None
        if not error and not (dance := future.result().dance) and (file := future.result().file):
            with suppress(FileError):
                dance = load_cached(file)
        with self._lock:
            if not (booking := self._booking) or booking.future is not future:
                return
            if error:
                log.warning("%s", error)
                self._retry_at = time.monotonic() + RETRY if isinstance(error, OutOfReach) else math.inf
                self.turn = self.turn if self.turn.dance else replace(self.turn, error=readable(str(error)))
            elif not dance:
                self._book(booking.order)
            else:
                self._defer(Change(self._kept_until or -math.inf, dance))

    def _defer(self, change: Change) -> None:
        turn = replace(self.turn, changes=(*self.turn.changes, change), error=None if change.dance else self.turn.error)
        self.turn = turn.at(turn.reading(time.monotonic()))
