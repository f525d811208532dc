"""The guests' server has a thread and connections of its own, so that no phone stands in a player's way."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from banwu.box.api.guests.app import make_guests_app
from banwu.box.api.server import QUIET_AND_PROMPT, Server
from banwu.box.guests.entrance import Entrance

MOST_CONNECTIONS = 200  # a phone opens up to six, and each takes one of the daemon's thousand file descriptors
BACKLOG = 64  # connections that are accepted in one go


class _CappedProtocol(H11Protocol):
    """uvicorn's own limit answers requests with an error, and keeps any number of silent connections open."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.opened = time.monotonic()
        still_open = [each for each in self.connections if isinstance(each, _CappedProtocol) and each.is_open()]
        if len(still_open) > MOST_CONNECTIONS:
            min(still_open, key=lambda each: each.opened).transport.abort()

    def is_open(self) -> bool:
        return not self.transport.is_closing()


@contextmanager
def serving_guests(entrance: Entrance) -> Iterator[None]:
    app = make_guests_app(entrance.remote)
    config = uvicorn.Config(app, http=_CappedProtocol, ws="none", backlog=BACKLOG, **QUIET_AND_PROMPT)
    server = Server(config)
    thread = threading.Thread(target=server.run, args=[[entrance.listener]], name="guests", daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()
