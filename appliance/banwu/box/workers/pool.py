"""Work that somebody is waiting for, in order of need."""

import itertools
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, TypeVar

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.songs.file_stamp import file_stamp
from banwu.box.songs.titles import Song
from banwu.box.workers.process import FOREGROUND, Worker, WorkerLost
from banwu.box.workers.requests import DanceRequest, OutOfReach, PreparedDance, tasks
from banwu.errors import BanwuError, FileError

T = TypeVar("T")
CONFIRM_SECONDS = 120  # for a fresh worker to start, and to read half a megabyte


class Priority(IntEnum):
    PLAYING = 0
    ASKED = 1  # by the console
    QUEUED = 2


# Seconds that the first worker must have spent on one job before a second is started for work of that need.
HELD_UP = {Priority.PLAYING: 1.5, Priority.ASKED: 4.0, Priority.QUEUED: 10.0}


def call_with_retry(worker: Worker, patience: float, song: Song, task: Callable[..., T], *args: object) -> T:
    """Do a task on a song, twice if need be: a worker may die through no fault of the song, or wait on a dead share.

    `WorkerLost` therefore means that the song is to blame.
    """
    with suppress(OSError):
        patience += song.path.stat().st_size / 1e6
    with suppress(WorkerLost):
        worker.call(CONFIRM_SECONDS, tasks.version)  # its start does not count against the song
        return worker.call(patience, task, *args)
    try:
        worker.call(CONFIRM_SECONDS, tasks.confirm, song)
    except WorkerLost as lost:
        raise OutOfReach(song.path, "cannot be read: its disk does not answer, or workers cannot start") from lost
    return worker.call(patience, task, *args)


@dataclass(order=True)
class _Job:
    need: Priority
    serial: int
    work: Callable[[Worker], Any] = field(compare=False)
    future: Future[Any] = field(compare=False, default_factory=Future)


class WorkerPool:
    """One worker stays warm. A spare one starts only while the first is held up."""

    def __init__(self, catalogue: Catalogue, patience: float) -> None:
        self.version = ""  # of the hearing, once the worker has started
        self.trouble: str | None = None
        self._catalogue, self._patience = catalogue, patience
        self._jobs: list[_Job] = []
        self._serials = itertools.count()
        self._news = threading.Condition()
        self._first, self._spare = Worker(FOREGROUND), Worker(FOREGROUND)
        self._since: dict[Worker, float] = {}
        self._closed = False
        self._warm = threading.Event()

    def start(self) -> None:
        self.submit(Priority.PLAYING, self._warm_up)
        for worker in (self._first, self._spare):
            threading.Thread(target=self._serve, args=[worker], name="workers", daemon=True).start()

    def close(self) -> None:
        with self._news:
            self._closed = True
            self._news.notify_all()
        self._first.close()
        self._spare.close()

    @property
    def busy(self) -> bool:
        """Whether background work should make way. A job that has hung does not hold it up."""
        return any(time.monotonic() - since < HELD_UP[Priority.QUEUED] for since in list(self._since.values()))

    def wait_for_version(self) -> str:
        self._warm.wait()
        if not self.version:  # perhaps the first worker was only killed
            self.submit(Priority.QUEUED, self._warm_up).result()
        if not self.version:
            raise BanwuError(self.trouble)
        return self.version

    def on_song(self, need: Priority, song: Song, task: Callable[..., T], *args: object) -> Future[T]:
        def work(worker: Worker) -> T:
            try:
                return call_with_retry(worker, self._patience, song, task, *args)
            except WorkerLost as lost:
                self._keep_failure(song, str(lost))
                raise FileError(song.path, str(lost)) from lost

        return self.submit(need, work)

    def dance(self, need: Priority, request: DanceRequest, deliver: bool) -> Future[PreparedDance]:
        """Where making a heard song's dance hangs or crashes the worker, the song gets the plain dance."""

        def work(worker: Worker) -> PreparedDance:
            try:
                return call_with_retry(worker, self._patience, request.song, tasks.prepare_dance, request, deliver)
            except WorkerLost as lost:
                fault = str(lost)
            self._keep_failure(request.song, fault)
            try:
                return worker.call(CONFIRM_SECONDS, tasks.prepare_plain_dance, request, f"it {fault}")
            except WorkerLost as lost:
                raise FileError(request.song.path, fault) from lost

        return self.submit(need, work)

    def ask(self, task: Callable[..., T], *args: object) -> Future[T]:
        return self.submit(Priority.ASKED, lambda worker: worker.call(self._patience, task, *args))

    def submit(self, need: Priority, work: Callable[[Worker], T]) -> Future[T]:
        """Cancelling the future withdraws a job that has not started."""
        job = _Job(need, next(self._serials), work)
        with self._news:
            self._jobs = [*(job for job in self._jobs if not job.future.cancelled()), job]
            self._news.notify_all()
        return job.future

    def _keep_failure(self, song: Song, reason: str) -> None:
        """Only for a file that was never heard: if it was, the fault lies in a later step."""
        file = file_stamp(song.path)
        with suppress(FileError):
            if file and self.version and not self._catalogue.outcome_for(song.id, file, self.version):
                self._catalogue.keep(Outcome(song.id, self.version, reason, None), heard_from=file)

    def _warm_up(self, worker: Worker) -> None:
        try:
            self.version, self.trouble = worker.call(None, tasks.version), None
        except BanwuError as error:
            self.trouble = str(error)
        finally:
            self._warm.set()

    def _serve(self, worker: Worker) -> None:
        while self._do_one(worker):
            if worker is self._spare and not self._jobs:
                worker.retire()

    def _do_one(self, worker: Worker) -> bool:
        with self._news:
            while not self._closed and (wait := self._wait_for_turn(worker)) != 0:
                self._news.wait(wait)
            if self._closed:
                return False
            job = min(self._jobs)
            self._jobs.remove(job)
            self._since[worker] = time.monotonic()
            self._news.notify_all()
        try:
            if job.future.set_running_or_notify_cancel():
                try:
                    job.future.set_result(job.work(worker))
                except Exception as error:
                    job.future.set_exception(error.with_traceback(None) if isinstance(error, BanwuError) else error)
        finally:
            del self._since[worker]
        return True

    def _wait_for_turn(self, worker: Worker) -> float | None:
        """0 when the next job is this worker's, and None when only news can change that."""
        if not self._jobs:
            return None
        if worker is self._first:
            return 0
        since = self._since.get(self._first)
        if since is None or not self._warm.is_set():  # a second start would be no quicker than the first
            return None
        return max(since + HELD_UP[min(self._jobs).need] - time.monotonic(), 0)
