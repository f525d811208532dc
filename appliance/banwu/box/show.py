"""The show: which song is on, where the player has got to in it, and the dance that goes with it."""

import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from banwu.box.clock import Clock
from banwu.box.config import Settings
from banwu.box.crew import Crew, Need
from banwu.box.folded import load_cached
from banwu.box.naming import Song, readable
from banwu.box.never_dance import never_danced
from banwu.box.orders import Findings, Order, OutOfReach, Rehearsed, rehearsal
from banwu.box.song_queue import Booking, SongQueue
from banwu.box.turn import Change, Turn
from banwu.choreo.dance import Dance
from banwu.choreo.plan import NEAR
from banwu.errors import BanwuError, FileError
from banwu.stage.wire import Mode

REPLAN_LEAD = 0.4  # seconds allowed for planning again; a dance that comes later still fades in
FROM_THE_TOP = 2.0  # seconds; a jump to before this starts the song anew
RETRY = 5.0  # seconds before a file that was out of reach is tried again
MOST_FAULTS = 10  # songs with a plain dance that `status` names; the log has them all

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
    warnings: tuple[str, ...] = ()


class Show:
    """Any thread may call it. The frame loop reads `turn` alone, and never waits."""

    def __init__(self, crew: Crew, settings: Callable[[], Settings], order_for: Callable[[Song], Order]) -> None:
        self.turn = Turn()
        self.queue = SongQueue(crew, order_for, partial(_in_thread, self._queued_done))
        self.faults: dict[Path, str] = {}  # why each of these songs has the plain dance; replaced, never changed
        self._crew, self._settings, self._order_for = crew, settings, order_for
        self._lock = threading.RLock()
        self._clock = Clock()
        self._booking: Booking | None = None  # the latest for the song that is on
        self._findings = Findings()  # of the song that is on, once it has a dance
        self._resting = False  # as last asked
        self._reported = 0.0
        self._kept_until = 0.0  # before this time of the song, its dance is from earlier settings
        self._retry_at = math.inf

    def enqueue(self, song: Song) -> Booking:
        with self._lock:
            return self.queue.add(song)

    def latest_booking(self, song: str) -> Booking | None:
        """For a song that is queued or on. One whose order has changed is booked anew first."""
        with self._lock:
            self.queue.reorder(song)
            queued = self.queue.get(song)
            if queued or not self.turn.song or self.turn.song.id != song:
                return queued
            self._follow_changes(self.turn.song)
            return self._booking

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
            overtaken_by_later_report = now < self._reported
            if overtaken_by_later_report:
                return
            self._reported = now
            turn, was = self.turn, self.turn.reading(now)
            if song and (not turn.song or song.id != turn.song.id):
                self._start(song, now, position or 0.0, playing is not False, rate)
                return
            if not turn.song:
                raise NoSong("no song is on: name one")

            named_again_after_its_end = song and playing and position is None and turn.mode(was) == "idle"
            if named_again_after_its_end:
                position = 0.0
            if playing is None:
                playing = bool(turn.reading.rate)
            if song and song.path != turn.song.path:  # another copy, which may sound different under the same id
                self._start(song, now, was if position is None else position, playing, rate)
                return

            self._clock.report(now, position, playing, rate)
            reading = self._clock.reading
            jumped = reading.jumps != turn.reading.jumps
            carried_on = turn.at(math.inf) if jumped else turn  # after a jump, no change waits for its bar line
            self.turn = replace(carried_on, reading=reading).at(reading.position)
            if jumped:
                self._follow_jump(turn.song, was, reading.position)

    def seek(self, now: float, position: float) -> None:
        with self._lock:
            self._clock.forget()
            self.report(now, position=position)

    def skip(self, now: float) -> None:
        with self._lock:
            song = self.queue.first()
            if song:
                self._start(song, now, 0.0, True, None)
            else:
                self.stop()

    def stop(self) -> None:
        with self._lock:
            if self.turn.song:
                self._withdraw()
                self.turn = Turn(revision=self.turn.at(math.inf).revision + 1)

    def playback(self) -> Playback:
        turn = self.turn
        position = turn.reading(time.monotonic())
        mode = turn.at(position).mode(position)
        position = min(position, turn.dance.duration) if turn.dance else position
        playing = bool(turn.reading.rate) and mode != "idle"
        return Playback(turn.song, mode, position, playing, self._clock.stated_rate, turn.error, turn.warnings)

    def refresh(self) -> None:
        """Follow a change of settings, labels or takes."""
        with self._lock:
            if self.turn.song:
                self._follow_changes(self.turn.song)
            self.queue.refresh()

    def tick(self) -> None:
        """Let go of dances that have been replaced, and try again for one whose file was out of reach."""
        with self._lock:
            now = time.monotonic()
            self.turn = self.turn.at(self.turn.reading(now))
            if self.turn.song and now > self._retry_at:
                self._book(self._order_again(self.turn.song))

    def _start(self, song: Song, now: float, position: float, playing: bool, rate: float | None) -> None:
        self._withdraw()
        order, queued = self._order_for(song), self.queue.take(song.id)
        self._clock, self._findings = Clock(), Findings()
        self._resting = self._should_rest(order)
        self._clock.report(now, position, playing, rate)
        revision = self.turn.at(math.inf).revision + 1
        self.turn = Turn(song, self._clock.reading, resting=self._resting, revision=revision)
        if queued and queued.order == order and not queued.failed:
            self._await(queued, 0.0)
        else:
            self._book(order)
        self.queue.refresh()

    def _follow_jump(self, song: Song, was: float, position: float) -> None:
        at_the_top = position < FROM_THE_TOP
        started_anew = at_the_top and position < was - FROM_THE_TOP
        back_in_earlier_settings = position < min(was, self._kept_until)
        if started_anew:
            self.queue.take(song.id)
            order = self._order_for(song)
            if self._booking and order != self._booking.order:
                self._book(order)
                return
        if back_in_earlier_settings:
            self._book(self._order_again(song))
        elif at_the_top and self.turn.error:  # its file may have been repaired
            self.turn = replace(self.turn, error=None)
            self._book(self._order_again(song))
        elif at_the_top and self._booking and self._booking.finished:
            _in_thread(self._renew_if_outdated, self._booking, self._findings)

    def _renew_if_outdated(self, booking: Booking, findings: Findings) -> None:
        if findings.are_outdated():
            with self._lock:
                if self._booking is booking:
                    self._book(booking.order)

    def _follow_changes(self, song: Song) -> None:
        """Rest, or dance anew, as the settings and what people decided of the song that is on now have it."""
        order, position = self._order_again(song), self.turn.reading(time.monotonic())
        resting = self._should_rest(order)
        if resting != self._resting:
            self._resting = resting
            self._defer(Change(self.turn.next_bar(position) if self.turn.dance else -math.inf, resting=resting))
        if self._booking and order != self._booking.order:
            under_way = self.turn.mode(position) == "dancing" and position > 0
            self._book(order, self.turn.next_bar(position + REPLAN_LEAD) - NEAR if under_way else None)

    def _order_again(self, song: Song) -> Order:
        """The song that is on keeps its moves: a new pack comes in with the next."""
        order = self._order_for(song)
        if not self._booking or self._booking.order.pack == order.pack:
            return order
        kept = self._booking.order
        return replace(order, pack=kept.pack, brief=msgspec.structs.replace(order.brief, aliases=kept.brief.aliases))

    def _should_rest(self, order: Order) -> bool:
        settings = self._settings()
        return not settings.dancing or never_danced(order.song, settings, order.brief.aliases, self._findings.tags)

    def _withdraw(self) -> None:
        if self._booking:
            self._booking.future.cancel()
        self._booking, self._retry_at = None, math.inf

    def _book(self, order: Order, after: float | None = None) -> None:
        self._withdraw()
        if after is None:
            future = self._crew.dance(Need.PLAYING, order, deliver=True)
        else:
            dance = self.turn.at(after).dance
            future = self._crew.on_song(Need.PLAYING, order.song, rehearsal.replan, order, dance, after)
        self._await(Booking(order, future), after or 0.0)

    def _await(self, booking: Booking, after: float) -> None:
        self._booking, self._kept_until = booking, after
        # A future keeps its callbacks. One that held the booking would make a cycle, and a dance would outstay it.
        booking.future.add_done_callback(partial(_in_thread, self._receive))

    def _queued_done(self, song: Song, future: Future[Rehearsed]) -> None:
        """A song's hearing may lead to labels that it had under other tags, and so to another order."""
        if future.cancelled() or future.exception():
            return
        with self._lock:
            self._note_fault(song, future.result().findings.fault)
            self.queue.reorder(song.id)

    def _receive(self, future: Future[Rehearsed]) -> None:
        if future.cancelled():
            return
        error = future.exception()
        dance = None if error else _dance_in(future.result())
        with self._lock:
            booking = self._booking
            if not booking or booking.future is not future:
                return
            if error:
                self._fail(error)
            elif not dance:
                self._book(booking.order)
            else:
                self._put_on(booking, dance, future.result().findings)

    def _fail(self, error: BaseException) -> None:
        log.warning("%s", error)
        self._retry_at = time.monotonic() + RETRY if isinstance(error, OutOfReach) else math.inf
        if not self.turn.dance:
            self.turn = replace(self.turn, error=readable(str(error)))

    def _put_on(self, booking: Booking, dance: Dance, findings: Findings) -> None:
        """Only now are the song's tags and its recording known, and either may forbid or change this dance."""
        self._findings, self.turn = findings, replace(self.turn, warnings=findings.warnings)
        self._note_fault(booking.order.song, findings.fault)
        self._follow_changes(booking.order.song)
        if self._booking is booking:
            self._defer(Change(self._kept_until or -math.inf, dance))

    def _note_fault(self, song: Song, fault: str | None) -> None:
        faults = {path: why for path, why in self.faults.items() if path != song.path}
        if fault:
            faults[song.path] = fault
        self.faults = dict(list(faults.items())[-MOST_FAULTS:])

    def _defer(self, change: Change) -> None:
        turn = replace(self.turn, changes=(*self.turn.changes, change), error=None if change.dance else self.turn.error)
        self.turn = turn.at(turn.reading(time.monotonic()))


def _dance_in(rehearsed: Rehearsed) -> Dance | None:
    """A queued dance is read from the cache here, so it never waits for a busy worker. None if it must be made anew."""
    if rehearsed.dance:
        return rehearsed.dance
    if rehearsed.file and not rehearsed.findings.are_outdated():
        with suppress(FileError):
            return load_cached(rehearsed.file)
    return None


def _in_thread(work: Callable[..., None], *args: object) -> None:
    """Each has a thread of its own: one that waits on a dead share must not hold up another disk's song."""
    threading.Thread(target=work, args=args, name="loader", daemon=True).start()
