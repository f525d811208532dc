"""The calls that a room's daemon makes on its hub. They share connections, since each new one costs a handshake."""

import threading
from pathlib import Path
from typing import TypeVar

import httpx
import msgspec

from banwu.box.hub.link import CONNECT_TIMEOUT, HubLink, call, current_link
from banwu.box.state.config import HubConfig
from banwu.box.venue.messages import HOLD_SECONDS

T = TypeVar("T")

# A hub that has lost its power closes no connection, so a room learns only by waiting that it must call again.
PATIENCE = httpx.Timeout(HOLD_SECONDS + 15, connect=CONNECT_TIMEOUT)


class HubConnection:
    """Any thread may call it."""

    def __init__(self, state: Path, hub: HubConfig) -> None:
        self._state, self._hub = state, hub
        self._open: tuple[HubLink, httpx.Client] | None = None
        self._lock = threading.Lock()

    def post(self, route: str, message: object, kind: type[T]) -> T:
        return call(self._client(), "POST", route, kind, content=msgspec.msgpack.encode(message), timeout=PATIENCE)

    def _client(self) -> httpx.Client:
        """The client of an outdated link is dropped and not closed, since another thread may still be using it."""
        link = current_link(self._state, self._hub)
        with self._lock:
            if not self._open or self._open[0] != link:
                self._open = link, link.client()
            return self._open[1]
