"""Doing chores again and again, each in a thread of its own."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from banwu.box.problems import Monitor, Problem
from banwu.box.workers.process import WorkerClosed

OFTEN = 1.0  # seconds; other programs change the state folder too, and tell nobody
AFTER_FAILURE = 5.0  # seconds


@dataclass(frozen=True)
class Chore:
    name: str  # of its thread
    work: Callable[[], None]
    monitor: Monitor  # it holds the chore's latest failure until the chore succeeds
    every: float = OFTEN  # seconds from its end to its next start
    after_failure: float = AFTER_FAILURE
    _woken: threading.Event = field(default_factory=threading.Event, init=False, repr=False, compare=False)

    def wake(self) -> None:
        """Start the chore now, or once more as soon as it ends if it is under way. Any thread may call this."""
        self._woken.set()

    def rest(self, seconds: float) -> None:
        self._woken.wait(seconds)
        self._woken.clear()


class Chores:
    def __init__(self) -> None:
        self.stopped = threading.Event()
        self._chores: list[Chore] = []

    def start(self, chore: Chore) -> None:
        self._chores.append(chore)
        threading.Thread(target=self._repeat, args=[chore], name=chore.name, daemon=True).start()

    def close(self) -> None:
        self.stopped.set()
        for chore in self._chores:
            chore.wake()

    def problems(self) -> list[Problem]:
        return [problem for chore in self._chores if (problem := chore.monitor.problem)]

    def _repeat(self, chore: Chore) -> None:
        while not self.stopped.is_set():
            try:
                chore.work()
                chore.monitor.recovered()
                rest = chore.every
            except WorkerClosed:
                return
            except Exception as error:  # nobody is there to restart a thread
                if not self.stopped.is_set():
                    chore.monitor.failed(error)
                rest = chore.after_failure
            if not self.stopped.is_set():
                chore.rest(rest)
