"""What rooms ask of their hub."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from banwu.box.api.dependencies import LARGEST_NUMBER, CatalogueDep, ShelfDep, StoreDep, SupplierDep
from banwu.box.api.router import MSGPACK, TAKES_BYTES, api_router, packed, sends
from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.published import latest_serials
from banwu.box.decisions.exchange import Offer, answer
from banwu.box.hub import messages
from banwu.box.hub.learnt.messages import LearntUpload, Played
from banwu.box.hub.songs.publishing import changes_after
from banwu.box.songs.locator import Name

HEARING_HOLD = 20.0  # seconds for which a room's request waits while its song is heard
LOOK_EVERY = 0.05  # seconds between looks at whether it has been

Position = Annotated[int, Query(ge=0, lt=LARGEST_NUMBER)]

router = api_router()
_one_at_a_time = asyncio.Lock()  # so that forty rooms cost the hub's own show no more than one does
_one_learnt_song = asyncio.Lock()


@router.post("/api/hub/records", openapi_extra=TAKES_BYTES, response_class=Response, responses=sends(MSGPACK))
async def records(request: Request, store: StoreDep) -> Response:
    """For other boxes: merge a room's new records, and answer with the next page of the hub's."""
    body = await request.body()
    return await _in_turn(lambda: answer(store, messages.decode(body, Offer)))


@router.get("/api/hub/holdings", response_class=Response, responses=sends(MSGPACK))
def holdings(supplier: SupplierDep) -> Response:
    """For other boxes: which of the hub's lists and files have changed."""
    return packed(supplier.holdings())


@router.get("/api/hub/house", response_class=Response, include_in_schema=False)
def house() -> Response:
    """A room of release 0.1 asks for this first. The format in the reply makes it say that it needs an upgrade."""
    return packed(messages.Versioned())


@router.get("/api/hub/hearings", response_class=Response, responses=sends(MSGPACK))
async def hearings(catalogue: CatalogueDep, after: Position = 0) -> Response:
    """For other boxes: the next page of hearings."""
    return await _page(catalogue, "hearings", after, messages.hearings_after)


@router.get("/api/hub/sightings", response_class=Response, responses=sends(MSGPACK))
async def sightings(catalogue: CatalogueDep, after: Position = 0) -> Response:
    """For other boxes: the next page of the files that songs were found in."""
    return await _page(catalogue, "sightings", after, messages.sightings_after)


@router.get("/api/hub/songs", response_class=Response, responses=sends(MSGPACK))
async def songs(catalogue: CatalogueDep, after: Position = 0) -> Response:
    """For other boxes: the next page of the songs that have come, changed or gone, with their lyrics."""
    return await _page(catalogue, "songs", after, partial(changes_after, "songs"))


@router.get("/api/hub/numbers", response_class=Response, responses=sends(MSGPACK))
async def numbers(catalogue: CatalogueDep, after: Position = 0) -> Response:
    """For other boxes: likewise for the song numbers."""
    return await _page(catalogue, "numbers", after, partial(changes_after, "numbers"))


@router.post("/api/hub/songs", openapi_extra=TAKES_BYTES, response_class=Response, responses=sends(MSGPACK))
async def find_song(request: Request, supplier: SupplierDep) -> Response:
    """For other boxes: one song, by its path, id or number."""
    name = messages.decode(await request.body(), Name)
    return packed(await run_in_threadpool(supplier.songs.find, name))


@router.post("/api/hub/hearings/{id}", response_class=Response, responses=sends(MSGPACK))
async def hear_song(id: str, supplier: SupplierDep) -> Response:
    """For other boxes: a page with one song's hearing, or an empty one while the hub is still hearing it."""
    hearing = await run_in_threadpool(supplier.songs.hearing_of, id)
    deadline = time.monotonic() + HEARING_HOLD
    while not hearing.done() and time.monotonic() < deadline:  # other rooms may wait for the same job
        await asyncio.sleep(LOOK_EVERY)
    return packed(messages.Page(last=0, hearings=[hearing.result()] if hearing.done() else []))


@router.post("/api/hub/learnt", openapi_extra=TAKES_BYTES, response_class=Response, responses=sends(MSGPACK))
async def learnt_song(request: Request, supplier: SupplierDep) -> Response:
    """For other boxes: take in a song that a room has learnt by ear."""
    upload = messages.decode(await request.body(), LearntUpload)
    async with _one_learnt_song:
        await run_in_threadpool(supplier.keep_learnt, upload)
    return packed(messages.Versioned())


@router.post("/api/hub/learnt/played", openapi_extra=TAKES_BYTES, response_class=Response, responses=sends(MSGPACK))
async def learnt_played(request: Request, supplier: SupplierDep) -> Response:
    """For other boxes: note which learnt songs a room has recognised lately."""
    await run_in_threadpool(supplier.note_played, messages.decode(await request.body(), Played))
    return packed(messages.Versioned())


@router.get("/api/hub/shelf/{kind}", response_class=Response, responses=sends(MSGPACK))
def shelf_list(kind: str, shelf: ShelfDep) -> Response:
    """For other boxes: the files of one kind that they may fetch."""
    return packed(shelf.list_of(kind))


@router.get("/api/hub/shelf/{kind}/{id}", response_class=Response, responses=sends(MSGPACK))
async def shelf_piece(kind: str, id: str, shelf: ShelfDep, offset: Position = 0) -> Response:
    """For other boxes: a piece of one of those files, whose `id` is its SHA-256."""
    return await _in_turn(lambda: shelf.piece(kind, id, offset))


async def _page(
    catalogue: Catalogue, kind: str, after: int, page_after: Callable[[Catalogue, int], messages.Paged]
) -> Response:
    """A catalogue that was put back from an older copy has a shorter list, and the room must start again."""

    def read() -> messages.Paged:
        page = page_after(catalogue, after)
        is_past_the_end = page.last == after and after > latest_serials(catalogue.file)[kind]
        return page_after(catalogue, 0) if is_past_the_end else page

    return await _in_turn(read)


async def _in_turn(work: Callable[[], object]) -> Response:
    async with _one_at_a_time:
        return await run_in_threadpool(lambda: packed(work()))
