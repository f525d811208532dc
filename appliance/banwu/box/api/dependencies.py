"""What a route can ask for. It names each part that it uses as a parameter, such as `show: ShowDep`.

These functions are `async` because FastAPI would send a plain one to a thread and back.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Query, Request
from fastapi.requests import HTTPConnection

from banwu.box.api.access.credentials import Access
from banwu.box.api.access.invitations import Invitations
from banwu.box.api.parts import Parts
from banwu.box.backdrop.choice import Backdrops
from banwu.box.backdrop.mpv_overlay import MpvOverlay
from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.decisions.store import Store
from banwu.box.ear.learning.learnt_songs import LearntSongs
from banwu.box.ear.page_ear import PageEar
from banwu.box.guests.entrance import Entrance
from banwu.box.hub.admission.hub_side import HubSide
from banwu.box.hub.admission.room_side import RoomSide
from banwu.box.hub.files.shelf import Shelf
from banwu.box.hub.supplier import Supplier
from banwu.box.live.dance_requests import DanceRequests
from banwu.box.live.frame_loop import FrameLoop
from banwu.box.live.on_stage import OnStage
from banwu.box.live.player_link import PlayerLink
from banwu.box.live.show import Show
from banwu.box.rollout.upgrades import Upgrades
from banwu.box.songs.locator import Locator
from banwu.box.state.avatars import Avatars
from banwu.box.state.config import NetworkConfig
from banwu.box.state.devices import Device
from banwu.box.system.status import StatusReporter
from banwu.box.venue.venue import Venue
from banwu.box.workers.cache import Cache
from banwu.box.workers.song_jobs import SongJobs
from banwu.stage.websocket import WebSocketPublisher


def _part(pick: Callable[[Parts], object]) -> Any:
    async def part(call: HTTPConnection) -> object:
        return pick(call.app.state.parts)

    return Depends(part)


async def _access(request: Request) -> Access:
    return request.app.state.access


async def _caller(request: Request) -> Device | None:
    return request.state.device


async def _arrival(request: Request) -> float:
    return request.state.arrived


AvatarsDep = Annotated[Avatars, _part(lambda parts: parts.avatars)]
BackdropsDep = Annotated[Backdrops, _part(lambda parts: parts.backdrops)]
CacheDep = Annotated[Cache, _part(lambda parts: parts.cache)]
CatalogueDep = Annotated[Catalogue, _part(lambda parts: parts.catalogue)]
DanceRequestsDep = Annotated[DanceRequests, _part(lambda parts: parts.requests)]
EntranceDep = Annotated[Entrance | None, _part(lambda parts: parts.entrance)]
FrameLoopDep = Annotated[FrameLoop, _part(lambda parts: parts.frame_loop)]
HubSideDep = Annotated[HubSide | None, _part(lambda parts: parts.in_venue.hub_side)]
InvitationsDep = Annotated[Invitations, _part(lambda parts: parts.invitations)]
IsDemo = Annotated[bool, _part(lambda parts: parts.demo)]
JobsDep = Annotated[SongJobs, _part(lambda parts: parts.jobs)]
LearntDep = Annotated[LearntSongs, _part(lambda parts: parts.learnt)]
LocatorDep = Annotated[Locator, _part(lambda parts: parts.locator)]
MpvOverlayDep = Annotated[MpvOverlay, _part(lambda parts: parts.mpv_overlay)]
NetworkDep = Annotated[NetworkConfig, _part(lambda parts: parts.network)]
OnStageDep = Annotated[OnStage, _part(lambda parts: parts.on_stage)]
PageEarDep = Annotated[PageEar | None, _part(lambda parts: parts.page_ear)]
PlayerDep = Annotated[PlayerLink, _part(lambda parts: parts.player)]
RoomSideDep = Annotated[RoomSide | None, _part(lambda parts: parts.in_venue.room_side)]
SettingsDep = Annotated[LiveSettings, _part(lambda parts: parts.settings)]
ShelfDep = Annotated[Shelf, _part(lambda parts: parts.in_venue.shelf)]
ShowDep = Annotated[Show, _part(lambda parts: parts.show)]
StateFolder = Annotated[Path, _part(lambda parts: parts.state)]
StatusDep = Annotated[StatusReporter, _part(lambda parts: parts.status)]
StoreDep = Annotated[Store, _part(lambda parts: parts.store)]
UpgradesDep = Annotated[Upgrades, _part(lambda parts: parts.in_venue.upgrades)]
VenueDep = Annotated[Venue, _part(lambda parts: parts.in_venue.venue)]
SupplierDep = Annotated[Supplier, _part(lambda parts: parts.in_venue.supplier)]
WebSocketsDep = Annotated[WebSocketPublisher, _part(lambda parts: parts.websockets)]

AccessDep = Annotated[Access, Depends(_access)]
Caller = Annotated[Device | None, Depends(_caller)]  # None is a caller on the box itself
Arrival = Annotated[float, Depends(_arrival)]  # on the steady clock, before the request waited for anything

LARGEST_NUMBER = 1 << 62  # of a version or a row, which SQLite keeps in 64 bits
BasedOn = Annotated[int | None, Query(ge=0, lt=LARGEST_NUMBER, description="The version that the change is based on")]
