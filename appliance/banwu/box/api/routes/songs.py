"""Searching the library, previewing a song's dance, and correcting it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import Query, Response
from fastapi.responses import FileResponse
from msgspec import UNSET, Meta, Struct, UnsetType
from starlette.concurrency import run_in_threadpool

from banwu.box.api.parts import Parts
from banwu.box.api.routes.history import BasedOn
from banwu.box.api.routing import MSGPACK, Routes
from banwu.box.catalogue.catalogue import Listing, SongState
from banwu.box.decisions.songs import Change, decide
from banwu.box.live.never_dance import never_danced
from banwu.box.songs.locator import Name
from banwu.box.songs.titles import Song, readable
from banwu.box.system.status import pack_title
from banwu.box.workers.pool import Priority
from banwu.box.workers.task_names import tasks
from banwu.errors import BanwuError, FileError
from banwu.music.labels import Labels, Mark
from banwu.stage.timeline import Timeline
from banwu.terms import Label, Meter, Style

T = TypeVar("T")
LONGEST_PAGE = 500  # songs
LONGEST_PREVIEW = 30  # seconds

route = Routes()


class Found(Struct):
    total: int
    songs: list[Listing]


class Details(Listing, frozen=True):
    labels: Labels
    take: int
    never_dance: bool
    version: int  # of its labels and take; a change that is based on it gives it as `?version=`


class TakeChoice(Struct, forbid_unknown_fields=True):
    take: Annotated[int, Meta(ge=0, lt=1 << 31)] | None = None


class SectionStart(Struct, forbid_unknown_fields=True):
    start: float
    label: Label
    # A timeline's sections may be sent back as they came. These two follow from the others.
    end: float | None = None
    theme: int | None = None


class Corrections(Struct, forbid_unknown_fields=True):
    style: Style | UnsetType | None = UNSET
    tempo: float | UnsetType | None = UNSET
    meter: Meter | UnsetType | None = UNSET
    downbeat: float | UnsetType | None = UNSET
    sections: list[SectionStart] | UnsetType | None = UNSET


class InstalledMove(Struct):
    name: str
    styles: tuple[Style, ...]
    banned: bool


class InstalledMoves(Struct):
    pack: str
    moves: list[InstalledMove]


@route("GET /api/songs")
def search(
    box: Parts,
    q: Annotated[str, Query(max_length=200)] = "",
    state: SongState | None = None,
    limit: Annotated[int, Query(ge=1, le=LONGEST_PAGE)] = 50,
    offset: Annotated[int, Query(ge=0, lt=1 << 31)] = 0,
) -> Found:
    """Each word of `q` must be in a song's title, artist or folder. Pinyin and its initials will do for Chinese."""
    return Found(*box.catalogue.search(q, state, limit, offset))


@route("GET /api/songs/{id}")
def details(box: Parts, id: str) -> Details:
    if listings := box.catalogue.find("song", id):
        song = listings[0]
    else:  # it is being played before any scan has met it
        song = Listing(**msgspec.structs.asdict(box.locator.look_up(Name(song=id))), state="new", error=None)
    decided = box.requests.decided(id)
    return Details(
        **msgspec.structs.asdict(song),
        labels=decided.labels,
        take=decided.take,
        never_dance=never_danced(song, box.settings.in_force, decided.aliases, box.catalogue.tags_of(id)),
        version=decided.version,
    )


@route("GET /api/songs/{id}/timeline")
async def timeline(box: Parts, id: str) -> Timeline:
    return await _on_request(box, id, tasks.timeline)


@route("GET /api/songs/{id}/frames", sends=MSGPACK)
async def frames(
    box: Parts,
    id: str,
    start: Annotated[float, Query(ge=0, le=86400)] = 0,
    seconds: Annotated[float, Query(gt=0, le=LONGEST_PREVIEW)] = 20,
) -> Response:
    """A preview, as a list of the wire's frames. It leaves the show alone."""
    return Response(await _on_request(box, id, tasks.preview, start, seconds), media_type=MSGPACK)


@route("GET /api/songs/{id}/audio", sends="audio/wav")
async def audio(box: Parts, id: str, ticket: str = "") -> Response:
    """The song's sound on the analysis' clock, seekable by `Range`. A `ticket` stands in for a credential."""
    song = await _song(box, id)
    file = await run_in_threadpool(box.cache.audio_of, song)
    if not file.exists():
        file = await asyncio.wrap_future(box.jobs.on_song(Priority.PLAYING, song, tasks.write_audio, song, box.cache))
    # Each use marks the file as fresh in the cache. A browser that saw it change would break off.
    unchanging = {
        "etag": f'"{file.stem}"',
        "last-modified": "Thu, 01 Jan 2026 00:00:00 GMT",
        "cache-control": "no-cache",
    }
    return FileResponse(file, media_type="audio/wav", headers=unchanging)


@route("POST /api/songs/{id}/take")
async def another_take(box: Parts, id: str, body: TakeChoice, version: BasedOn = None) -> Timeline:
    take = body.take
    if take is None:
        take = (await run_in_threadpool(box.requests.decided, id)).take + 1
    await run_in_threadpool(_decide, box, id, {"take": take or None}, version)
    return await timeline(box, id)


@route("PATCH /api/songs/{id}/labels")
async def correct(box: Parts, id: str, body: Corrections, version: BasedOn = None) -> Timeline:
    """Null takes a correction back."""
    changes: dict[str, Any] = {
        name: value for name, value in msgspec.structs.asdict(body).items() if value is not UNSET
    }
    if sections := changes.get("sections"):
        changes["sections"] = marks = sorted((Mark(each.start, each.label) for each in sections), key=lambda m: m.start)
        if len({mark.start for mark in marks}) < len(marks):
            raise BanwuError("two sections start at the same time")
    await run_in_threadpool(_decide, box, id, changes, version)
    return await timeline(box, id)


@route("GET /api/moves")
async def moves(box: Parts) -> InstalledMoves:
    pack, banned = box.requests.pack(), box.settings.in_force.banned_moves
    styles = await asyncio.wrap_future(box.jobs.ask(tasks.move_styles, pack))
    return InstalledMoves(pack_title(pack), [InstalledMove(name, styles[name], name in banned) for name in styles])


def _decide(box: Parts, id: str, values: dict[str, Any], based_on: int | None) -> None:
    song = box.locator.look_up(Name(song=id))
    facts = {"name": readable(song.path)}
    with suppress(FileError):
        if recording := box.catalogue.recording_of(id):
            facts["recording"] = recording
    decide(box.store, Change(id, values | facts, based_on, box.requests.decided(id).aliases))
    box.show.refresh()


async def _song(box: Parts, id: str) -> Song:
    return await run_in_threadpool(box.locator.look_up, Name(song=id))


async def _on_request(box: Parts, id: str, task: Callable[..., T], *args: object) -> T:
    request = await run_in_threadpool(box.requests.for_song, await _song(box, id))
    return await asyncio.wrap_future(box.jobs.on_song(Priority.ASKED, request.song, task, request, *args))
