"""The songs that are coming, each with its dance being made ready."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Literal

from msgspec import Struct

from banwu.box.explanations import Explanation, explain_song
from banwu.box.songs.titles import Song, readable
from banwu.box.workers.pool import Priority
from banwu.box.workers.requests import DanceRequest, PreparedDance
from banwu.box.workers.song_jobs import SongJobs

LONGEST = 1000  # songs; a player that queues and never plays must not fill the box
AHEAD = 10  # songs whose dances are made again as soon as a setting changes


class QueueEntry(Struct, frozen=True):
    song: Song
    state: Literal["preparing", "ready", "failed"]
    error: str | None = None
    warnings: tuple[str, ...] = ()
    explanation: Explanation | None = None  # of the error


@dataclass(frozen=True)
class Preparation:
    request: DanceRequest
    future: Future[PreparedDance]

    @property
    def finished(self) -> bool:
        return self.future.done() and not self.future.cancelled()

    @property
    def failed(self) -> bool:
        return self.finished and self.future.exception() is not None

    def entry(self) -> QueueEntry:
        if not self.finished:
            return QueueEntry(self.request.song, "preparing")
        if self.failed:
            error = readable(str(self.future.exception()))
            return QueueEntry(self.request.song, "failed", error, explanation=explain_song(error))
        return QueueEntry(self.request.song, "ready", warnings=self.future.result().findings.warnings)


class SongQueue:
    """One thread at a time changes it; any may read it."""

    def __init__(
        self,
        jobs: SongJobs,
        request_for: Callable[[Song], DanceRequest],
        on_done: Callable[[Song, Future[PreparedDance]], None],
    ) -> None:
        self._jobs, self._request_for, self._on_done = jobs, request_for, on_done
        self._preparations: dict[str, Preparation] = {}

    def entries(self) -> list[QueueEntry]:
        return [preparation.entry() for preparation in list(self._preparations.values())]

    def get(self, song: str) -> Preparation | None:
        return self._preparations.get(song)

    def first(self) -> Song | None:
        return next((preparation.request.song for preparation in self._preparations.values()), None)

    def add(self, song: Song, again: bool = True) -> Preparation:
        """A song that is there keeps its place. `again` looks afresh at one that is done: its lyrics may be new."""
        request, preparation = self._request_for(song), self._preparations.get(song.id)
        if not preparation or preparation.request != request or (again and preparation.future.done()):
            if preparation:
                preparation.future.cancel()
            future = self._jobs.dance(Priority.QUEUED, request, deliver=False)
            preparation = self._preparations[song.id] = Preparation(request, future)
            future.add_done_callback(partial(self._on_done, song))
        if len(self._preparations) > LONGEST:
            self.take(next(iter(self._preparations)))
        return preparation

    def take(self, song: str) -> Preparation | None:
        """Remove a song, and return its preparation if work on it has begun."""
        preparation = self._preparations.pop(song, None)
        return preparation if preparation and not preparation.future.cancel() else None

    def request_again(self, song: str) -> None:
        """Make a queued song's dance anew if its request has changed."""
        preparation = self._preparations.get(song)
        if preparation:
            self.add(preparation.request.song, again=False)

    def refresh(self) -> None:
        for song in list(islice(self._preparations, AHEAD)):
            self.request_again(song)
