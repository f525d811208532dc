"""One box's part in a rollout: it carries out the steps that `steps` decides. A hub has one for its own room."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from banwu.box.rollout.messages import UNABLE, Order, Progress, Reason, reason_of
from banwu.box.rollout.steps import Memory, Situation, Step, idle_seconds_needed, next_step
from banwu.box.software.attempts import ask_install, attempts, can_install, has_failed, last_attempt
from banwu.box.software.held import held_release
from banwu.box.software.system import keys_folder, own_architecture, running_version
from banwu.box.state.json_file import JsonFile
from banwu.errors import BanwuError, FileError, message_of
from banwu.files import stamp_of
from banwu.messages import Message

FILE_NAME = "upgrade.json"
FIRST_RETRY, LAST_RETRY = 10.0, 3600.0  # seconds after an obstacle; the wait doubles each time

Fetch = Callable[[str], Future[None]]  # given a version


@dataclass(frozen=True)
class _Obstacle:
    reason: Reason
    wait: float  # seconds
    until: float  # on the steady clock
    circumstances: object  # when they change, the box tries again at once


class Upgrader:
    """One thread calls `follow`. Any may ask the rest."""

    def __init__(
        self,
        state: Path,
        idle_seconds: Callable[[], float],
        fetch: Fetch | None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """A box that has no hub to `fetch` from must hold the release itself."""
        self.progress: Progress | None = None
        self._state, self._idle_seconds, self._fetch, self._clock = state, idle_seconds, fetch, clock
        self._file = JsonFile(state / FILE_NAME, Memory)
        self._memory: Memory | None = None
        self._fetching: Future[None] | None = None
        self._obstacle: _Obstacle | None = None
        self._asked = "", 0.0  # the id of the attempt that it last asked for, and the idle seconds at that moment

    def follow(self, order: Order) -> None:
        try:
            step = self._stored_step(order)
        except FileError as error:  # without its memory the box may neither install nor decline
            self.progress = Progress(rollout=order.rollout, stage=UNABLE, reason=reason_of(message_of(error)))
            return
        try:
            self._carry_out(order, step)
        except BanwuError as error:
            self._note_obstacle(order, reason_of(message_of(error)))

    def puts_off_install(self, order: Order | None) -> bool:
        """Root takes a while to prepare an install, and asks this just before it stops the box."""
        id, idle_seconds = self._asked
        attempt = last_attempt(self._state)
        if not attempt or attempt.id != id or attempt.finished:
            return False
        return self._idle_seconds() < idle_seconds or (order is not None and order.stopped)

    def _stored_step(self, order: Order) -> Step:
        self._memory = self._memory or self._file.load()
        step = next_step(order, self._memory, self._situation(order))
        if step.memory != self._memory:
            self._file.save(step.memory)
            self._memory = step.memory
        return step

    def _carry_out(self, order: Order, step: Step) -> None:
        if step.refusal:
            self._note_obstacle(order, step.refusal)
        if self._fetching and self._fetching.done():
            ended, self._fetching = self._fetching, None
            ended.result()
        elif step.fetch and self._fetch and not self._fetching:
            self._fetching = self._fetch(order.version)
        if step.install:
            idle_seconds = self._idle_seconds()
            if idle_seconds < idle_seconds_needed(order):  # a song has begun while the disk was written
                return
            backwards = order.back_from == running_version()
            self._asked = ask_install(self._state, order.version, backwards=backwards, again=True).id, idle_seconds
        self.progress = step.progress

    def _situation(self, order: Order) -> Situation:
        recent = attempts(self._state)
        holds_release = held_release(self._state, order.version) is not None
        return Situation(
            version=running_version(),
            architecture=own_architecture(),
            idle_seconds=self._idle_seconds(),
            holds_release=holds_release,
            is_installing=bool(recent) and not recent[-1].finished,
            attempt=next((attempt for attempt in reversed(recent) if attempt.version == order.version), None),
            is_given_up=has_failed(self._state, order.version),
            obstacle=self._present_obstacle(order, holds_release),
        )

    def _present_obstacle(self, order: Order, holds_release: bool) -> Reason | None:
        if not can_install():
            return reason_of(Message("software_not_packaged"))
        if not holds_release and not self._fetch:
            return reason_of(Message("software_not_held", detail=order.version))
        last = self._obstacle
        if last and last.circumstances == _circumstances(order) and self._clock() < last.until:
            return last.reason
        return None

    def _note_obstacle(self, order: Order, reason: Reason) -> None:
        last, circumstances = self._obstacle, _circumstances(order)
        wait = min(2 * last.wait, LAST_RETRY) if last and last.circumstances == circumstances else FIRST_RETRY
        self._obstacle = _Obstacle(reason, wait, self._clock() + wait, circumstances)


def _circumstances(order: Order) -> object:
    return order.rollout, order.hurried, stamp_of(keys_folder())
