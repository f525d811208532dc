"""A hub's routes for its rooms, served over a real socket from a thread, with no show and no workers."""

import socket
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import uvicorn
from fastapi import FastAPI

from banwu.box.api.routes import hub
from banwu.box.api.server import QUIET_AND_PROMPT
from banwu.box.hub.link import HubLink


@contextmanager
def light_hub(**parts):
    """Its `link`, the `parts` that its routes work with, and the paths that it was `asked` for."""
    app, asked = FastAPI(), []
    app.include_router(hub.router)
    app.state.parts = SimpleNamespace(**parts, in_venue=SimpleNamespace(**parts))

    async def noting(scope, receive, send):
        asked.append(f"{scope['path']}?{scope['query_string'].decode()}")
        await app(scope, receive, send)

    server = uvicorn.Server(uvicorn.Config(noting, **QUIET_AND_PROMPT))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        link = HubLink(f"http://127.0.0.1:{listener.getsockname()[1]}", "")
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield SimpleNamespace(link=link, parts=app.state.parts, asked=asked)
        finally:
            server.should_exit = True
            thread.join()
