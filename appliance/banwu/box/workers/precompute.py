"""Hearing a whole library ahead of time. Each song is kept as it is heard, so a kill loses only those in hand."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from typing import Any

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.songs.file_stamp import FileStamp
from banwu.box.songs.titles import Song
from banwu.box.workers.process import Worker, WorkerLost
from banwu.box.workers.read_limits import ReadCap
from banwu.box.workers.requests import Heard, OutOfReach
from banwu.box.workers.song_jobs import call_with_retry
from banwu.box.workers.task_names import tasks
from banwu.errors import BanwuError
from banwu.music.prints.songprint import NO_PRINT, StoredPrint

Submit = Callable[[Callable[[Worker], Any]], Future[Any]]  # the job may be sent to another machine
Report = tuple[Song, str | None]  # a song, and why it failed if it did
Running = dict[Future[Heard], tuple[Song, FileStamp]]

RECENT = 50  # songs whose pace foretells the rest
RECORDINGS_A_ROUND = 50  # old hearings that get their recording's id and print before new songs are looked for again


def _hear(song: Song, version: str, patience: float, worker: Worker) -> Heard:
    try:
        heard = call_with_retry(worker, patience, song, tasks.examine, song)
    except WorkerLost as lost:
        return Heard(Outcome(song.id, version, str(lost), None))
    if heard.outcome.version != version:
        raise BanwuError("a worker hears with other models than this machine: install the same banwu on all of them")
    return heard


def _identify(song: Song, patience: float, worker: Worker) -> tuple[str, StoredPrint]:
    try:
        return call_with_retry(worker, patience, song, tasks.identify, song)
    except WorkerLost:
        return song.id, NO_PRINT.to_stored()  # they stand in, so that the song is not tried for ever


class Precompute:
    def __init__(self, catalogue: Catalogue, version: str, patience: float, read_cap: float) -> None:
        self.song: Song | None = None  # the latest to be started
        self._catalogue, self._version, self._patience = catalogue, version, patience
        self._cap = ReadCap(read_cap)
        self._finished: deque[float] = deque(maxlen=RECENT)
        self._kept = 0  # outcomes
        self._out_of_reach: set[bytes] = set()  # paths, which stay unheard until the next run

    def seconds_for(self, songs: int) -> float | None:
        times = self._finished.copy()
        return songs * (times[-1] - times[0]) / (len(times) - 1) if len(times) > 1 else None

    def run(self, submit: Submit, at_once: int, may_go_on: Callable[[], bool] = lambda: True) -> Iterator[Report]:
        """Hear every file that needs it. Then give the hearings that lack them a recording's id and a print."""
        self._catalogue.keep_note("hearing", self._version)
        self._finished.clear()
        self._out_of_reach.clear()
        identified_up_to = ""
        try:
            while may_go_on():
                kept_before = self._kept
                yield from self._hear_unheard(submit, at_once, may_go_on)
                if self._kept > kept_before:  # a flawed file's other copies now need hearings of their own
                    continue
                page = self._catalogue.unidentified(identified_up_to, RECORDINGS_A_ROUND)
                if not page:
                    return
                for song, file in page:
                    time.sleep(self._cap.wait_for(file.size))
                    if not may_go_on():
                        return
                    yield self._identify(submit, song)
                    identified_up_to = song.id
        finally:
            self.song = None

    def _hear_unheard(self, submit: Submit, at_once: int, may_go_on: Callable[[], bool]) -> Iterator[Report]:
        running: Running = {}
        for song, file in self._unheard():
            while len(running) >= at_once:
                yield from self._collect(running, None)
            if self._catalogue.outcome_for(song.id, file, self._version):  # it was queued meanwhile
                yield song, None
                continue
            due = time.monotonic() + self._cap.wait_for(file.size)
            while running and time.monotonic() < due:
                yield from self._collect(running, due - time.monotonic())
            time.sleep(max(due - time.monotonic(), 0))  # the rest that the cap on reading asks for
            if not may_go_on():
                break
            self.song = song
            running[submit(partial(_hear, song, self._version, self._patience))] = song, file
        while running:
            yield from self._collect(running, None)

    def _unheard(self) -> Iterator[tuple[Song, FileStamp]]:
        after = ""
        while page := self._catalogue.unheard(after):
            yield from ((song, file) for song, file in page if file.path not in self._out_of_reach)
            after = page[-1][0].id

    def _collect(self, running: Running, seconds: float | None) -> Iterator[Report]:
        for future in wait(running, seconds, FIRST_COMPLETED).done:
            song, file = running.pop(future)
            try:
                heard = future.result()
            except OutOfReach as error:
                self._out_of_reach.add(file.path)
                yield song, error.cause
                continue
            self._catalogue.keep_lyric_warnings(song, heard.lyric_warnings)
            self._catalogue.keep(heard.outcome, heard_from=file)
            self._kept += 1
            self._finished.append(time.monotonic())
            yield song, heard.outcome.error

    def _identify(self, submit: Submit, song: Song) -> Report:
        self.song = song
        try:
            recording, printed = submit(partial(_identify, song, self._patience)).result()
        except OutOfReach as error:
            return song, error.cause
        self._catalogue.keep_identity(song.id, recording, printed)
        return song, None
