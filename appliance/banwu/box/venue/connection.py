"""The calls that a room's daemon makes on its hub. They share connections, since each new one costs a handshake."""

import threading
from pathlib import Path
from typing import TypeVar

import httpx
import msgspec

from banwu.box.hub.link import HubLink, call, current_link
from banwu.box.state.config import HubConfig

T = TypeVar("T")


class HubConnection:
    """Any thread may call it."""

    def __init__(self, state: Path, hub: HubConfig) -> None:
        self._state, self._hub = state, hub
        self._open: tuple[HubLink, httpx.Client] | None = None
        self._lock = threading.Lock()

    def post(self, route: str, message: object, kind: type[T]) -> T:
        return call(self._client(), "POST", route, kind, content=msgspec.msgpack.encode(message))

    def _client(self) -> httpx.Client:
        """The client of an outdated link is dropped and not closed, since another thread may still be using it."""
        link = current_link(self._state, self._hub)
        with self._lock:
            if not self._open or self._open[0] != link:
                self._open = link, link.client()
            return self._open[1]
