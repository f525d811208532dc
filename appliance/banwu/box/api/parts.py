"""The parts of a running box that the routes work with."""

from dataclasses import dataclass
from pathlib import Path

from banwu.box.api.access.invitations import Invitations
from banwu.box.backdrop.choice import Backdrops
from banwu.box.backdrop.mpv_overlay import MpvOverlay
from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.decisions.store import Store
from banwu.box.ear.learning.learnt_songs import LearntSongs
from banwu.box.ear.page_ear import PageEar
from banwu.box.guests.entrance import Entrance
from banwu.box.live.dance_requests import DanceRequests
from banwu.box.live.frame_loop import FrameLoop
from banwu.box.live.on_stage import OnStage
from banwu.box.live.player_link import PlayerLink
from banwu.box.live.show import Show
from banwu.box.songs.locator import Locator
from banwu.box.state.avatars import Avatars
from banwu.box.state.config import NetworkConfig
from banwu.box.system.status import StatusReporter
from banwu.box.venue_parts import VenueParts
from banwu.box.workers.cache import Cache
from banwu.box.workers.song_jobs import SongJobs
from banwu.stage.websocket import WebSocketPublisher


@dataclass(frozen=True)
class Parts:
    state: Path
    network: NetworkConfig
    demo: bool
    settings: LiveSettings
    store: Store
    avatars: Avatars
    catalogue: Catalogue
    locator: Locator
    cache: Cache
    jobs: SongJobs
    requests: DanceRequests
    show: Show  # the players'
    on_stage: OnStage
    learnt: LearntSongs
    page_ear: PageEar | None  # only in a demo with no sound input
    player: PlayerLink
    backdrops: Backdrops
    mpv_overlay: MpvOverlay
    frame_loop: FrameLoop
    websockets: WebSocketPublisher
    entrance: Entrance | None  # only where guests have a page
    status: StatusReporter
    invitations: Invitations
    in_venue: VenueParts
