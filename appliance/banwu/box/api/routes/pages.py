"""The stage and the console, and the WebSocket that feeds them."""

import asyncio
from contextlib import suppress
from pathlib import Path

from fastapi import FastAPI, Response, WebSocket
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from banwu.box.api.access.callers import SUBPROTOCOL
from banwu.box.api.parts import Parts
from banwu.box.api.routes.pairing import open_invitation
from banwu.box.songs.locator import Missing
from banwu.stage.pages import BUILT
from banwu.stage.websocket import MOST_LISTENERS


def avatar_file(box: Parts, id: str) -> Path:
    """One that comes with the stage, or one that was added."""
    own = {path.stem: path for path in BUILT.glob("avatars/*.vrm")}
    return own.get(id) or box.avatars.file(id)


def add_pages(app: FastAPI, box: Parts) -> None:
    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def stage() -> Response:
        return _page("index.html", {})  # a venue's own page may frame it, as an overlay

    @app.api_route("/console", methods=["GET", "HEAD"], include_in_schema=False)
    async def console() -> Response:
        return _page("console.html", {"x-frame-options": "SAMEORIGIN"})

    app.add_api_route("/pair", open_invitation, include_in_schema=False)

    @app.websocket("/ws")
    async def frames(socket: WebSocket) -> None:
        if len(box.websockets) >= MOST_LISTENERS:
            await socket.close()
            return
        await socket.accept(SUBPROTOCOL if SUBPROTOCOL in socket.scope["subprotocols"] else None)
        feeding = asyncio.create_task(box.websockets.feed(socket.send_bytes))
        try:
            while (await socket.receive())["type"] != "websocket.disconnect":
                pass
        finally:
            feeding.cancel()
            with suppress(asyncio.CancelledError, Exception):  # its last send may have met the closed socket
                await feeding

    if BUILT.is_dir():
        app.router.default = StaticFiles(directory=BUILT)


def _page(name: str, headers: dict[str, str]) -> Response:
    if not (BUILT / name).is_file():
        raise Missing("the pages have not been built: run scripts/setup")
    return FileResponse(BUILT / name, headers={"cache-control": "no-cache", **headers})
