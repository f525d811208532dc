"""The daemon's end of the stream. It runs one streamer while anybody watches, and hands its bytes to every viewer.

The daemon sends the streamer one line, the box's address. The streamer answers with one line, which is empty or says
why it cannot start, and then with MPEG-TS. It ends when the daemon stops writing, or dies.
"""

import asyncio
import socket
import sys
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path

from banwu.errors import BanwuError

MOST_VIEWERS = 8
TS_PACKET = 188  # bytes
CHUNK = 21 * TS_PACKET  # whole packets, so that a viewer can join or skip at any chunk
BACKLOG = 256  # chunks held for a viewer who falls behind: a few seconds
FAREWELL = 10  # seconds for a streamer to close its browser
# The packaged daemon is confined too tightly to start a browser. systemd starts the streamer for it, from this socket.
SERVICE_SOCKET = Path("/run/banwu-stream.socket")

Pipes = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class StreamUnavailable(BanwuError):
    """There is no picture for this viewer now."""


class Viewer:
    def __init__(self) -> None:
        self._backlog: deque[bytes] = deque(maxlen=BACKLOG)
        self._news = asyncio.Event()
        self._ending = ""

    async def read(self) -> bytes:
        await self._news.wait()
        if self._ending:
            raise StreamUnavailable(self._ending)
        self._news.clear()
        chunks = b"".join(self._backlog)
        self._backlog.clear()
        return chunks

    def give(self, chunk: bytes) -> None:
        self._backlog.append(chunk)
        self._news.set()

    def end(self, cause: str) -> None:
        self._ending = cause
        self._news.set()


class Relay:
    """Used from the server's event loop."""

    def __init__(self) -> None:
        self._viewers: set[Viewer] = set()
        self._relaying: asyncio.Task[None] | None = None
        self._one_streamer = asyncio.Lock()  # a new one waits until the last has gone

    @contextmanager
    def viewer(self, box_url: str) -> Iterator[Viewer]:
        if len(self._viewers) >= MOST_VIEWERS:
            raise StreamUnavailable(f"the stream has {MOST_VIEWERS} viewers, which is as many as it takes")
        viewer = Viewer()
        if not self._viewers:
            self._relaying = asyncio.create_task(self._relay(box_url))
        self._viewers.add(viewer)
        try:
            yield viewer
        finally:
            if self._relaying and self._viewers == {viewer}:
                self._relaying.cancel()
            self._viewers.discard(viewer)

    async def _relay(self, box_url: str) -> None:
        async with self._one_streamer:
            try:
                async with _streamer() as (reader, writer):
                    writer.write(f"{box_url}\n".encode())
                    cause = await self._pass_on(reader)
            except OSError as error:
                cause = f"the streamer cannot be reached: {error.strerror}"
            for viewer in self._viewers:
                viewer.end(cause)
            self._viewers.clear()

    async def _pass_on(self, reader: asyncio.StreamReader) -> str:
        """Returns why the stream has ended."""
        refusal = (await reader.readline()).decode(errors="replace").strip()
        with suppress(asyncio.IncompleteReadError):
            while not refusal:
                chunk = await reader.readexactly(CHUNK)
                for viewer in self._viewers:
                    viewer.give(chunk)
        return refusal or "the streamer has stopped: the box's log says why"


@asynccontextmanager
async def _streamer() -> AsyncIterator[Pipes]:
    try:
        reader, writer = await asyncio.open_unix_connection(SERVICE_SOCKET)
    except (FileNotFoundError, PermissionError):  # this box is not the packaged one
        reader, writer = await _start_streamer()
    try:
        yield reader, writer
    finally:
        with closing(writer), suppress(OSError):  # a time-out is one too
            writer.write_eof()
            async with asyncio.timeout(FAREWELL):
                while await reader.read(CHUNK):
                    pass


async def _start_streamer() -> Pipes:
    ours, theirs = socket.socketpair()
    with theirs:
        command = [sys.executable, "-P", "-m", "banwu.box.stream.streamer"]
        await asyncio.create_subprocess_exec(*command, stdin=theirs.fileno(), start_new_session=True)
    return await asyncio.open_unix_connection(sock=ours)
