"""The stage and the console, and the WebSocket that feeds them."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, Response, WebSocket
from fastapi.responses import FileResponse

from banwu.box.api.access.callers import SUBPROTOCOL
from banwu.box.api.dependencies import WebSocketsDep
from banwu.box.api.routes.pairing import open_invitation
from banwu.box.songs.locator import Missing
from banwu.messages import Message
from banwu.stage.pages import BUILT
from banwu.stage.websocket import MOST_LISTENERS

# The pages read their own query parameters, so these routes take any.
router = APIRouter(include_in_schema=False)
router.add_api_route("/pair", open_invitation)


@router.api_route("/", methods=["GET", "HEAD"])
async def stage() -> Response:
    return _page("index.html", {})  # a venue's own page may frame it, as an overlay


@router.api_route("/console", methods=["GET", "HEAD"])
async def console() -> Response:
    return _page("console.html", {"x-frame-options": "SAMEORIGIN"})


@router.websocket("/ws")
async def frames(socket: WebSocket, publisher: WebSocketsDep) -> None:
    if len(publisher) >= MOST_LISTENERS:
        await socket.close()
        return
    await socket.accept(SUBPROTOCOL if SUBPROTOCOL in socket.scope["subprotocols"] else None)
    feeding = asyncio.create_task(publisher.feed(socket.send_bytes))
    try:
        while (await socket.receive())["type"] != "websocket.disconnect":
            pass
    finally:
        feeding.cancel()
        with suppress(asyncio.CancelledError, Exception):  # its last send may have met the closed socket
            await feeding


def _page(name: str, headers: dict[str, str]) -> Response:
    if not (BUILT / name).is_file():
        raise Missing(Message("page_missing"))
    return FileResponse(BUILT / name, headers={"cache-control": "no-cache", **headers})
