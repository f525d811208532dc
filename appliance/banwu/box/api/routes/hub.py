"""What rooms ask of their hub."""

import asyncio
from collections.abc import Callable
from typing import Annotated

import msgspec
from fastapi import Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from banwu.box.api.dependencies import LARGEST_NUMBER, CatalogueDep, ShelfDep, StoreDep
from banwu.box.api.router import MSGPACK, TAKES_BYTES, api_router, sends
from banwu.box.decisions.exchange import Offer, answer
from banwu.box.hub import messages

Position = Annotated[int, Query(ge=0, lt=LARGEST_NUMBER)]

router = api_router()
_one_at_a_time = asyncio.Lock()  # so that forty rooms cost the hub's own show no more than one does


@router.post("/api/hub/records", openapi_extra=TAKES_BYTES, response_class=Response, responses=sends(MSGPACK))
async def records(request: Request, store: StoreDep) -> Response:
    """For other boxes: merge a room's new records, and answer with the next page of the hub's."""
    body = await request.body()
    return await _in_turn(lambda: answer(store, messages.decode(body, Offer)))


@router.get("/api/hub/source", response_class=Response, responses=sends(MSGPACK))
async def source(catalogue: CatalogueDep) -> Response:
    """For other boxes: which catalogue the pages come from, and which models heard its songs."""
    return await _in_turn(lambda: messages.source_of(catalogue))


@router.get("/api/hub/hearings", response_class=Response, responses=sends(MSGPACK))
async def hearings(catalogue: CatalogueDep, after: Position = 0) -> Response:
    """For other boxes: the next page of hearings."""
    return await _in_turn(lambda: messages.hearings_after(catalogue, after))


@router.get("/api/hub/sightings", response_class=Response, responses=sends(MSGPACK))
async def sightings(catalogue: CatalogueDep, after: Position = 0) -> Response:
    """For other boxes: the next page of the files that songs were found in."""
    return await _in_turn(lambda: messages.sightings_after(catalogue, after))


@router.get("/api/hub/shelf/{kind}", response_class=Response, responses=sends(MSGPACK))
def shelf_list(kind: str, shelf: ShelfDep) -> Response:
    """For other boxes: the files of one kind that they may fetch."""
    return Response(msgspec.msgpack.encode(shelf.list_of(kind)), media_type=MSGPACK)


@router.get("/api/hub/shelf/{kind}/{sha256}", response_class=Response, responses=sends(MSGPACK))
async def shelf_piece(kind: str, sha256: str, shelf: ShelfDep, offset: Position = 0) -> Response:
    """For other boxes: a piece of one of those files."""
    return await _in_turn(lambda: shelf.piece(kind, sha256, offset))


async def _in_turn(work: Callable[[], object]) -> Response:
    async with _one_at_a_time:
        return Response(await run_in_threadpool(lambda: msgspec.msgpack.encode(work())), media_type=MSGPACK)
