"""The show as the streamer sees it. It is a client of the box, like any screen."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import httpx
import msgspec
from msgspec import Struct
from websockets import ConnectionClosed
from websockets.sync.client import ClientConnection, connect

from banwu.errors import BanwuError
from banwu.stage.pages import built_in_avatars
from banwu.stage.timeline import Timeline
from banwu.stage.wire import Frame, LitFrame, Skeleton, State

PATIENCE = 60  # seconds for the box to answer, which may have a song to decode first


class FeedEnded(Exception):
    """The box has gone, or nobody watches any longer."""


class _Now(Struct):
    timeline: Timeline | None


class ShowFeed:
    """It keeps only the latest frame, so a slow reader skips frames and never falls behind."""

    def __init__(self, http: httpx.Client, socket: ClientConnection) -> None:
        self.http = http
        self._latest: tuple[Frame, State] | None = None
        self._has_ended = False
        self._news = threading.Condition()
        threading.Thread(target=self._listen, args=[socket], daemon=True).start()

    def frame_from(self, clock: float) -> tuple[LitFrame, State]:
        """The latest frame, once there is one from that time of the box's clock or later."""
        with self._news:
            self._news.wait_for(lambda: self._has_ended or (self._latest and self._latest[0].clock >= clock), PATIENCE)
            latest = self._latest
        if self._has_ended:
            raise FeedEnded
        if not latest or latest[0].clock < clock:
            raise BanwuError("the box has stopped sending frames")
        frame, state = latest
        return LitFrame(**msgspec.structs.asdict(frame), lights=state.lights), state

    def end(self) -> None:
        """From any thread."""
        with self._news:
            self._has_ended = True
            self._news.notify()

    def timeline(self) -> Timeline | None:
        return msgspec.json.decode(self.http.get("/api/now").raise_for_status().content, type=_Now).timeline

    def avatar(self, id: str) -> str | bytes:
        """A built-in avatar's name, or the file of one that the operator has added."""
        if not id or id in built_in_avatars():
            return id
        reply = self.http.get(f"/api/avatars/{id}")
        return reply.content if reply.is_success else ""

    def _listen(self, socket: ClientConnection) -> None:
        decoder = msgspec.msgpack.Decoder(Skeleton | State | Frame)
        state = None
        with suppress(ConnectionClosed):
            for data in socket:
                message = decoder.decode(data)  # type: ignore[arg-type]
                if isinstance(message, State):
                    state = message
                elif isinstance(message, Frame) and state:
                    with self._news:
                        self._latest = message, state
                        self._news.notify()
        self.end()


@contextmanager
def open_feed(box_url: str) -> Iterator[ShowFeed]:
    with (
        httpx.Client(base_url=box_url, timeout=PATIENCE, trust_env=False) as http,
        connect(
            f"ws{box_url.removeprefix('http')}/ws", proxy=None, open_timeout=PATIENCE, ping_interval=None
        ) as socket,
    ):
        yield ShowFeed(http, socket)
