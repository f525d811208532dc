"""The sound that the demo's stage page hears."""

from typing import Annotated

from fastapi import Query, Request
from fastapi.concurrency import run_in_threadpool
from msgspec import Struct

from banwu.box.api.dependencies import Arrival, PageEarDep
from banwu.box.api.router import TAKES_BYTES, api_router
from banwu.box.api.structs import JsonReply
from banwu.ear.moments import Mode
from banwu.errors import BanwuError
from banwu.messages import Message

router = api_router()


class EarMode(Struct):
    mode: Mode


@router.post("/api/sound", openapi_extra=TAKES_BYTES)
async def hear(
    request: Request, rate: Annotated[int, Query(ge=8000, le=192_000)], now: Arrival, ear: PageEarDep
) -> JsonReply[EarMode]:
    """Dance by ear to the next mono samples, as little-endian 32-bit floats. Only the demo takes them."""
    if not ear:
        raise BanwuError(Message("page_sound_not_taken"))
    return EarMode(await run_in_threadpool(ear.hear, await request.body(), rate, now))
