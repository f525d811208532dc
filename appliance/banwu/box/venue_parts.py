"""The parts by which a box is a hub or a room, put together for the daemon."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from banwu.box.api.access.invitations import Invitations
from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.guests.parties import Parties
from banwu.box.hub.admission.hub_side import HubSide
from banwu.box.hub.admission.room_side import RoomSide
from banwu.box.hub.files.shelf import Shelf
from banwu.box.hub.holdings import HOLDINGS
from banwu.box.hub.supplier import Supplier
from banwu.box.live.frame_loop import FrameLoop
from banwu.box.problems import Problem
from banwu.box.rollout.idle import IdleWatch
from banwu.box.rollout.upgrades import Upgrades
from banwu.box.songs.locator import Locator
from banwu.box.state.config import Config
from banwu.box.system.ports import open_http
from banwu.box.upkeep.chores import Chore, Chores
from banwu.box.upkeep.hub import Transfers
from banwu.box.venue.check_in import CheckIn
from banwu.box.venue.messages import RoomReport
from banwu.box.venue.obeying import Obedience
from banwu.box.venue.records import RecordExchange
from banwu.box.venue.venue import Venue
from banwu.box.workers.pool import WorkerPool
from banwu.box.workers.song_jobs import SongJobs


@dataclass(frozen=True)
class OwnParts:
    """Those of the box's other parts that a hub or a room works with."""

    config: Config
    settings: LiveSettings
    catalogue: Catalogue
    locator: Locator
    pool: WorkerPool
    jobs: SongJobs
    chores: Chores
    frame_loop: FrameLoop
    idle_watch: IdleWatch


@dataclass(frozen=True)
class VenueParts:
    own: OwnParts
    venue: Venue  # the rooms that check in here
    supplier: Supplier
    transfers: Transfers
    upgrades: Upgrades
    check_in: CheckIn | None  # only in a room
    hub_side: HubSide | None  # only in a hub that admits rooms
    room_side: RoomSide | None  # only in a room that needs admission

    @property
    def shelf(self) -> Shelf:
        return self.supplier.shelf

    def is_hub(self) -> bool:
        return self.own.config.hub.serve or self.venue.has_rooms()

    def problems(self) -> Iterator[Problem]:
        """With those of all the box's chores, since a room with no hub shows the reason in place of some of them."""
        of_chores = self.own.chores.problems
        yield from self.room_side.among(of_chores) if self.room_side else of_chores()
        yield from self.transfers.problems()
        if self.hub_side:
            yield from self.hub_side.problems()
        yield from self.upgrades.problems()

    def start(self, parties: Parties | None, invitations: Invitations) -> None:
        """`parties` is None where guests have no page."""
        if self.check_in:
            chores = list(self._rooms_chores(self.check_in, parties, invitations))
        else:
            self.transfers.may_scan.set()
            chores = self.hub_side.chores() if self.hub_side else []
        for chore in (*chores, self.supplier.chore(self.is_hub)):
            self.own.chores.start(chore)
        self.upgrades.resume()

    def _rooms_chores(self, check_in: CheckIn, parties: Parties | None, invitations: Invitations) -> Iterator[Chore]:
        config, settings = self.own.config, self.own.settings
        self.transfers.follow_news(check_in)
        yield self.transfers.chore
        obedience = Obedience(check_in, settings, parties, invitations, config.network)
        yield RecordExchange(check_in, obedience, settings, self.own.pool, config.hub).chore
        yield from check_in.chores()
        if self.room_side:
            yield self.room_side.chore(check_in)


@contextmanager
def open_venue(
    own: OwnParts, report: Callable[[], RoomReport], move_on: bool, may_serve_rooms: bool
) -> Iterator[VenueParts]:
    """`report` is what a room tells its hub, and is not called before `start`."""
    config, state = own.config, own.settings.store.state
    with ExitStack() as stack:
        venue = stack.enter_context(closing(Venue(own.settings, own.catalogue, own.chores)))
        supplier = Supplier(own.settings, config, own.catalogue, own.locator, own.pool, own.jobs)
        venue.news.add_mark(HOLDINGS, supplier.mark)
        transfers = Transfers(own.pool, own.jobs, own.catalogue, own.settings, config)
        check_in = CheckIn(state, config.hub, report) if config.hub.url else None
        upgrades = Upgrades(state, config, own.idle_watch, own.pool, own.chores, venue, supplier.shelf, check_in)
        hub_side = room_side = None
        if config.hub.serve and may_serve_rooms:
            listener = stack.enter_context(open_http(config.hub, move_on))
            hub_side = stack.enter_context(closing(HubSide(state, listener)))
        if config.hub.needs_admission:
            room_side = RoomSide(state, config.hub, config.room.name, own.frame_loop.give_notice)
        yield VenueParts(own, venue, supplier, transfers, upgrades, check_in, hub_side, room_side)
