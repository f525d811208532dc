"""Following PiKaraoke over its socket.io events. It only listens: to emit is to take over the screen's part."""

import json
import queue
import re
import time
from functools import partial
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

import httpx
import socketio

from banwu.box.players.follower import Follower
from banwu.box.songs.titles import readable
from banwu.errors import BanwuError
from banwu.messages import Message
from banwu.text import plain

TIMEOUT = 5.0  # seconds
STALL = 3.0  # seconds with no position, which comes once a second while its screen plays
REMEMBERED = 100  # files that have been in its queue
EVENTS = ("now_playing", "playback_position", "queue_update", "restart", "disconnect")


def follow_pikaraoke(url: str, follower: Follower) -> None:
    """Until the connection is lost."""
    events: queue.SimpleQueue[tuple[float, str, Any]] = queue.SimpleQueue()

    def note(name: str, data: object = None) -> None:
        events.put((time.monotonic(), name, data))

    with httpx.Client(base_url=url, timeout=TIMEOUT, trust_env=False, follow_redirects=True) as http:
        # With --url, PiKaraoke refuses any origin but that one.
        options = {"suppress_origin": True, "http_no_proxy": ["*"]}
        client = socketio.Client(reconnection=False, handle_sigint=False, websocket_extra_options=options)
        for name in EVENTS:
            client.on(name, partial(note, name))
        try:
            client.connect(url, transports="websocket", socketio_path=f"{urlsplit(url).path.rstrip('/')}/socket.io")
            with follower:
                _Session(follower, http).follow(events)
        except (socketio.exceptions.ConnectionError, httpx.HTTPError, json.JSONDecodeError) as error:
            raise BanwuError(Message("no_answer")) from error
        finally:
            client.disconnect()


class _Session:
    def __init__(self, follower: Follower, http: httpx.Client) -> None:
        self._follower, self._http = follower, http
        self._seen: list[str] = []  # files, the next to play first
        self._coming: list[str] = []
        self._stream: str | None = None
        self._path: str | None = None
        self._paused, self._heard = True, 0.0

    def follow(self, events: queue.SimpleQueue[tuple[float, str, Any]]) -> None:
        self._read_queue()
        self._now_playing(time.monotonic(), self._get("now_playing") or {})
        while True:
            try:
                now, name, data = events.get(timeout=STALL / 3)
            except queue.Empty:
                now, name, data = time.monotonic(), "", None
            match name:
                case "disconnect":
                    raise BanwuError(Message("gone_away"))
                case "queue_update":
                    self._read_queue()
                case "now_playing" if isinstance(data, dict):
                    self._now_playing(now, data)
                    self._read_queue()
                case "playback_position" if isinstance(data, int | float):
                    self._heard = now
                    self._report(now, data)
                case "restart":
                    self._report(now, 0.0)
                case _ if self._heard and now - self._heard > STALL:
                    self._heard = 0.0
                    self._report(now, None)

    def _now_playing(self, now: float, playing: dict[str, Any]) -> None:
        title, stream = playing.get("now_playing"), playing.get("now_playing_url")
        was_paused, self._paused = self._paused, bool(playing.get("is_paused"))
        if not title:
            self._path = self._stream = None
            self._follower.stopped()
        elif stream != self._stream:  # transposing starts the same song again, as a new stream
            self._stream, self._path, self._heard = stream, self._file_called(title), 0.0
            self._report(now, playing.get("now_playing_position") or 0.0)
        elif was_paused != self._paused:
            self._heard = now
            self._report(now, None)

    def _report(self, now: float, position: float | None) -> None:
        """A new stream plays only once its screen has sent a position."""
        if self._path:
            self._follower.playing(now, self._path, position, not self._paused and bool(self._heard))

    def _read_queue(self) -> None:
        entries = self._get("get_queue")
        if entries is not None:
            coming = [entry["file"] for entry in entries]
            left = [path for path in self._coming if path not in coming]
            self._seen = list(dict.fromkeys([*left, *coming, *self._seen]))[:REMEMBERED]
            self._coming = coming
            self._follower.coming(coming)

    def _file_called(self, title: str) -> str:
        """It names what plays by its file's name alone, less a download's id and words such as "karaoke"."""
        words = set(re.findall(r"\w+", plain(title)))

        def spare_words(path: str) -> int | None:
            stem = set(re.findall(r"\w+", plain(PurePath(readable(path)).stem)))
            return len(stem - words) if words <= stem else None

        def closest(paths: list[str]) -> list[str]:
            fits = {path: spare for path in paths if (spare := spare_words(path)) is not None}
            return [path for path, spare in fits.items() if spare == min(fits.values())]

        if queued := closest(self._seen):
            return queued[0]
        # It started before this connection. Where two songs of the library fit alike, neither is guessed at.
        songs = {str(song.path): song.id for song in self._follower.songs_called(title)}
        found = closest(list(songs))
        return found[0] if len({songs[path] for path in found}) == 1 else title

    def _get(self, route: str) -> Any:
        """None for the empty reply by which it means an error."""
        response = self._http.get(route)
        response.raise_for_status()
        return response.json() if response.content else None
