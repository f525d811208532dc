"""A hub's port for its rooms. It speaks TLS, and serves the rooms' routes and nothing else.

It runs in the ordinary server's event loop, since both serve the same routes. It accepts connections by itself, so that
those which have shown no credential are counted from their first byte, and cannot crowd out a room or the show.
"""

import asyncio
import resource
import socket
import ssl
import time
from asyncio import sslproto
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import uvicorn
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from banwu.box.api.access.credentials import Access
from banwu.box.api.access.guard import RoomsGuard
from banwu.box.api.server import QUIET_AND_PROMPT

MOST_STRANGERS = 100  # connections that have shown no credential; a further one ends one of them
ROOMS_SHARE = 4  # of those; a room never opens more at once
GRACE_SECONDS = 4.0  # for a room to show its credential when all call at once; less than any room will wait
MOST_CONNECTIONS = 1500  # a room holds one, and up to three for a moment
FILE_DESCRIPTORS = 4096  # for those and the rest of the box; a process is usually given 1,024
BACKLOG = 1024  # all rooms call at once when a hub is back
HANDSHAKE_SECONDS = 10
SHORT_REST = 0.02  # seconds, while no connection can be accepted
# Each connection keeps buffers as large as the most that it has read or encrypted in one go.
READ_PIECE = 4096  # bytes, in place of asyncio's 256 KB; rooms send little
PIECE = 1 << 15  # bytes of a reply


class _Arrival(NamedTuple):
    address: str
    at: float  # on the steady clock


class RoomsPort:
    def __init__(self, app: ASGIApp, access: Access, listener: socket.socket, tls: ssl.SSLContext) -> None:
        self._app, self._listener, self._tls = app, listener, tls
        self._config = uvicorn.Config(RoomsGuard(self._serve_known, access), ws="none", **QUIET_AND_PROMPT)
        self._config.load()
        self._state = ServerState()
        self._strangers: dict[socket.socket, _Arrival] = {}  # the oldest first
        self._handshakes: set[asyncio.Task[None]] = set()

    async def serve(self) -> None:
        """Until it is cancelled."""
        sslproto.SSLProtocol.max_size = READ_PIECE
        _allow_file_descriptors()
        self._listener.listen(BACKLOG)
        self._listener.setblocking(False)
        try:
            while True:
                await self._accept()
        finally:
            for connection in list(self._state.connections):
                connection.transport.abort()
            for task in [*self._handshakes, *self._state.tasks]:
                task.cancel()

    async def _accept(self) -> None:
        try:
            connection, (address, *_) = await asyncio.get_running_loop().sock_accept(self._listener)
        except OSError:  # the caller has gone already, or the box has no descriptor left
            await asyncio.sleep(SHORT_REST)
            return
        if len(self._state.connections) >= MOST_CONNECTIONS:
            connection.close()
        else:
            self._strangers[connection] = _Arrival(address, time.monotonic())
            handshake = asyncio.create_task(self._shake_hands(connection))
            self._handshakes.add(handshake)
            handshake.add_done_callback(self._handshakes.discard)
        await self._limit_strangers()
        await asyncio.sleep(0)  # a stream of callers must not hold up the loop

    async def _limit_strangers(self) -> None:
        """End the oldest from the address that has the most. One that may be a room's gets its time first."""
        while True:
            self._strangers = {each: arrival for each, arrival in self._strangers.items() if each.fileno() >= 0}
            if len(self._strangers) <= MOST_STRANGERS:
                return
            ((address, count),) = Counter(arrival.address for arrival in self._strangers.values()).most_common(1)
            oldest = next(each for each, arrival in self._strangers.items() if arrival.address == address)
            if count <= ROOMS_SHARE and time.monotonic() < self._strangers[oldest].at + GRACE_SECONDS:
                await asyncio.sleep(SHORT_REST)
                continue
            del self._strangers[oldest]
            with suppress(OSError):
                oldest.shutdown(socket.SHUT_RDWR)  # its transport notices, and closes it

    async def _shake_hands(self, connection: socket.socket) -> None:
        def protocol() -> H11Protocol:
            return H11Protocol(self._config, self._state, {"socket": connection})

        loop = asyncio.get_running_loop()
        try:
            transport, _ = await loop.connect_accepted_socket(
                protocol, connection, ssl=self._tls, ssl_handshake_timeout=HANDSHAKE_SECONDS
            )
        except OSError:
            return
        if not transport.is_closing():
            transport.set_write_buffer_limits(PIECE)

    async def _serve_known(self, scope: Scope, receive: Receive, send: Send) -> None:
        """What the guard has let through."""

        async def send_in_pieces(message: Message) -> None:
            body, start = message.get("body", b""), 0
            while len(body) - start > PIECE:
                await send({**message, "body": body[start : start + PIECE], "more_body": True})
                start += PIECE
            await send({**message, "body": body[start:]} if start else message)

        if scope["state"]["device"]:
            self._strangers.pop(scope["state"]["socket"], None)
        await self._app(scope, receive, send_in_pieces)


def _allow_file_descriptors() -> None:
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = FILE_DESCRIPTORS if most == resource.RLIM_INFINITY else min(FILE_DESCRIPTORS, most)
    if 0 <= allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
