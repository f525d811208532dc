"""Hearing a whole library ahead of time. Each song is kept as it is heard, so a kill loses only those in hand."""

import queue
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from typing import TypeVar

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.songs.file_stamp import FileStamp
from banwu.box.songs.titles import Song
from banwu.box.workers.pool import CONFIRM_SECONDS, call_with_retry
from banwu.box.workers.process import BACKGROUND, Worker, WorkerLost
from banwu.box.workers.read_limits import ReadCap
from banwu.box.workers.requests import Heard, OutOfReach, tasks
from banwu.errors import BanwuError

T = TypeVar("T")
Report = tuple[Song, str | None]  # a song, and why it failed if it did
Running = dict[Future[Heard], tuple[Song, FileStamp]]

RECENT = 50  # songs whose pace foretells the rest
RECORDINGS_A_ROUND = 50  # old hearings that get their recording's id before new songs are looked for again
GLANCE = 0.2  # seconds between looks at whether to go on

_idle_workers: queue.SimpleQueue[Worker] = queue.SimpleQueue()
_all_workers: list[Worker] = []


def hear_apart(song: Song, version: str, patience: float) -> Heard:
    try:
        heard = _apart(tasks.examine, song, patience)
    except WorkerLost as lost:
        return Heard(Outcome(song.id, version, str(lost), None))
    if heard.outcome.version != version:
        raise BanwuError("a worker hears with other models than this machine: install the same banwu on all of them")
    return heard


def identify_apart(song: Song, patience: float) -> str:
    try:
        return _apart(tasks.identify, song, patience)
    except WorkerLost:
        return song.id  # it stands in for the recording's, so that the song is not tried for ever


def _apart(task: Callable[[Song], T], song: Song, patience: float) -> T:
    """Work on a song in a process of its own, so that neither a thread nor a Dask worker is lost with it."""
    try:
        worker = _idle_workers.get_nowait()
    except queue.Empty:
        worker = _new_worker()
    try:
        return call_with_retry(worker, patience, song, task, song)
    finally:
        _idle_workers.put(worker)


def _new_worker() -> Worker:
    worker = Worker(BACKGROUND)
    _all_workers.append(worker)
    return worker


def dismiss_workers() -> None:
    """Give their memory back, and end what they are in the middle of."""
    while not _idle_workers.empty():
        _idle_workers.get()
    while _all_workers:
        _all_workers.pop().close()


def current_version() -> str:
    """Of the hearing, from a new worker that then stays for the songs."""
    worker = _new_worker()
    version = worker.call(CONFIRM_SECONDS, tasks.version)
    _idle_workers.put(worker)
    return version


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

    def run(self, executor: Executor, at_once: int, may_go_on: Callable[[], bool] = lambda: True) -> Iterator[Report]:
        """Hear every file that needs it. Then give the hearings that lack one the id of their recording."""
        self._catalogue.keep_note("hearing", self._version)
        self._finished.clear()
        self._out_of_reach.clear()
        identified_up_to = ""
        try:
            while may_go_on():
                kept_before = self._kept
                yield from self._hear_unheard(executor, at_once, may_go_on)
                if self._kept > kept_before:  # a flawed file's other copies now need hearings of their own
                    continue
                page = self._catalogue.without_recording(identified_up_to, RECORDINGS_A_ROUND)
                if not page:
                    return
                for song, file in page:
                    time.sleep(self._cap.wait_for(file.size))
                    if not may_go_on():
                        return
                    yield self._identify(executor, song)
                    identified_up_to = song.id
        finally:
            self.song = None

    def _hear_unheard(self, executor: Executor, at_once: int, may_go_on: Callable[[], bool]) -> Iterator[Report]:
        running: Running = {}
        for song, file in self._unheard():
            while len(running) >= at_once:
                yield from self._collect(running, None)
            if self._catalogue.outcome_for(song.id, file, self._version):  # it was queued meanwhile
                yield song, None
                continue
            due = time.monotonic() + self._cap.wait_for(file.size)
            while (rest := due - time.monotonic()) > 0:
                yield from self._collect(running, min(rest, GLANCE))
            if not may_go_on():
                break
            self.song = song
            running[executor.submit(hear_apart, song, self._version, self._patience)] = song, file
        while running:
            yield from self._collect(running, None)

    def _unheard(self) -> Iterator[tuple[Song, FileStamp]]:
        after = ""
        while page := self._catalogue.unheard(after):
            yield from ((song, file) for song, file in page if file.path not in self._out_of_reach)
            after = page[-1][0].id

    def _collect(self, running: Running, seconds: float | None) -> Iterator[Report]:
        if not running:
            time.sleep(seconds or 0)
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

    def _identify(self, executor: Executor, song: Song) -> Report:
        self.song = song
        try:
            recording = executor.submit(identify_apart, song, self._patience).result()
        except OutOfReach as error:
            return song, error.cause
        self._catalogue.keep_recording(song.id, recording)
        return song, None
