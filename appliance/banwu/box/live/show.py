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

from banwu.box.explanations import Explanation, explain_song
from banwu.box.live.clock import Clock
from banwu.box.live.never_dance import never_danced
from banwu.box.live.now_playing import NowPlaying, PendingChange
from banwu.box.live.song_queue import Preparation, SongQueue
from banwu.box.songs.titles import Song, readable
from banwu.box.state.config import Settings
from banwu.box.workers.long_dances import load_cached
from banwu.box.workers.pool import Priority
from banwu.box.workers.requests import DanceRequest, Findings, OutOfReach, PreparedDance
from banwu.box.workers.song_jobs import SongJobs
from banwu.box.workers.task_names import tasks
from banwu.choreo.dance import Dance
from banwu.choreo.plan import NEAR
from banwu.errors import BanwuError, FileError
from banwu.messages import Message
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
    explanation: Explanation | None = None  # of the error


class Show:
    """Any thread may call it. The frame loop reads `now_playing` alone, and never waits."""

    def __init__(
        self, jobs: SongJobs, settings: Callable[[], Settings], request_for: Callable[[Song], DanceRequest]
    ) -> None:
        self.now_playing = NowPlaying()
        self.queue = SongQueue(jobs, request_for, partial(_in_thread, self._queued_done))
        self.faults: dict[Path, str] = {}  # why each of these songs has the plain dance; replaced, never changed
        self.lost_song_at = -math.inf  # when the player named a song that cannot be found, until it moves on
        self._jobs, self._settings, self._request_for = jobs, settings, request_for
        self._lock = threading.RLock()
        self._clock = Clock()
        self._preparation: Preparation | None = None  # the latest for the song that is on
        self._findings = Findings()  # of the song that is on, once it has a dance
        self._resting = False  # as last asked
        self._reported = 0.0
        self._kept_until = 0.0  # before this time of the song, its dance is from earlier settings
        self._retry_at = math.inf

    def enqueue(self, song: Song) -> Preparation:
        with self._lock:
            return self.queue.add(song)

    def latest_preparation(self, song: str) -> Preparation | None:
        """For a song that is queued or on. One whose request has changed is prepared anew first."""
        with self._lock:
            self.queue.request_again(song)
            queued = self.queue.get(song)
            if queued or not self.now_playing.song or self.now_playing.song.id != song:
                return queued
            self._follow_changes(self.now_playing.song)
            return self._preparation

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
            now_playing, was = self.now_playing, self.now_playing.reading(now)
            if song and (not now_playing.song or song.id != now_playing.song.id):
                self._start(song, now, position or 0.0, playing is not False, rate)
                return
            if not now_playing.song:
                raise NoSong(Message("no_song_on"))

            named_again_after_its_end = song and playing and position is None and now_playing.mode(was) == "idle"
            if named_again_after_its_end:
                position = 0.0
            if playing is None:
                playing = bool(now_playing.reading.rate)
            if song and song.path != now_playing.song.path:  # another copy, which may sound different under the same id
                self._start(song, now, was if position is None else position, playing, rate)
                return

            self._clock.report(now, position, playing, rate)
            reading = self._clock.reading
            jumped = reading.jumps != now_playing.reading.jumps
            carried_on = (
                now_playing.at(math.inf) if jumped else now_playing
            )  # after a jump, no change waits for its bar line
            self.now_playing = replace(carried_on, reading=reading).at(reading.position)
            if jumped:
                self._follow_jump(now_playing.song, was, reading.position)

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
        self.lost_song_at = -math.inf
        self._end_song(barred=False)

    def stop_for(self, missing: Song) -> None:
        """The player has moved on to a song that cannot be found. Its name may still forbid dancing by ear."""
        self.lost_song_at = time.monotonic()
        self._end_song(barred=never_danced(missing, self._settings()))

    def playback(self) -> Playback:
        now_playing = self.now_playing
        position = now_playing.reading(time.monotonic())
        mode = now_playing.at(position).mode(position)
        position = min(position, now_playing.dance.duration) if now_playing.dance else position
        playing = bool(now_playing.reading.rate) and mode != "idle"
        rate, error = self._clock.stated_rate, now_playing.error
        return Playback(
            now_playing.song, mode, position, playing, rate, error, now_playing.warnings, explain_song(error)
        )

    def is_preparing(self) -> bool:
        """Whether a dance for the song that is on is being made."""
        preparation = self._preparation
        return preparation is not None and not preparation.future.done()

    def refresh(self) -> None:
        """Follow a change of settings, labels or takes."""
        with self._lock:
            if self.now_playing.song:
                self._follow_changes(self.now_playing.song)
            self.queue.refresh()

    def tick(self) -> None:
        """Let go of dances that have been replaced, and try again for one whose file was out of reach."""
        with self._lock:
            now = time.monotonic()
            self.now_playing = self.now_playing.at(self.now_playing.reading(now))
            if self.now_playing.song and now > self._retry_at:
                self._prepare(self._request_again(self.now_playing.song))

    def _end_song(self, barred: bool) -> None:
        with self._lock:
            self._withdraw()
            revision = self.now_playing.at(math.inf).revision
            if self.now_playing.song:
                revision += 1
            self.now_playing = NowPlaying(resting=barred, barred=barred, revision=revision)

    def _start(self, song: Song, now: float, position: float, playing: bool, rate: float | None) -> None:
        self._withdraw()
        self.lost_song_at = -math.inf
        request, queued = self._request_for(song), self.queue.take(song.id)
        self._clock, self._findings = Clock(), Findings()
        barred = self._is_barred(request)
        self._resting = barred or not self._settings().dancing
        self._clock.report(now, position, playing, rate)
        revision = self.now_playing.at(math.inf).revision + 1
        self.now_playing = NowPlaying(
            song, self._clock.reading, resting=self._resting, barred=barred, revision=revision
        )
        if queued and queued.request == request and not queued.failed:
            self._await(queued, 0.0)
        else:
            self._prepare(request)
        self.queue.refresh()

    def _follow_jump(self, song: Song, was: float, position: float) -> None:
        at_the_top = position < FROM_THE_TOP
        started_anew = at_the_top and position < was - FROM_THE_TOP
        back_in_earlier_settings = position < min(was, self._kept_until)
        if started_anew:
            self.queue.take(song.id)
            request = self._request_for(song)
            if self._preparation and request != self._preparation.request:
                self._prepare(request)
                return
        if back_in_earlier_settings:
            self._prepare(self._request_again(song))
        elif at_the_top and self.now_playing.error:  # its file may have been repaired
            self.now_playing = replace(self.now_playing, error=None)
            self._prepare(self._request_again(song))
        elif at_the_top and self._preparation and self._preparation.finished:
            _in_thread(self._renew_if_outdated, self._preparation, self._findings)

    def _renew_if_outdated(self, preparation: Preparation, findings: Findings) -> None:
        if findings.are_outdated():
            with self._lock:
                if self._preparation is preparation:
                    self._prepare(preparation.request)

    def _follow_changes(self, song: Song) -> None:
        """Rest, or dance anew, as the settings and what people decided of the song that is on now have it."""
        request, position = self._request_again(song), self.now_playing.reading(time.monotonic())
        self.now_playing = replace(self.now_playing, barred=self._is_barred(request))
        resting = self.now_playing.barred or not self._settings().dancing
        if resting != self._resting:
            self._resting = resting
            self._defer(
                PendingChange(
                    self.now_playing.next_bar(position) if self.now_playing.dance else -math.inf, resting=resting
                )
            )
        if self._preparation and request != self._preparation.request:
            under_way = self.now_playing.mode(position) == "dancing" and position > 0
            self._prepare(request, self.now_playing.next_bar(position + REPLAN_LEAD) - NEAR if under_way else None)

    def _request_again(self, song: Song) -> DanceRequest:
        """The song that is on keeps its moves: a new pack comes in with the next."""
        request = self._request_for(song)
        if not self._preparation or self._preparation.request.pack == request.pack:
            return request
        kept = self._preparation.request
        return replace(
            request, pack=kept.pack, brief=msgspec.structs.replace(request.brief, aliases=kept.brief.aliases)
        )

    def _is_barred(self, request: DanceRequest) -> bool:
        return never_danced(request.song, self._settings(), request.brief.aliases, self._findings.tags)

    def _withdraw(self) -> None:
        if self._preparation:
            self._preparation.future.cancel()
        self._preparation, self._retry_at = None, math.inf

    def _prepare(self, request: DanceRequest, after: float | None = None) -> None:
        self._withdraw()
        if after is None:
            future = self._jobs.dance(Priority.PLAYING, request, deliver=True)
        else:
            dance = self.now_playing.at(after).dance
            future = self._jobs.on_song(Priority.PLAYING, request.song, tasks.replan, request, dance, after)
        self._await(Preparation(request, future), after or 0.0)

    def _await(self, preparation: Preparation, after: float) -> None:
        self._preparation, self._kept_until = preparation, after
        # A future keeps its callbacks. One that held the preparation would make a cycle, and a dance would outstay it.
        preparation.future.add_done_callback(partial(_in_thread, self._receive))

    def _queued_done(self, song: Song, future: Future[PreparedDance]) -> None:
        """A song's hearing may lead to labels that it had under other tags, and so to another request."""
        if future.cancelled() or future.exception():
            return
        with self._lock:
            self._note_fault(song, future.result().findings.fault)
            self.queue.request_again(song.id)

    def _receive(self, future: Future[PreparedDance]) -> None:
        if future.cancelled():
            return
        error = future.exception()
        dance = None if error else _dance_in(future.result())
        with self._lock:
            preparation = self._preparation
            if not preparation or preparation.future is not future:
                return
            if error:
                self._fail(error)
            elif not dance:
                self._prepare(preparation.request)
            else:
                self._put_on(preparation, dance, future.result().findings)

    def _fail(self, error: BaseException) -> None:
        log.warning("%s", error)
        self._retry_at = time.monotonic() + RETRY if isinstance(error, OutOfReach) else math.inf
        if not self.now_playing.dance:
            self.now_playing = replace(self.now_playing, error=readable(str(error)))

    def _put_on(self, preparation: Preparation, dance: Dance, findings: Findings) -> None:
        """Only now are the song's tags and its recording known, and either may forbid or change this dance."""
        self._findings, self.now_playing = findings, replace(self.now_playing, warnings=findings.warnings)
        self._note_fault(preparation.request.song, findings.fault)
        self._follow_changes(preparation.request.song)
        if self._preparation is preparation:
            self._defer(PendingChange(self._kept_until or -math.inf, dance))

    def _note_fault(self, song: Song, fault: str | None) -> None:
        faults = {path: why for path, why in self.faults.items() if path != song.path}
        if fault:
            faults[song.path] = fault
        self.faults = dict(list(faults.items())[-MOST_FAULTS:])

    def _defer(self, change: PendingChange) -> None:
        now_playing = replace(
            self.now_playing,
            changes=(*self.now_playing.changes, change),
            error=None if change.dance else self.now_playing.error,
        )
        self.now_playing = now_playing.at(now_playing.reading(time.monotonic()))


def _dance_in(prepared: PreparedDance) -> Dance | None:
    """A queued dance is read from the cache here, so it never waits for a busy worker. None if it must be made anew."""
    if prepared.dance:
        return prepared.dance
    if prepared.file and not prepared.findings.are_outdated():
        with suppress(FileError):
            return load_cached(prepared.file)
    return None


def _in_thread(work: Callable[..., None], *args: object) -> None:
    """Each has a thread of its own: one that waits on a dead share must not hold up another disk's song."""
    threading.Thread(target=work, args=args, name="loader", daemon=True).start()
