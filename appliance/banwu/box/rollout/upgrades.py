"""Rollouts, as the rest of the box sees them. Until a box takes part in one, it has no thread for them."""

import socket
import threading
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from banwu.box.hub.files.shelf import Shelf
from banwu.box.hub.link import current_link
from banwu.box.problems import Monitor, Problem
from banwu.box.rollout.coordinator import Coordinator
from banwu.box.rollout.idle import IdleWatch
from banwu.box.rollout.messages import ORDER, PROGRESS, Order
from banwu.box.rollout.plan import BY_OPERATOR, HUB, Halt, Member, Rollout
from banwu.box.rollout.releases import KIND, fetch_release, offered_releases
from banwu.box.rollout.report import (
    RolloutReport,
    RolloutSummary,
    UpgradeReport,
    halt_problem,
    release_choices,
    rollout_report,
    unable_problem,
)
from banwu.box.rollout.upgrader import Upgrader
from banwu.box.software.held import held_releases
from banwu.box.software.system import running_version
from banwu.box.state.config import Config
from banwu.box.upkeep.chores import Chore, Chores
from banwu.box.venue.check_in import CheckIn
from banwu.box.venue.venue import Venue
from banwu.box.workers.pool import Priority, WorkerPool
from banwu.errors import Conflict
from banwu.messages import Message

FETCH_PATIENCE = 3600.0  # seconds for one try; the next carries on where it stopped


class Upgrades:
    def __init__(
        self,
        state: Path,
        config: Config,
        idle: IdleWatch,
        pool: WorkerPool,
        chores: Chores,
        venue: Venue,
        shelf: Shelf,
        check_in: CheckIn | None,
    ) -> None:
        self._state, self._config, self._idle, self._pool = state, config, idle, pool
        self._chores, self._check_in = chores, check_in
        self._coordinator = Coordinator(state, venue.rooms, venue.news)
        self._upgrader = Upgrader(state, idle.seconds, self._fetch if check_in else None)
        self._order: Order | None = None  # the latest that this box has followed
        self._chore = Chore("rollout", self._take_part, Monitor("rollout_failing"))
        self._first_start = threading.Lock()  # taken once, and never given back
        shelf.offer(KIND, partial(offered_releases, state))
        if check_in:
            check_in.add_to_report(PROGRESS, lambda: self._upgrader.progress)
            check_in.on_news(ORDER, self._hear)

    def resume(self) -> None:
        """Carry on with the rollout that was under way when the box last stopped."""
        if not self._check_in and self._coordinator.has_ever_started():
            self._wake()

    def start(self, version: str | None, going_back: bool = False) -> None:
        """With no version, it is the newest that the box holds."""
        self._refuse_in_room()
        held = held_releases(self._state)
        if not held:
            raise Conflict(Message("rollout_no_release"))
        self._coordinator.start(held[0].version if version is None else version, going_back)
        self._wake()

    def hurry(self) -> None:
        self._refuse_in_room()
        self._coordinator.hurry()

    def stop(self) -> None:
        self._refuse_in_room()
        self._coordinator.stop()

    def report(self) -> UpgradeReport:
        held = (each.version for each in held_releases(self._state))
        choices = release_choices(held, list(self._coordinator.versions().values()))
        return UpgradeReport(
            is_room=self._check_in is not None,
            idle_seconds=int(self._idle.seconds()),
            puts_off_install=self._upgrader.puts_off_install(self._order),
            releases=choices,
            rollout=self._rollout(),
        )

    def summary(self) -> RolloutSummary | None:
        rollout = self._rollout()
        return rollout.summary() if rollout else None

    def _rollout(self) -> RolloutReport | None:
        name = self._config.room.name or socket.gethostname()
        own = Member(HUB, name, running_version(), self._upgrader.progress)
        if self._check_in:
            return _rooms_view(self._order, own) if self._order else None
        coordinator = self._coordinator
        if not coordinator.rollout.id:
            return None
        return rollout_report(coordinator.rollout, [*coordinator.rooms(), own], coordinator.is_hurried)

    def problems(self) -> list[Problem]:
        order, progress = self._order, self._upgrader.progress
        unable = unable_problem(order, progress) if order and progress else None
        return [problem for problem in (halt_problem(self._coordinator.rollout), unable) if problem]

    def _take_part(self) -> None:
        """A room does nothing while its hub is silent, since the rollout may have been stopped meanwhile."""
        if self._check_in:
            news = self._check_in.news
            order = ORDER.read(news.parts) if news else None
        else:
            order = self._coordinator.advance()
        self._order = order
        if order:
            self._upgrader.follow(order)

    def _hear(self, order: Order | None) -> None:
        if order:
            self._wake()

    def _wake(self) -> None:
        if self._first_start.acquire(blocking=False):
            self._chores.start(self._chore)
        self._chore.wake()

    def _fetch(self, version: str) -> Future[None]:
        link = current_link(self._state, self._config.hub)
        return self._pool.submit(
            Priority.UPKEEP,
            lambda worker: worker.call(FETCH_PATIENCE, fetch_release, link, self._state, version),
        )

    def _refuse_in_room(self) -> None:
        if self._check_in:
            raise Conflict(Message("rollout_in_room"))


def _rooms_view(order: Order, own: Member) -> RolloutReport:
    """A room knows only its own part."""
    rollout = Rollout(
        id=order.rollout,
        version=order.version,
        back_from={own.id: order.back_from} if order.back_from else {},
        halt=Halt(BY_OPERATOR) if order.stopped else None,
    )
    return rollout_report(rollout, [own], order.hurried)
