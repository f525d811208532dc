"""Jobs on one song. When a worker hangs or crashes, they find out whether the song is to blame."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from typing import TypeVar

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.songs.file_stamp import file_stamp
from banwu.box.songs.hub_paths import is_on_hub
from banwu.box.songs.titles import Song
from banwu.box.workers.pool import Priority, WorkerPool
from banwu.box.workers.process import Worker, WorkerLost
from banwu.box.workers.requests import DanceRequest, OutOfReach, PreparedDance
from banwu.box.workers.task_names import tasks
from banwu.errors import BanwuError, FileError

T = TypeVar("T")
START_SECONDS = 120  # for a fresh worker to start, and to read half a megabyte
MOST_FETCHES = 2  # of hearings from the hub at once, besides that of the song that is on

FetchHearing = Callable[[str], Outcome | None]


def call_with_retry(worker: Worker, patience: float, song: Song, task: Callable[..., T], *args: object) -> T:
    """Do a task on a song, twice if need be: a worker may die through no fault of the song, or wait on a dead share.

    `WorkerLost` therefore means that the song is to blame.
    """
    with suppress(OSError):
        patience += song.path.stat().st_size / 1e6
    with suppress(WorkerLost):
        worker.call(START_SECONDS, tasks.version)  # its start does not count against the song
        return worker.call(patience, task, *args)
    try:
        worker.call(START_SECONDS, tasks.confirm, song)
    except WorkerLost as lost:
        raise OutOfReach(song.path, "cannot be read: its disk does not answer, or workers cannot start") from lost
    return worker.call(patience, task, *args)


class SongJobs:
    """Making one starts a worker, so that the first song finds it warm."""

    def __init__(
        self, pool: WorkerPool, catalogue: Catalogue, patience: float, fetch: FetchHearing | None = None
    ) -> None:
        """A room gives `fetch`, which waits for the hub's hearing of a song."""
        self.version = ""  # of the hearing, once a worker has started
        self.trouble: str | None = None  # why none can start
        self._pool, self._catalogue, self._patience = pool, catalogue, patience
        self._fetch, self._fetching = fetch, threading.Semaphore(MOST_FETCHES)
        self._tried_to_start = threading.Event()
        pool.submit(Priority.PLAYING, self._warm_up)

    def wait_for_version(self) -> str:
        self._tried_to_start.wait()
        if not self.version:  # perhaps the first worker was only killed
            self._pool.submit(Priority.QUEUED, self._warm_up).result()
        if not self.version:
            raise BanwuError(self.trouble)
        return self.version

    def on_song(self, priority: Priority, song: Song, task: Callable[..., T], *args: object) -> Future[T]:
        def work(worker: Worker) -> T:
            try:
                return call_with_retry(worker, self._patience, song, task, *args)
            except WorkerLost as lost:
                self._keep_failure(song, str(lost))
                raise FileError(song.path, str(lost)) from lost

        return self._submit(priority, song, work)

    def dance(self, priority: Priority, request: DanceRequest, deliver: bool) -> Future[PreparedDance]:
        """Where making a heard song's dance hangs or crashes the worker, the song gets the plain dance."""

        def work(worker: Worker) -> PreparedDance:
            try:
                return call_with_retry(worker, self._patience, request.song, tasks.prepare_dance, request, deliver)
            except WorkerLost as lost:
                fault = str(lost)
            self._keep_failure(request.song, fault)
            try:
                return worker.call(START_SECONDS, tasks.prepare_plain_dance, request, f"it {fault}")
            except WorkerLost as lost:
                raise FileError(request.song.path, fault) from lost

        return self._submit(priority, request.song, work)

    def ask(self, task: Callable[..., T], *args: object) -> Future[T]:
        """A task for the console that concerns no one song."""
        return self._pool.submit(Priority.ASKED, lambda worker: worker.call(self._patience, task, *args))

    def _submit(self, priority: Priority, song: Song, work: Callable[[Worker], T]) -> Future[T]:
        """No worker waits for the hub, so a slow hub holds up no song that the room has."""
        if not (self._fetch and is_on_hub(song.path)) or self._has_hearing(song):
            return self._pool.submit(priority, work)
        fetch, future = self._fetch, Future[T]()

        def fetch_and_work() -> None:
            with nullcontext() if priority == Priority.PLAYING else self._fetching:
                outcome = None if future.cancelled() else fetch(song.id)
            if not future.set_running_or_notify_cancel():
                return
            try:
                if outcome:
                    self._pool.call(priority, START_SECONDS, tasks.keep_from_hub, self._catalogue, outcome)
                future.set_result(self._pool.submit(priority, work).result())
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=fetch_and_work, name="fetching", daemon=True).start()
        return future

    def _has_hearing(self, song: Song) -> bool:
        with suppress(FileError):
            return any(outcome.data for outcome in self._catalogue.stored_outcomes(song.id, self.version))
        return False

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
            self._tried_to_start.set()
