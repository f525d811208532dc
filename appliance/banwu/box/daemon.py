"""The running box: its parts, put together. Nothing else knows them all."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from banwu.box.api.access.invitations import Invitations
from banwu.box.api.parts import Parts
from banwu.box.backdrop.choice import Backdrops
from banwu.box.backdrop.mpv_overlay import MpvOverlay
from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.ear.barred.keeper import ReferenceKeeper
from banwu.box.ear.ear_player import EarPlayer
from banwu.box.ear.ear_show import EarShow
from banwu.box.ear.heard_songs import HeardSongs
from banwu.box.ear.input_meter import InputMeter
from banwu.box.ear.learning.learnt_songs import LearntSongs
from banwu.box.ear.page_ear import PageEar
from banwu.box.guests.entrance import Entrance
from banwu.box.guests.parties import Parties
from banwu.box.guests.remote import Remote
from banwu.box.hub.songs.asking import HubSongs
from banwu.box.live.celebrating import Celebrating
from banwu.box.live.dance_requests import DanceRequests
from banwu.box.live.frame_loop import FrameLoop
from banwu.box.live.on_stage import OnStage
from banwu.box.live.player_link import PlayerLink
from banwu.box.live.show import Show
from banwu.box.live.vmc_lead import vmc_lead_chore
from banwu.box.players.adapters import configured_players
from banwu.box.players.follower import Follower
from banwu.box.problems import Monitor
from banwu.box.rollout.idle import IdleWatch, has_unseen_song
from banwu.box.songs.locator import Locator
from banwu.box.songs.scan import SETTLE
from banwu.box.state.avatars import Avatars
from banwu.box.state.config import Config
from banwu.box.state.disk import clear_abandoned
from banwu.box.state.folder import make_state_dir, song_folders
from banwu.box.state.settings_file import SettingsFile
from banwu.box.system.ports import open_http, open_zeromq
from banwu.box.system.status import FrameHealth, ShowProblems, StatusReporter
from banwu.box.upkeep.chores import OFTEN, Chore, Chores
from banwu.box.upkeep.library import BackgroundPrecompute, scan_chore, song_numbers_chore
from banwu.box.upkeep.recordings import RecordingLearner
from banwu.box.upkeep.state import backup_chore, follow_changes_chore, hearing_version_chore, pack_chore
from banwu.box.upkeep.twins import TwinLabeller
from banwu.box.venue.messages import RoomReport
from banwu.box.venue.reporting import RoomReporter
from banwu.box.venue_parts import OwnParts, open_venue
from banwu.box.workers.cache import Cache
from banwu.box.workers.pool import Priority, WorkerPool
from banwu.box.workers.process import TasksOf, once
from banwu.box.workers.song_jobs import SongJobs
from banwu.stage.dmx.patch import read_fixtures, read_node
from banwu.stage.dmx.publisher import DMXPublisher
from banwu.stage.outputs import Output
from banwu.stage.vmc import VMCPublisher
from banwu.stage.websocket import WebSocketPublisher

if TYPE_CHECKING:
    from banwu.choreo import celebration_moves, previews
else:
    celebration_moves = TasksOf("banwu.choreo.celebration_moves")
    previews = TasksOf("banwu.choreo.previews")

SWITCH = 0.001  # seconds for which another thread may keep the frame loop from the interpreter


@dataclass(frozen=True)
class Box:
    """It publishes frames and prepares the songs that it is given."""

    parts: Parts
    zeromq_endpoint: str
    start_upkeep: Callable[[], None]  # adds the library, the hub and the players


@contextmanager
def open_box(
    state: Path, file: SettingsFile, config: Config, demo: bool, move_on: bool, plays_aloud: bool
) -> Iterator[Box]:
    """`move_on` takes a free port in place of a busy one. A box that `plays_aloud` is its own player."""
    make_state_dir(state)
    sys.setswitchinterval(SWITCH)
    settings = LiveSettings(file, state)
    settings.refresh()
    with ExitStack() as stack:
        vmc = stack.enter_context(closing(VMCPublisher(config.network.vmc)))
        zeromq = stack.enter_context(closing(open_zeromq(config.network, state, move_on)))
        websockets = WebSocketPublisher()
        idle = once(None, previews.idle)  # compiling it takes 40 MB, which the daemon would never give back
        has_guests = config.guests.enabled and not plays_aloud
        celebrating = Celebrating(once(None, celebration_moves.baked) if has_guests else {})

        pool = stack.enter_context(WorkerPool())
        cache = Cache(state / "cache", config.library.cache_mb * 1e6)
        patience, hub_songs = config.library.patience_seconds, HubSongs(state, config) if config.hub.url else None
        jobs = SongJobs(pool, Catalogue(state), patience, hub_songs.fetch_hearing if hub_songs else None)
        requests = DanceRequests(settings, Catalogue(state), cache)
        parties = Parties(lambda: settings.in_force)
        partys_request = partial(parties.request_for, requests.for_song)
        show = Show(jobs, parties.settings, partys_request)
        ear_show = EarShow(Show(jobs, parties.settings, partys_request), parties.settings)
        on_stage, meter = OnStage(show, ear_show), InputMeter(config.player.listen)
        idle_watch = IdleWatch(partial(has_unseen_song, show, meter))
        outputs: list[Output] = [zeromq, websockets, vmc, idle_watch]
        if config.lights.nodes:
            dmx = DMXPublisher(list(map(read_node, config.lights.nodes)), read_fixtures(config.lights.fixtures))
            outputs.append(stack.enter_context(closing(dmx)))
        frame_loop = stack.enter_context(FrameLoop(idle, on_stage.next_scene, parties.settings, outputs, celebrating))

        # Only now is a song folder touched: a dead share can make even that wait.
        budget, in_worker = config.library.learnt_mb * 1e6, partial(pool.call, Priority.UPKEEP, patience)
        learnt = LearntSongs(state, budget, jobs.wait_for_version, requests.is_barred, settings.in_room, in_worker)
        catalogue = Catalogue(state, [*song_folders(config.folders), learnt.folder], with_hub=settings.in_room)
        catalogue.file.refuse_newer()
        locator = Locator(catalogue, config.player.prefixes, hub_songs)
        chores = stack.enter_context(closing(Chores()))
        chores.start(follow_changes_chore(settings, requests, on_stage))
        chores.start(hearing_version_chore(catalogue, jobs))
        precompute = BackgroundPrecompute(pool, jobs, catalogue, config, chores.stopped)
        show_problems = ShowProblems(settings, jobs, [show, ear_show.show], locator)
        own = OwnParts(config, settings, catalogue, locator, pool, jobs, chores, frame_loop, idle_watch)

        def report_to_hub() -> RoomReport:
            return room_reporter.report()

        in_venue = stack.enter_context(open_venue(own, report_to_hub, move_on, may_serve_rooms=not plays_aloud))
        references = ReferenceKeeper(pool, catalogue, settings, in_venue.is_hub)
        status = StatusReporter(
            config.room.name,
            demo,
            show,
            on_stage,
            meter,
            requests,
            catalogue,
            precompute.progress,
            FrameHealth(frame_loop, zeromq.endpoint, websockets),
            [show_problems.all, in_venue.problems, meter.problems, references.problems],
            is_hub=in_venue.is_hub,
            rollout=in_venue.upgrades.summary,
        )
        room_reporter = RoomReporter(status)
        heard_songs, page_ear = HeardSongs(state, catalogue), None
        if demo and not config.player.listen:
            page_ear = PageEar(state, ear_show, heard_songs, parties.live_settings)
            chores.start(page_ear.chore())
        mpv_overlay = stack.enter_context(closing(MpvOverlay(config.player.mpv)))
        if config.player.mpv:
            chores.start(mpv_overlay.chore())
        avatars, entrance = Avatars(state), None
        if config.network.vmc:
            chores.start(vmc_lead_chore(vmc, lambda: settings.in_force, avatars))
        if has_guests:
            remote = Remote(config.room.name, parties, on_stage, frame_loop, avatars)
            entrance = Entrance(config.guests, stack.enter_context(open_http(config.guests, move_on)), remote)
            for chore in remote.chores():
                chores.start(chore)
        parts = Parts(
            state=state,
            network=config.network,
            demo=demo,
            settings=settings,
            store=settings.store,
            avatars=avatars,
            catalogue=catalogue,
            locator=locator,
            cache=cache,
            jobs=jobs,
            requests=requests,
            show=show,
            on_stage=on_stage,
            learnt=learnt,
            page_ear=page_ear,
            player=PlayerLink(show, locator, catalogue, jobs),
            backdrops=Backdrops(config.player, box_is_player=demo or plays_aloud),
            mpv_overlay=mpv_overlay,
            frame_loop=frame_loop,
            websockets=websockets,
            entrance=entrance,
            status=status,
            invitations=Invitations(),
            in_venue=in_venue,
        )

        def start_upkeep() -> None:
            file.lay_out()
            for folder in (state, state / "avatars"):
                clear_abandoned(folder)
            for chore in [*_upkeep(parts, pool, config, precompute), *_players(parts.player, config)]:
                chores.start(chore)
            in_venue.start(parties if has_guests else None, parts.invitations)
            if config.player.listen:
                learns = config.library.learnt_mb > 0
                ear = EarPlayer(state, ear_show, heard_songs, parties.live_settings, meter, learns)
                chores.start(ear.chore(chores.stopped))
            chores.start(learnt.chore())
            chores.start(references.chore)

        yield Box(parts, zeromq.endpoint, start_upkeep)


def _upkeep(parts: Parts, pool: WorkerPool, config: Config, precompute: BackgroundPrecompute) -> Iterator[Chore]:
    catalogue, may_scan = parts.catalogue, parts.in_venue.transfers.may_scan
    for folder in song_folders(config.folders):
        yield scan_chore(pool, catalogue, folder, config.library, 0 if parts.demo else SETTLE, may_scan)
    yield pack_chore(pool, parts.state)
    yield backup_chore(parts.store)
    if config.player.numbers:
        yield song_numbers_chore(pool, catalogue, config)
    if not config.hub.url:
        yield RecordingLearner(pool, parts.requests, config.library).chore
        yield TwinLabeller(pool, catalogue, parts.store).chore
    if precompute.wanted:
        yield precompute.chore


def _players(link: PlayerLink, config: Config) -> Iterator[Chore]:
    for address, follow in configured_players(config.player):
        monitor = Monitor("player_failing", address=address)
        yield Chore("player", partial(follow, address, Follower(link, monitor)), monitor, after_failure=OFTEN)
