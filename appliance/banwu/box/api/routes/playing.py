"""What players send."""

from typing import Annotated

from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool

from banwu.box.api.parts import Parts
from banwu.box.api.routing import Routes, finished
from banwu.box.live.show import Playback
from banwu.box.live.song_queue import QueueEntry
from banwu.box.songs.locator import Name
from banwu.stage.timeline import Timeline, timeline_of

Position = Annotated[float, Meta(ge=-60, le=86400)]  # players count in from below zero
Rate = Annotated[float, Meta(ge=0, le=4)]  # some players say "paused" with 0

route = Routes()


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


@route("POST /api/queue")
async def enqueue(box: Parts, body: Name, wait: bool = False) -> QueueEntry:
    """Prepare a song's dance, ahead of all background work."""
    preparation = await run_in_threadpool(lambda: box.show.enqueue(box.locator.locate(body)))
    while wait:
        await finished(preparation.future)
        latest = await run_in_threadpool(box.show.latest_preparation, preparation.request.song.id)
        if latest is None or latest is preparation:
            break
        preparation = latest  # it was ordered anew, for other settings or for labels that its hearing has led to
    return preparation.entry()


@route("GET /api/queue")
def queue(box: Parts) -> list[QueueEntry]:
    return box.show.queue.entries()


@route("POST /api/unqueue")
def unqueue(box: Parts, body: Name) -> list[QueueEntry]:
    queued = [entry.song.id for entry in queue(box) if body.song == entry.song.id or body.path == str(entry.song.path)]
    box.show.unqueue(queued[0] if queued else box.locator.look_up(body).id)  # its file may have gone meanwhile
    return queue(box)


@route("POST /api/playback")
def report(box: Parts, body: Report, now: float) -> Playback:
    """The player's clock. Whatever is left out carries on."""
    if body.given or box.show.now_playing.song or body.playing:
        song = box.player.song_playing(body) if body.given else None
        box.show.report(now, song, body.position, body.playing and body.rate != 0, body.rate)
    return box.show.playback()


@route("POST /api/playback/play")
def play(box: Parts, body: Start, now: float) -> Playback:
    """Resume, or start the song that is named."""
    song, position = box.player.song_playing(body) if body.given else None, body.position
    starts_again = song and position is None and box.show.playback().playing  # a paused song resumes, named or not
    if starts_again:
        song, position = box.locator.locate(body), 0.0  # its file may have been replaced since it last started
    box.show.report(now, song, position, True)
    return box.show.playback()


@route("POST /api/playback/pause")
def pause(box: Parts, now: float) -> Playback:
    return report(box, Report(playing=False), now)


@route("POST /api/playback/seek")
def seek(box: Parts, body: Seek, now: float) -> Playback:
    box.show.seek(now, body.position)
    return box.show.playback()


@route("POST /api/playback/rate")
def rate(box: Parts, body: Speed, now: float) -> Playback:
    box.show.report(now, rate=body.rate)
    return box.show.playback()


@route("POST /api/playback/skip")
def skip(box: Parts, now: float) -> Playback:
    """Start the first song of the queue, or stop if there is none."""
    box.show.skip(now)
    return box.show.playback()


@route("POST /api/playback/stop")
def stop(box: Parts) -> Playback:
    box.show.stop()
    return box.show.playback()


@route("GET /api/now")
def now_playing(box: Parts, now: float) -> Now:
    now_playing = box.show.now_playing
    now_playing = now_playing.at(now_playing.reading(now + box.settings.in_force.offset_ms / 1000))
    timeline = (
        timeline_of(now_playing.dance, box.requests.decided(now_playing.song.id).take)
        if now_playing.dance and now_playing.song
        else None
    )
    return Now(box.show.playback(), timeline, queue(box))
