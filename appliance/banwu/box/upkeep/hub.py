"""A room's chore of keeping up with its hub's songs and files. It starts a worker only for what has changed."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.hub_songs import HubLists
from banwu.box.decisions.exchange import has_unsent
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.ear.learning.learnt_file import learnt_folder
from banwu.box.hub.holdings import AVATARS, HOLDINGS, LEARNT, REFERENCES, Holdings
from banwu.box.hub.link import call, current_link
from banwu.box.packs.current import store_in
from banwu.box.problems import Monitor, Problem
from banwu.box.state.avatars import Avatars
from banwu.box.state.config import Config
from banwu.box.upkeep.chores import Chore
from banwu.box.venue.check_in import CheckIn
from banwu.box.venue.messages import CATALOGUE
from banwu.box.workers.pool import Priority, WorkerPool
from banwu.box.workers.process import TasksOf, Worker, WorkerClosed
from banwu.box.workers.song_jobs import SongJobs
from banwu.errors import BanwuError
from banwu.files import stamp_of

if TYPE_CHECKING:
    from banwu.box.hub import client
    from banwu.box.hub.files import avatars, packs, references
    from banwu.box.hub.learnt import exchanging
else:
    client = TasksOf("banwu.box.hub.client")
    avatars = TasksOf("banwu.box.hub.files.avatars")
    packs = TasksOf("banwu.box.hub.files.packs")
    references = TasksOf("banwu.box.hub.files.references")
    exchanging = TasksOf("banwu.box.hub.learnt.exchanging")

PATIENCE = 3600.0  # seconds for one transfer; the next carries on where it stopped
LINGER = 45.0  # seconds that the worker is kept, which spares a room new processes while its hub hears the library
AWAIT_RECORDS = 3.0  # seconds between looks at whether the room's decisions have gone to the hub
TRY_REFUSED_AGAIN = 3600.0  # seconds after which a pack or an avatar that was refused is fetched again unasked


@dataclass(frozen=True)
class _Transfer:
    name: str
    reason: object  # it is done again whenever this has changed
    task: Callable[..., list[Problem] | None]  # it gets the link and the arguments, and returns what it has refused
    arguments: tuple[object, ...]


@dataclass(frozen=True)
class _Done:
    reason: object
    problems: list[Problem]
    holds_until: float  # on the steady clock


class Transfers:
    def __init__(
        self, pool: WorkerPool, jobs: SongJobs, catalogue: Catalogue, settings: LiveSettings, config: Config
    ) -> None:
        self.may_scan = threading.Event()  # set once the hub's list of files has come, or has failed to
        monitor = Monitor("hub_failing", url=config.hub.url)
        self.chore = Chore("hub", self._work, monitor, after_failure=config.hub.poll_seconds)
        self._pool, self._jobs, self._catalogue, self._settings, self._config = pool, jobs, catalogue, settings, config
        self._state = settings.store.state
        self._done: dict[str, _Done] = {}
        self._due = -math.inf  # on the steady clock; a look each `poll_seconds` serves a hub that sends no news
        self._own_files: object = None  # as they were at the last look

    def follow_news(self, check_in: CheckIn) -> None:
        for mark in (HOLDINGS, CATALOGUE):
            check_in.on_mark(mark, self._hasten)

    def problems(self) -> list[Problem]:
        return [problem for done in list(self._done.values()) for problem in done.problems]

    def _hasten(self) -> None:
        self._due = -math.inf
        self.chore.wake()

    def _work(self) -> None:
        own_files = stamp_of(learnt_folder(self._state)), stamp_of(store_in(self._state).record_file)
        if time.monotonic() < self._due and own_files == self._own_files:
            return
        self._due, self._own_files = time.monotonic() + self._config.hub.poll_seconds, own_files
        try:
            with current_link(self._state, self._config.hub).client() as http:
                holdings = call(http, "GET", "holdings", Holdings)
            self._catch_up(holdings)
        except Exception:
            self._due = -math.inf
            raise
        finally:
            self.may_scan.set()

    def _catch_up(self, holdings: Holdings) -> None:
        """One transfer's failure, as on a hub whose disk is full, holds up none of the others."""
        HubLists(self._catalogue.file).keep_layout(holdings.layout)
        failures = []
        for transfer in self._transfers(holdings):
            done = self._done.get(transfer.name)
            if done and done.reason == transfer.reason and time.monotonic() < done.holds_until:
                continue
            try:
                self._do(transfer)
            except WorkerClosed:
                raise
            except BanwuError as error:
                failures.append(error)
        if failures:
            raise failures[0]

    def _do(self, transfer: _Transfer) -> None:
        link = current_link(self._state, self._config.hub)

        def work(worker: Worker) -> list[Problem] | None:
            return worker.call(PATIENCE, transfer.task, link, *transfer.arguments)

        problems = self._pool.submit(Priority.UPKEEP, work, LINGER).result() or []
        holds_until = time.monotonic() + TRY_REFUSED_AGAIN if problems else math.inf
        self._done[transfer.name] = _Done(transfer.reason, problems, holds_until)

    def _transfers(self, hub: Holdings) -> Iterator[_Transfer]:
        """Hearings come last: they take the longest, and one that is wanted sooner is asked for by itself."""
        state, config, catalogue = self._state, self._config, self._catalogue

        def of_list(name: str, task: Callable[..., None], *more: object) -> _Transfer:
            reason = hub.birth, hub.mark(name), catalogue.note("birth")  # a rebuilt catalogue must be filled again
            return _Transfer(name, reason, task, (catalogue, hub.birth, *more))

        if config.folders:
            yield of_list("sightings", client.fetch_sightings)
        self.may_scan.set()
        if not config.player.numbers:
            yield of_list("numbers", client.fetch_numbers)
        yield of_list("songs", client.fetch_songs)
        yield _Transfer("references", hub.mark(REFERENCES), references.follow_references, (state,))
        own_avatars = stamp_of(Avatars(state).index_file)
        reason = hub.mark(AVATARS), hub.avatars, own_avatars
        yield _Transfer("avatars", reason, avatars.follow_avatars, (state, hub.avatars))
        self._release_lost_lead(hub)
        own_pack = stamp_of(store_in(state).record_file)
        yield _Transfer("pack", (hub.pack, own_pack), packs.follow_pack, (state, hub.pack))
        yield from self._learnt_songs(hub)
        yield of_list("hearings", client.fetch_hearings, self._jobs.wait_for_version())

    def _release_lost_lead(self, hub: Holdings) -> None:
        """A room whose own choice of lead the hub has removed follows the hub's choice again."""
        self._settings.refresh()
        lead = self._settings.in_force.avatar
        if lead in hub.avatars.removed and not Avatars(self._state).has(lead):
            self._settings.change({"avatar": hub.avatars.lead or ""})

    def _learnt_songs(self, hub: Holdings) -> Iterator[_Transfer]:
        reason = hub.mark(LEARNT), stamp_of(learnt_folder(self._state))
        budget = self._config.library.learnt_mb * 1e6
        yield _Transfer("learnt songs taken", reason, exchanging.take_learnt, (self._state, budget))
        if not hub.takes_learnt:
            return
        if has_unsent(self._settings.store):  # a song's bar must reach the hub before the song may be merged there
            self._due = min(self._due, time.monotonic() + AWAIT_RECORDS)
        else:
            yield _Transfer("learnt songs given", reason, exchanging.give_learnt, (self._state,))
