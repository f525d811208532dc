"""The HTTP server, which stops promptly and quietly whatever its clients are doing."""

import asyncio
import logging
import socket
from collections.abc import Callable, Coroutine
from typing import Any

import uvicorn

LAST_WORDS = 0.3  # seconds for replies and closing messages to leave; well within uvicorn's graceful shutdown
QUIET_AND_PROMPT: dict[str, Any] = {  # for `uvicorn.Config`
    "lifespan": "off",
    "log_config": None,
    "log_level": "error",
    "access_log": False,
    "proxy_headers": False,
    "timeout_graceful_shutdown": 1,
}


class Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, beside: Callable[[], Coroutine[Any, Any, None]] | None = None) -> None:
        """`beside` runs in the server's event loop, and is cancelled when the server stops."""
        super().__init__(config)
        self._beside = beside

    async def main_loop(self) -> None:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self._beside())] if self._beside else []
            await super().main_loop()
            logging.getLogger("uvicorn.error").addFilter(_is_no_cancellation)
            for task in tasks:
                task.cancel()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(LAST_WORDS, self._cut_connections)
        await super().shutdown(sockets)

    def _cut_connections(self) -> None:
        """uvicorn closes one only once all is sent, which never happens if its client has stopped reading."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def _is_no_cancellation(record: logging.LogRecord) -> bool:
    """A request that is still waiting for a dance is cancelled. That is no fault, and needs no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
