"""What rooms ask of their hub."""

import asyncio
from collections.abc import Callable
from typing import Annotated, Literal

import msgspec
from fastapi import Query, Request, Response
from starlette.concurrency import run_in_threadpool

from banwu.box.api.parts import Parts
from banwu.box.api.routing import MSGPACK, Routes
from banwu.box.decisions.exchange import Offer, answer
from banwu.box.hub import messages

route = Routes()
_one_at_a_time = asyncio.Lock()  # so that forty rooms cost the hub's own show no more than one does


@route("POST /api/hub/records", sends=MSGPACK)
async def records(box: Parts, request: Request) -> Response:
    """For other boxes: merge a room's new records, and answer with the next page of the hub's."""
    body = await request.body()
    return await _in_turn(lambda: answer(box.store, messages.decode(body, Offer)))


@route("GET /api/hub/source", sends=MSGPACK)
async def source(box: Parts) -> Response:
    """For other boxes: which catalogue the pages come from, and which models heard its songs."""
    return await _in_turn(lambda: messages.source_of(box.catalogue))


@route("GET /api/hub/{kind}", sends=MSGPACK)
async def page(
    box: Parts, kind: Literal["hearings", "sightings"], after: Annotated[int, Query(ge=0, lt=1 << 62)] = 0
) -> Response:
    """For other boxes: the next page of hearings, or of the files that songs were found in."""
    return await _in_turn(lambda: messages.PAGES[kind](box.catalogue, after))


async def _in_turn(work: Callable[[], object]) -> Response:
    async with _one_at_a_time:
        return Response(await run_in_threadpool(lambda: msgspec.msgpack.encode(work())), media_type=MSGPACK)
