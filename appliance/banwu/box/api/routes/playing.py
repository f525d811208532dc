"""What players send.

The two routes that are called all evening are `async`, and go to a thread themselves. FastAPI would send a plain
function's reply to a thread a second time.
"""

import asyncio
from concurrent.futures import Future
from contextlib import suppress
from typing import Annotated, Any

from fastapi.concurrency import run_in_threadpool
from msgspec import Meta, Struct

from banwu.box.api.dependencies import (
    Arrival,
    DanceRequestsDep,
    LocatorDep,
    OnStageDep,
    PlayerDep,
    SettingsDep,
    ShowDep,
)
from banwu.box.api.router import api_router
from banwu.box.api.structs import JsonBody, JsonReply
from banwu.box.live.dance_requests import DanceRequests
from banwu.box.live.player_link import PlayerLink
from banwu.box.live.scene import Scene
from banwu.box.live.show import Playback, Show
from banwu.box.live.song_queue import QueueEntry
from banwu.box.songs.locator import Name
from banwu.stage.timeline import Timeline, timeline_of

Position = Annotated[float, Meta(ge=-60, le=86400)]  # players count in from below zero
Rate = Annotated[float, Meta(ge=0, le=4)]  # some players say "paused" with 0

router = api_router()


class Report(Name, frozen=True, kw_only=True):
    position: Position | None = None
    playing: bool = True
    rate: Rate | None = None


class Start(Name, frozen=True, kw_only=True):
    position: Position | None = None


class Seek(Struct):
    position: Position


class Speed(Struct):
    rate: Annotated[float, Meta(ge=0.25, le=4)]


class Now(Struct):
    playback: Playback
    timeline: Timeline | None
    queue: list[QueueEntry]


@router.post("/api/queue")
async def enqueue(body: JsonBody[Name], show: ShowDep, player: PlayerDep, wait: bool = False) -> JsonReply[QueueEntry]:
    """Prepare a song's dance, ahead of all background work."""
    preparation = await run_in_threadpool(lambda: show.enqueue(player.song_to_queue(body)))
    while wait:
        await _finished(preparation.future)
        latest = await run_in_threadpool(show.latest_preparation, preparation.request.song.id)
        if latest is None or latest is preparation:
            break
        preparation = latest  # it was requested anew, for other settings or for labels that its hearing has led to
    return preparation.entry()


@router.get("/api/queue")
def queue(show: ShowDep) -> JsonReply[list[QueueEntry]]:
    return show.queue.entries()


@router.post("/api/unqueue")
def unqueue(body: JsonBody[Name], show: ShowDep, locator: LocatorDep) -> JsonReply[list[QueueEntry]]:
    queued = [entry.song for entry in show.queue.entries()]
    named = [song for song in queued if body.song == song.id or body.path == str(song.path)]
    song = named[0] if named else locator.look_up(body)  # the queue is asked first, since the file may have gone
    show.unqueue(song.id)
    return show.queue.entries()


@router.post("/api/playback")
async def report(body: JsonBody[Report], now: Arrival, show: ShowDep, player: PlayerDep) -> JsonReply[Playback]:
    """The player's clock. Whatever is left out carries on."""
    return await run_in_threadpool(_report, body, now, show, player)


def _report(body: Report, now: float, show: Show, player: PlayerLink) -> Playback:
    has_song = body.given or show.now_playing.song
    if has_song or body.playing:  # pausing with no song does nothing, while playing with none is refused
        song = player.song_playing(body) if body.given else None
        playing = body.playing and body.rate != 0
        player.tell(now, song, body.position, playing, body.rate)
    return show.playback()


@router.post("/api/playback/play")
def play(
    body: JsonBody[Start], now: Arrival, show: ShowDep, player: PlayerDep, locator: LocatorDep
) -> JsonReply[Playback]:
    """Resume, or start the song that is named."""
    song = player.song_playing(body) if body.given else None
    position = body.position
    starts_again = song and position is None and show.playback().playing  # a paused song resumes, named or not
    if starts_again:
        song, position = locator.locate(body), 0.0  # its file may have been replaced since it last started
    player.tell(now, song, position, True)
    return show.playback()


@router.post("/api/playback/pause")
def pause(now: Arrival, show: ShowDep, player: PlayerDep) -> JsonReply[Playback]:
    return _report(Report(playing=False), now, show, player)


@router.post("/api/playback/seek")
def seek(body: JsonBody[Seek], now: Arrival, show: ShowDep, player: PlayerDep) -> JsonReply[Playback]:
    player.seek(now, body.position)
    return show.playback()


@router.post("/api/playback/rate")
def rate(body: JsonBody[Speed], now: Arrival, show: ShowDep, player: PlayerDep) -> JsonReply[Playback]:
    player.tell(now, rate=body.rate)
    return show.playback()


@router.post("/api/playback/skip")
def skip(now: Arrival, show: ShowDep) -> JsonReply[Playback]:
    """Start the first song of the queue, or stop if there is none."""
    show.skip(now)
    return show.playback()


@router.post("/api/playback/stop")
def stop(show: ShowDep) -> JsonReply[Playback]:
    show.stop()
    return show.playback()


@router.get("/api/now")
async def now_playing(
    now: Arrival, show: ShowDep, on_stage: OnStageDep, settings: SettingsDep, requests: DanceRequestsDep
) -> JsonReply[Now]:
    scene = on_stage.scene_at(now + settings.in_force.offset_ms / 1000)
    timeline = await run_in_threadpool(_timeline_in, scene, requests)
    return Now(on_stage.playback(now), timeline, show.queue.entries())


def _timeline_in(scene: Scene, requests: DanceRequests) -> Timeline | None:
    if not (scene.dance and scene.song):
        return None
    return timeline_of(scene.dance, requests.decided(scene.song.id).take)


async def _finished(future: Future[Any]) -> None:
    """Wait for work that others may also be waiting for, however it ends."""
    loop, done = asyncio.get_running_loop(), asyncio.Event()

    def wake(_: Future[Any]) -> None:
        with suppress(RuntimeError):  # the box is stopping, and its event loop has closed
            loop.call_soon_threadsafe(done.set)

    future.add_done_callback(wake)
    await done.wait()
