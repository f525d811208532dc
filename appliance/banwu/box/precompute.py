"""Hearing a whole library ahead of time. Each song is kept as it is heard, so a kill loses only those in hand."""

import queue
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait

from banwu.box.catalogue import Catalogue, Outcome
from banwu.box.crew import CONFIRM_SECONDS, insist
from banwu.box.file_stamp import FileStamp
from banwu.box.naming import Song
from banwu.box.orders import OutOfReach, rehearsal
from banwu.box.pacing import ReadCap
from banwu.box.worker import BACKGROUND, Worker, WorkerLost
from banwu.errors import BanwuError

RECENT = 50  # songs whose pace foretells the rest
GLANCE = 0.2  # seconds between looks at whether to go on

_idle_workers: queue.SimpleQueue[Worker] = queue.SimpleQueue()
_all_workers: list[Worker] = []


def hear_apart(song: Song, version: str, patience: float) -> Outcome:
    """Hear a song in a process of its own, so that neither a thread nor a Dask worker is lost with it."""
    try:
        worker = _idle_workers.get_nowait()
    except queue.Empty:
        _all_workers.append(worker := Worker(BACKGROUND))
    try:
        outcome = insist(worker, patience, song, rehearsal.hear, song)
    except WorkerLost as lost:
        return Outcome(song.id, version, str(lost), None)
    finally:
        _idle_workers.put(worker)
    if outcome.version != version:
        raise BanwuError("a worker hears with other models than this machine: install the same banwu on all of them")
    return outcome


def dismiss_workers() -> None:
    """Give their memory back, and end what they are in the middle of."""
    while not _idle_workers.empty():
        _idle_workers.get()
    while _all_workers:
        _all_workers.pop().close()


def current_version() -> str:
    """Of the hearing, from a new worker that then stays for the songs."""
    _all_workers.append(worker := Worker(BACKGROUND))
    version = worker.call(CONFIRM_SECONDS, rehearsal.version)
    _idle_workers.put(worker)
    return version


class Precompute:
    def __init__(self, catalogue: Catalogue, version: str, patience: float, read_cap: float) -> None:
        self.song: Song | None = None  # the latest to be started
        self._catalogue, self._version, self._patience = catalogue, version, patience
        self._cap = ReadCap(read_cap)
        self._finished: deque[float] = deque(maxlen=RECENT)

    def seconds_for(self, songs: int) -> float | None:
        times = self._finished.copy()
        return songs * (times[-1] - times[0]) / (len(times) - 1) if len(times) > 1 else None

    def run(
        self, executor: Executor, at_once: int, may_go_on: Callable[[], bool] = lambda: True
    ) -> Iterator[tuple[Song, str | None]]:
        """Go once through the songs that have no outcome, yielding each with the reason why it failed, if it did."""
        self._catalogue.keep_note("hearing", self._version)
        self._finished.clear()
        running: dict[Future[Outcome], tuple[Song, FileStamp]] = {}
        try:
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
                running[executor.submit(hear_apart, song, self._version, self._patience)] = song, file
                self.song = song
            while running:
                yield from self._collect(running, None)
        finally:
            self.song = None

    def _unheard(self) -> Iterator[tuple[Song, FileStamp]]:
        after = ""
        while page := self._catalogue.unheard(after):
            yield from page
            after = page[-1][0].id

    def _collect(
        self, running: dict[Future[Outcome], tuple[Song, FileStamp]], seconds: float | None
    ) -> Iterator[tuple[Song, str | None]]:
        if not running:
            time.sleep(seconds or 0)
        for future in wait(running, seconds, FIRST_COMPLETED).done:
            song, file = running.pop(future)
            try:
                self._catalogue.keep(outcome := future.result(), heard_from=file)
            except OutOfReach as error:  # it stays unheard, for the next time round
                yield song, error.cause
            else:
                self._finished.append(time.monotonic())
                yield song, outcome.error
