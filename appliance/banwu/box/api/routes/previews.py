"""A song's dance and sound, for looking at on a phone while the show goes on."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from fastapi import Depends, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from banwu.box.api.dependencies import CacheDep, DanceRequestsDep, JobsDep, LocatorDep
from banwu.box.api.router import MSGPACK, api_router, sends
from banwu.box.api.structs import JsonReply
from banwu.box.ear.learning.learnt_file import is_learnt
from banwu.box.ear.learning.task_names import learning
from banwu.box.songs.hub_paths import is_on_hub
from banwu.box.songs.locator import Name
from banwu.box.workers.pool import Priority
from banwu.box.workers.task_names import tasks
from banwu.stage.timeline import Timeline

T = TypeVar("T")
LONGEST_PREVIEW = 30  # seconds
WAV = "audio/wav"

router = api_router()


@dataclass(frozen=True)
class SongDance:
    """The dance of the song whose id is in the path. Only a worker holds its poses."""

    id: str
    locator: LocatorDep
    requests: DanceRequestsDep
    jobs: JobsDep

    async def timeline(self) -> Timeline:
        return await self._ask_worker(tasks.timeline)

    async def frames(self, start: float, seconds: float) -> bytes:
        return await self._ask_worker(tasks.preview, start, seconds)

    async def clicks(self) -> Path:
        return await self._ask_worker(learning.write_clicks)

    async def _ask_worker(self, task: Callable[..., T], *args: object) -> T:
        song = await run_in_threadpool(self.locator.look_up, Name(song=self.id))
        request = await run_in_threadpool(self.requests.for_song, song)
        return await asyncio.wrap_future(self.jobs.on_song(Priority.ASKED, request.song, task, request, *args))


SongDanceDep = Annotated[SongDance, Depends()]


@router.get("/api/songs/{id}/timeline")
async def timeline(dance: SongDanceDep) -> JsonReply[Timeline]:
    return await dance.timeline()


@router.get("/api/songs/{id}/frames", response_class=Response, responses=sends(MSGPACK))
async def frames(
    dance: SongDanceDep,
    start: Annotated[float, Query(ge=0, le=86400)] = 0,
    seconds: Annotated[float, Query(gt=0, le=LONGEST_PREVIEW)] = 20,
) -> Response:
    """A preview, as a list of the wire's frames. It leaves the show alone."""
    return Response(await dance.frames(start, seconds), media_type=MSGPACK)


@router.get("/api/songs/{id}/audio", response_class=Response, responses=sends(WAV))
async def audio(
    id: str, dance: SongDanceDep, locator: LocatorDep, cache: CacheDep, jobs: JobsDep, ticket: str = ""
) -> Response:
    """The song's sound on the analysis' clock, seekable by `Range`. A `ticket` stands in for a credential."""
    song = await run_in_threadpool(locator.look_up, Name(song=id))
    file = await run_in_threadpool(cache.audio_of, song)
    if is_learnt(song.path) or is_on_hub(song.path):
        file = await dance.clicks()
    elif not file.exists():
        file = await asyncio.wrap_future(jobs.on_song(Priority.PLAYING, song, tasks.write_audio, song, cache))
    # Each use marks the file as fresh in the cache. A browser that saw it change would break off.
    unchanging = {
        "etag": f'"{file.stem}"',
        "last-modified": "Thu, 01 Jan 2026 00:00:00 GMT",
        "cache-control": "no-cache",
    }
    return FileResponse(file, media_type=WAV, headers=unchanging)
