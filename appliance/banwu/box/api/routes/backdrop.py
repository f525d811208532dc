"""What is behind the dancers, as screens and the console ask for it."""

import asyncio
from typing import TYPE_CHECKING, Annotated

from fastapi import Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from msgspec import Struct

from banwu.box.api.dependencies import (
    Arrival,
    BackdropsDep,
    Caller,
    IsDemo,
    JobsDep,
    MpvOverlayDep,
    OnStageDep,
    SettingsDep,
)
from banwu.box.api.router import TAKES_BYTES, api_router, sends
from banwu.box.api.structs import JsonReply
from banwu.box.backdrop.choice import Placement, Stage, video_devices
from banwu.box.backdrop.mpv_overlay import WIDEST, Cutout, Layer, Window
from banwu.box.live.show import NoSong
from banwu.box.state.config import Backdrop
from banwu.box.system.status import VERSION
from banwu.box.workers.pool import Priority
from banwu.box.workers.process import TasksOf
from banwu.errors import BanwuError
from banwu.messages import Message

if TYPE_CHECKING:
    from banwu.box.backdrop import song_picture
else:
    song_picture = TasksOf("banwu.box.backdrop.song_picture")

MP4 = "video/mp4"
MOST_PIECES = 10_000  # far more than the longest song has
Pixels = Annotated[int, Query(ge=0, le=WIDEST)]

router = api_router()


class BackdropChoices(Struct):
    available: list[Backdrop]
    video_devices: list[str]


class MpvScreen(Struct):
    window: Window | None


@router.get("/api/stage")
async def stage(demo: IsDemo, settings: SettingsDep, backdrops: BackdropsDep, caller: Caller) -> JsonReply[Stage]:
    """The little of the box's settings and status that a screen may know."""
    in_force = settings.in_force
    backdrop = backdrops.shown(in_force, screen_is_on_box=caller is None)
    return Stage(
        demo=demo,
        version=VERSION,
        backdrop=backdrop,
        grabber=in_force.grabber if backdrop == "grabber" else "",
        pikaraoke=backdrops.players.pikaraoke if backdrop == "pikaraoke" else "",
        placement=Placement(in_force.dancer_across, in_force.dancer_lift, in_force.dancer_size),
    )


@router.get("/api/backdrops")
def choices(settings: SettingsDep, backdrops: BackdropsDep) -> JsonReply[BackdropChoices]:
    """The values that `backdrop` may take on this box, and the names that `grabber` may take."""
    return BackdropChoices(backdrops.available(settings.in_force), video_devices())


@router.get("/api/now/picture", response_class=Response, responses=sends(MP4) | {204: {"description": "No picture"}})
async def picture(
    song: str, piece: Annotated[int, Query(ge=0, le=MOST_PIECES)], now: Arrival, on_stage: OnStageDep, jobs: JobsDep
) -> Response:
    """Four seconds of the picture of the song that is on."""
    playing = on_stage.playback(now).song
    if not playing or playing.id != song:
        raise NoSong(Message("other_song_on"))
    job = jobs.on_song(Priority.ASKED, playing, song_picture.picture_piece, playing.path, piece)
    video = await asyncio.wrap_future(job)
    return Response(video, media_type=MP4) if video else Response(status_code=204)


@router.post("/api/mpv/overlay", openapi_extra=TAKES_BYTES)
async def lay_over_mpv(
    request: Request,
    settings: SettingsDep,
    backdrops: BackdropsDep,
    overlay: MpvOverlayDep,
    caller: Caller,
    layer: Layer = "dancers",
    left: Pixels = 0,
    top: Pixels = 0,
    width: Annotated[int, Query(ge=1, le=WIDEST)] = 1,
) -> JsonReply[MpvScreen]:
    """Show rows of premultiplied BGRA pixels over mpv's picture. An empty body takes them off."""
    if backdrops.shown(settings.in_force, screen_is_on_box=caller is None) != "mpv":
        raise BanwuError(Message("overlay_not_allowed"))
    cutout = Cutout(await request.body(), left, top, width)
    return MpvScreen(await run_in_threadpool(overlay.show, layer, cutout))
