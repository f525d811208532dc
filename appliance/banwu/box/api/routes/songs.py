"""Searching the library, and listing the moves that its songs are danced with."""

import asyncio
from typing import Annotated

import msgspec
from fastapi import Query
from msgspec import Struct

from banwu.box.api.barring import BarredBy, BarsDep
from banwu.box.api.dependencies import CatalogueDep, DanceRequestsDep, JobsDep, LocatorDep, SettingsDep
from banwu.box.api.router import api_router
from banwu.box.api.structs import JsonReply
from banwu.box.catalogue.catalogue import Listing, SongState
from banwu.box.songs.locator import Name
from banwu.box.system.status import pack_title
from banwu.box.workers.task_names import tasks
from banwu.music.labels import Labels
from banwu.terms import Style

LONGEST_PAGE = 500  # songs

router = api_router()


class Found(Struct):
    total: int
    songs: list[Listing]


class Details(Listing, frozen=True):
    labels: Labels
    take: int
    never_dance: bool
    barred_by: BarredBy | None
    version: int  # of its labels and take; a change that is based on it gives it as `?version=`


class InstalledMove(Struct):
    name: str
    styles: tuple[Style, ...]
    banned: bool


class InstalledMoves(Struct):
    pack: str
    moves: list[InstalledMove]


@router.get("/api/songs")
def search(
    catalogue: CatalogueDep,
    q: Annotated[str, Query(max_length=200)] = "",
    state: SongState | None = None,
    limit: Annotated[int, Query(ge=1, le=LONGEST_PAGE)] = 50,
    offset: Annotated[int, Query(ge=0, lt=1 << 31)] = 0,
) -> JsonReply[Found]:
    """Each word of `q` must be in a song's title, artist or folder. Pinyin and its initials will do for Chinese."""
    return Found(*catalogue.search(q, state, limit, offset))


@router.get("/api/songs/{id}")
def details(
    id: str, catalogue: CatalogueDep, locator: LocatorDep, requests: DanceRequestsDep, bars: BarsDep
) -> JsonReply[Details]:
    listings = catalogue.find("song", id)
    if listings:
        song = listings[0]
    else:  # it is being played before any scan has met it
        song = Listing(**msgspec.structs.asdict(locator.look_up(Name(song=id))), state="new", error=None)
    decided, barred_by = requests.decided(id), bars.reason(song)
    return Details(
        **msgspec.structs.asdict(song),
        labels=decided.labels,
        take=decided.take,
        never_dance=barred_by is not None,
        barred_by=barred_by,
        version=decided.version,
    )


@router.get("/api/moves")
async def moves(requests: DanceRequestsDep, settings: SettingsDep, jobs: JobsDep) -> JsonReply[InstalledMoves]:
    pack, banned = requests.pack(), settings.in_force.banned_moves
    styles = await asyncio.wrap_future(jobs.ask(tasks.move_styles, pack))
    return InstalledMoves(pack_title(pack), [InstalledMove(name, styles[name], name in banned) for name in styles])
