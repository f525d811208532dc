"""Messages over WebSockets, handed from the frame loop's thread to the server's."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from banwu.stage.outputs import Tick

BACKLOG = 30  # messages held for a stalled page: half a second
MOST_LISTENERS = 32


class WebSocketPublisher:
    def __init__(self) -> None:
        self._listeners: dict[asyncio.Event, deque[bytes]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._joins = self._greeted = 0

    def __len__(self) -> int:
        return len(self._listeners)

    def joined(self) -> bool:
        """Whether somebody has connected since the last call."""
        greeted, self._greeted = self._greeted, self._joins
        return greeted != self._greeted

    def publish(self, tick: Tick) -> None:
        for message in tick.messages:
            self.send(message)

    def send(self, message: bytes) -> None:
        """From any thread; it never waits."""
        if self._listeners and self._loop:
            self._loop.call_soon_threadsafe(self._hand_out, message)

    async def feed(self, send: Callable[[bytes], Awaitable[None]]) -> None:
        """Pass messages to one listener until cancelled. One that falls behind loses the oldest."""
        self._loop = asyncio.get_running_loop()
        news = asyncio.Event()
        backlog = self._listeners[news] = deque(maxlen=BACKLOG)
        self._joins += 1
        try:
            while await news.wait():
                news.clear()
                while backlog:
                    await send(backlog.popleft())
        finally:
            del self._listeners[news]

    def _hand_out(self, message: bytes) -> None:
        for news, backlog in self._listeners.items():
            backlog.append(message)
            news.set()
