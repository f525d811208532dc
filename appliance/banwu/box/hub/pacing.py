"""Keeping a long transfer within the rate at which a hub takes requests from one address."""

import time
from typing import Any

import httpx

from banwu.box.hub.link import call

REQUESTS_A_SECOND = 150  # of the hub's 200, which leaves enough for the room's other calls
CATCH_UP = 1.0  # seconds of unused turns that may be made up for, as after the room has stored what it fetched


class _Turns:
    def __init__(self) -> None:
        self._next = 0.0  # on the steady clock

    def wait(self) -> None:
        now = time.monotonic()
        time.sleep(max(self._next - now, 0))
        self._next = max(self._next, now - CATCH_UP) + 1 / REQUESTS_A_SECOND


_turns = _Turns()  # a worker does one transfer at a time


def paced_get(client: httpx.Client, route: str, kind: type[Any], **parameters: int) -> Any:
    _turns.wait()
    return call(client, "GET", route, kind, params=parameters)
