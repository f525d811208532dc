"""The one pool of worker processes. Each job has a priority, which decides when it starts and how nice it is."""

import itertools
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Self, TypeVar

from banwu.box.workers.process import BACKGROUND, FOREGROUND, Worker, WorkerClosed
from banwu.errors import BanwuError

T = TypeVar("T")


class Priority(IntEnum):
    # Somebody waits for these. One worker stays warm for them, and a second starts only while the first is held up.
    PLAYING = 0
    ASKED = 1  # by the console
    QUEUED = 2
    # Scans and calls on the hub mostly wait, perhaps on a dead share. Each starts at once, in a worker of its own.
    UPKEEP = 3
    # It starts only while nobody is waiting.
    PRECOMPUTE = 4

    @property
    def awaited(self) -> bool:
        return self <= Priority.QUEUED

    @property
    def lane(self) -> "Priority":
        """Jobs of one lane share workers, and so the modules and models that those have loaded."""
        return Priority.PLAYING if self.awaited else self


# Seconds that an awaited job must have run before a job of this priority is started beside it.
HELD_UP = {Priority.PLAYING: 1.5, Priority.ASKED: 4.0, Priority.QUEUED: 10.0, Priority.PRECOMPUTE: 10.0}
MOST_AWAITED = 2  # jobs at once
PRECOMPUTE_LINGER = 30.0  # seconds that its worker is kept for the next song; the cap on reading rests between songs


@dataclass(order=True)
class _Job:
    priority: Priority
    serial: int
    work: Callable[[Worker], Any] = field(compare=False)
    linger: float = field(compare=False)
    future: Future[Any] = field(compare=False, default_factory=Future)
    started: float = field(compare=False, default=math.inf)


@dataclass
class _IdleWorker:
    worker: Worker
    lane: Priority
    until: float  # when its memory is given back


class WorkerPool:
    def __init__(self, precompute_workers: int = 1) -> None:
        self._precompute_workers = precompute_workers
        self._waiting: list[_Job] = []
        self._running: dict[Worker, _Job] = {}
        self._idle: list[_IdleWorker] = []
        self._serials = itertools.count()
        self._changed = threading.Condition()
        self._warm = False  # an awaited job has finished, so a worker is known to have started
        self._closed = False
        threading.Thread(target=self._dispatch, name="workers", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(self, priority: Priority, work: Callable[[Worker], T], linger: float = 0.0) -> Future[T]:
        """`work` runs in a thread, and calls on the worker that it is given.

        That worker is then kept `linger` seconds for another job. Cancelling the future withdraws a waiting job.
        """
        if priority == Priority.PRECOMPUTE:
            linger = PRECOMPUTE_LINGER
        job = _Job(priority, next(self._serials), work, linger)
        with self._changed:
            if self._closed:
                raise WorkerClosed("the box is stopping")
            self._waiting.append(job)
            self._changed.notify()
        return job.future

    def call(self, priority: Priority, seconds: float | None, task: Callable[..., T], *args: object) -> T:
        """Wait for one task, which is given `seconds` once it has started."""
        return self.submit(priority, lambda worker: worker.call(seconds, task, *args)).result()

    def close(self) -> None:
        """End every worker, whatever it is in the middle of."""
        with self._changed:
            self._closed = True
            workers, abandoned = [*self._running, *(idle.worker for idle in self._idle)], self._waiting
            self._waiting = []
            self._changed.notify()
        for job in abandoned:
            if job.future.set_running_or_notify_cancel():
                job.future.set_exception(WorkerClosed("the box is stopping"))
        for worker in workers:
            worker.close()

    def _dispatch(self) -> None:
        with self._changed:
            while not self._closed:
                now = time.monotonic()
                next_event = min(self._start_due_jobs(now), self._retire_idle_workers(now))
                self._changed.wait(None if next_event == math.inf else next_event - now)

    def _start_due_jobs(self, now: float) -> float:
        """Return when the next job may be due."""
        self._waiting = sorted(job for job in self._waiting if not job.future.cancelled())
        next_due = math.inf
        for job in list(self._waiting):
            due = self._due_at(job)
            if due <= now:
                self._start(job, now)
            else:
                next_due = min(next_due, due)
        return next_due

    def _due_at(self, job: _Job) -> float:
        """Infinite where only the end of another job can let it start."""
        if job.priority == Priority.UPKEEP:
            return 0.0
        awaited = [other.started for other in self._running.values() if other.priority.awaited]
        if job.priority == Priority.PRECOMPUTE:
            precomputing = sum(other.priority == Priority.PRECOMPUTE for other in self._running.values())
            no_room = precomputing >= self._precompute_workers
        else:
            first_is_still_starting = bool(awaited) and not self._warm  # a second would start no sooner
            no_room = len(awaited) >= MOST_AWAITED or first_is_still_starting
        if no_room:
            return math.inf
        return max(awaited) + HELD_UP[job.priority] if awaited else 0.0

    def _start(self, job: _Job, now: float) -> None:
        idle = next((idle for idle in self._idle if idle.lane == job.priority.lane), None)
        if idle:
            self._idle.remove(idle)
        worker = idle.worker if idle else Worker(FOREGROUND if job.priority.awaited else BACKGROUND)
        self._waiting.remove(job)
        self._running[worker], job.started = job, now
        threading.Thread(target=self._run, args=[job, worker], name=job.priority.name.lower(), daemon=True).start()

    def _run(self, job: _Job, worker: Worker) -> None:
        if not job.future.set_running_or_notify_cancel():
            self._release(job, worker)
            return
        try:
            result = job.work(worker)
        except Exception as error:
            self._release(job, worker)
            # A traceback would keep the job's dance in memory for as long as the error is shown.
            job.future.set_exception(error.with_traceback(None) if isinstance(error, BanwuError) else error)
        else:
            self._release(job, worker)
            job.future.set_result(result)

    def _release(self, job: _Job, worker: Worker) -> None:
        """Before the result is handed over, so that the job that follows from it finds this worker free."""
        with self._changed:
            del self._running[worker]
            until = time.monotonic() + job.linger
            if job.priority.awaited:
                self._warm = True
                if not any(idle.lane.awaited for idle in self._idle):
                    until = math.inf
            self._idle.append(_IdleWorker(worker, job.priority.lane, until))
            self._changed.notify()

    def _retire_idle_workers(self, now: float) -> float:
        """Return when the next one is due to go."""
        for idle in [idle for idle in self._idle if idle.until <= now]:
            self._idle.remove(idle)
            threading.Thread(target=idle.worker.close, name="retiring", daemon=True).start()
        return min((idle.until for idle in self._idle), default=math.inf)
