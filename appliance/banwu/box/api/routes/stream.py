"""The live stream."""

import asyncio
from contextlib import suppress

from fastapi import Request, Response
from starlette.types import Message, Receive, Scope, Send

from banwu import messages
from banwu.box.api.access.credentials import Access
from banwu.box.api.access.guard import RECHECK
from banwu.box.api.dependencies import AccessDep, Caller, NetworkDep
from banwu.box.api.refusals import refusal
from banwu.box.api.router import api_router, sends
from banwu.box.songs.locator import Missing
from banwu.box.state.devices import Device
from banwu.box.stream.relay import Relay, StreamUnavailable, Viewer
from banwu.errors import message_of

MPEG_TS = "video/mp2t"
HEADERS = [(b"content-type", MPEG_TS.encode()), (b"cache-control", b"no-store")]
LONGEST_STALL = 30  # seconds for which a viewer may read nothing, after which it is watching no longer

router = api_router()


@router.get("/api/stream", response_class=Response, responses=sends(MPEG_TS))
async def stream(
    request: Request, network: NetworkDep, access: AccessDep, caller: Caller, ticket: str = ""
) -> Response:
    """The stage as H.264 and AAC, for as long as it is watched. A `ticket` stands in for a credential."""
    if not network.stream:
        raise Missing(messages.Message("stream_off"))
    return LiveReply(request.app.state.relay, access, caller)


class LiveReply(Response):
    """It goes on until the viewer leaves, stalls or is shut out, or the streamer stops."""

    def __init__(self, relay: Relay, access: Access, caller: Device | None) -> None:
        super().__init__()
        self._relay, self._access, self._caller = relay, access, caller
        self._has_begun = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            with self._relay.viewer(_own_url(scope)) as viewer:
                await self._serve(viewer, receive, send)
        except (StreamUnavailable, TimeoutError) as error:
            if not self._has_begun:
                await refusal(503, "stream", messages.Message("stream_unavailable", message_of(error)))(
                    scope, receive, send
                )
        if self._has_begun:
            with suppress(TimeoutError):
                await asyncio.wait_for(send(_body(b"", more=False)), RECHECK)

    async def _serve(self, viewer: Viewer, receive: Receive, send: Send) -> None:
        jobs = (self._feed(viewer, send), _until_hung_up(receive), self._until_shut_out())
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        await asyncio.gather(*done)

    async def _feed(self, viewer: Viewer, send: Send) -> None:
        chunks = await viewer.read()
        self._has_begun = True
        await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
        while True:
            async with asyncio.timeout(LONGEST_STALL):
                await send(_body(chunks, more=True))
            chunks = await viewer.read()

    async def _until_shut_out(self) -> None:
        while not self._caller or await self._access.still_holds(self._caller):
            await asyncio.sleep(RECHECK)
        raise StreamUnavailable(messages.Message("shut_out"))


async def _until_hung_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _body(data: bytes, more: bool) -> Message:
    return {"type": "http.response.body", "body": data, "more_body": more}


def _own_url(scope: Scope) -> str:
    """The address that the viewer has reached, whatever name it asked for."""
    host, port = scope["server"]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
