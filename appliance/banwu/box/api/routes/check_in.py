"""Where rooms check in."""

import asyncio

from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from banwu.box.api.access.callers import peer_of
from banwu.box.api.dependencies import VenueDep
from banwu.box.api.router import MSGPACK, TAKES_BYTES, api_router, packed, sends
from banwu.box.hub.messages import decode
from banwu.box.venue.messages import Call

router = api_router()


@router.post("/api/hub/check-in", openapi_extra=TAKES_BYTES, response_class=Response, responses=sends(MSGPACK))
async def check_in(request: Request, venue: VenueDep) -> Response:
    """For other boxes: take a room's report, and answer once there is news for it, or after 20 seconds."""
    news = asyncio.ensure_future(venue.check_in(decode(await request.body(), Call), peer_of(request)))
    hung_up = asyncio.ensure_future(request.receive())  # after the body, nothing else can come
    try:
        await asyncio.wait([news, hung_up], return_when=asyncio.FIRST_COMPLETED)
        if not news.done():
            raise ClientDisconnect
        return packed(news.result())
    finally:
        news.cancel()
        hung_up.cancel()
