"""A room exchanges labels and settings with its hub as soon as either side has a new one.

That is a few rows as a rule, which the daemon handles itself, so that a tap on the hub starts no process in any room.
"""

import math
import time
from typing import TYPE_CHECKING

from banwu.box.decisions.exchange import Answer, Offer, exchange, has_unsent
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.hub.link import current_link
from banwu.box.problems import Monitor
from banwu.box.state.config import HubConfig
from banwu.box.upkeep.chores import Chore
from banwu.box.venue.check_in import CheckIn
from banwu.box.venue.messages import RECORDS
from banwu.box.venue.obeying import Obedience
from banwu.box.venue.orders import ORDER, Order
from banwu.box.workers.pool import Priority, WorkerPool
from banwu.box.workers.process import TasksOf

if TYPE_CHECKING:
    from banwu.box.hub import client
else:
    client = TasksOf("banwu.box.hub.client")

PAGES_IN_DAEMON = 2  # a longer exchange, such as a new room's first, goes on in a worker, away from the frame loop
PATIENCE = 3600.0  # seconds for that worker; the next carries on where it stopped
UNPROMPTED_SECONDS = 600.0  # between exchanges that nothing has called for, while the hub's news is coming
RETRY_SECONDS = 10.0  # a hub with a full disk refuses every room, and should not be pressed


class _Backlog(Exception):
    """More is left than the daemon should handle."""


class RecordExchange:
    """An order is carried out just after an exchange, since it is relative to the venue's latest settings."""

    def __init__(
        self, check_in: CheckIn, obedience: Obedience, settings: LiveSettings, pool: WorkerPool, hub: HubConfig
    ) -> None:
        self._check_in, self._obedience = check_in, obedience
        self._settings, self._pool, self._hub = settings, pool, hub
        self._due = -math.inf  # on the steady clock; an exchange each `poll_seconds` serves a hub that sends no news
        monitor = Monitor("hub_failing", url=hub.url)
        self.chore = Chore("records", self._work, monitor, after_failure=min(RETRY_SECONDS, hub.poll_seconds))
        check_in.on_mark(RECORDS, self._hasten)
        check_in.on_news(ORDER, self._hear_of)

    def _hear_of(self, order: Order | None) -> None:
        if order:
            self._hasten()

    def _hasten(self) -> None:
        self._due = -math.inf
        self.chore.wake()

    def _work(self) -> None:
        if time.monotonic() < self._due and not has_unsent(self._settings.store):
            return
        self._due = time.monotonic() + (UNPROMPTED_SECONDS if self._check_in.news else self._hub.poll_seconds)
        order = self._obedience.order_waiting()
        try:
            self._exchange()
            self._settings.refresh()
            if order:
                self._obedience.carry_out(order)
        except Exception:
            self._due = -math.inf
            raise

    def _exchange(self) -> None:
        store, pages = self._settings.store, 0

        def ask_hub(offer: Offer) -> Answer:
            nonlocal pages
            pages += 1
            if pages > PAGES_IN_DAEMON:
                raise _Backlog
            return self._check_in.connection.post("records", offer, Answer)

        try:
            exchange(store, ask_hub)
        except _Backlog:
            link = current_link(store.state, self._hub)
            self._pool.call(Priority.UPKEEP, PATIENCE, client.exchange_records, link, store)
