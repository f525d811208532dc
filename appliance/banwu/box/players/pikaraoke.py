"""Following PiKaraoke over its socket.io events. It only listens: to emit is to take over the screen's part."""

import json
import math
import queue
import re
import time
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import httpx
import socketio

from banwu.box.players.follower import Follower
from banwu.box.players.pikaraoke_titles import Entry, Titles
from banwu.errors import BanwuError
from banwu.messages import Message
from banwu.music.timeline import MP4_SUFFIXES

TIMEOUT = 5.0  # seconds
STALL = 3.0  # seconds with no position, which comes once a second while its screen plays
FADE = 1.0  # seconds for which its screen plays on after a pause
OLDEST = (1, 18)  # the first version that sends positions
EVENTS = (
    "now_playing",
    "playback_position",
    "queue_update",
    "restart",
    "preferences_update",
    "preferences_reset",
    "disconnect",
)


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
            settings_page = _settings_page(http)
            _refuse_if_too_old(http, settings_page)
            client.connect(url, transports="websocket", socketio_path=f"{urlsplit(url).path.rstrip('/')}/socket.io")
            with follower:
                _Session(follower, http, _avsync_on(settings_page)).follow(events)
        except (socketio.exceptions.ConnectionError, httpx.HTTPError, json.JSONDecodeError) as error:
            raise BanwuError(Message("no_answer")) from error
        finally:
            client.disconnect()


def _settings_page(http: httpx.Client) -> str:
    """It alone has the version and `avsync`, and it leaves them out while an admin's password is set."""
    response = http.get("info")
    return response.text if response.is_success else ""


def _refuse_if_too_old(http: httpx.Client, settings_page: str) -> None:
    stated = re.search(r"(?i)pikaraoke version:\D{0,40}(\d{1,4})\.(\d{1,4})", settings_page)
    if stated:
        is_too_old = (int(stated[1]), int(stated[2])) < OLDEST
    else:
        response = http.get("now_playing")
        is_too_old = "now_playing_user" in response.text and "now_playing_position" not in response.text
    if is_too_old:
        raise BanwuError(Message("pikaraoke_too_old"))


def _avsync_on(settings_page: str) -> float:
    field = re.search(r'data-pref="avsync"[^>]*\svalue="([^"]*)"', settings_page)
    return _seconds(field[1]) if field else 0.0


def _seconds(value: object) -> float:
    """0 for what is no number."""
    with suppress(ValueError):
        seconds = float(str(value))
        if math.isfinite(seconds):
            return seconds
    return 0.0


class _Session:
    def __init__(self, follower: Follower, http: httpx.Client, avsync: float) -> None:
        self._follower, self._http, self._avsync = follower, http, avsync
        self._titles = Titles(follower.songs_called)
        self._stream: str | None = None
        self._path: str | None = None
        self._shift = 0.0  # seconds from the stream's position to the song's
        self._paused_from, self._heard = math.inf, 0.0

    def follow(self, events: queue.SimpleQueue[tuple[float, str, Any]]) -> None:
        self._read_queue()
        self._now_playing(time.monotonic(), self._get("now_playing") or {})
        while True:
            try:
                now, name, data = events.get(timeout=min(max(self._stops_at() - time.monotonic(), 0), STALL))
            except queue.Empty:
                self._stop_if_due()
                continue
            match name:
                case "disconnect":
                    raise BanwuError(Message("gone_away"))
                case "queue_update":
                    self._read_queue()
                case "now_playing" if isinstance(data, dict):
                    self._read_queue()
                    self._now_playing(now, data)
                case "playback_position" if isinstance(data, int | float):
                    self._heard = now
                    self._report(now, data)
                case "restart":
                    self._report(now, 0.0)
                case "preferences_update" if isinstance(data, dict) and data.get("key") == "avsync":
                    self._avsync = _seconds(data.get("value"))
                case "preferences_reset":
                    self._avsync = 0.0

    def _now_playing(self, now: float, playing: dict[str, Any]) -> None:
        title, stream = playing.get("now_playing"), playing.get("now_playing_url")
        is_new_stream = stream != self._stream  # transposing starts the same song again, as a new stream
        was_paused = self._paused_from < math.inf
        if not playing.get("is_paused"):
            self._paused_from = math.inf
        elif not was_paused:
            self._paused_from = now if is_new_stream else now + FADE
        if not title:
            self._path = self._stream = None
            self._follower.between_songs()
        elif is_new_stream:
            self._stream, self._path, self._heard = stream, self._titles.file_called(title), 0.0
            # It converts each song with FFmpeg, and delays the sound by the `avsync` that is set at the start.
            may_start_late = self._path.lower().endswith(MP4_SUFFIXES)
            lead_in = self._follower.timeline_of(self._path).lead_in if may_start_late else 0.0
            self._shift = lead_in - self._avsync
            self._report(now, playing.get("now_playing_position") or 0.0)
        elif was_paused and self._paused_from == math.inf:
            self._heard = now
            self._report(now, None)

    def _report(self, now: float, position: float | None) -> None:
        """A new stream plays only once its screen has sent a position."""
        if self._path:
            in_song = None if position is None else position + self._shift
            self._follower.playing(now, self._path, in_song, now < self._paused_from and bool(self._heard))

    def _stop_if_due(self) -> None:
        """A pause takes hold once the sound has faded, and a screen that says nothing has stalled."""
        if time.monotonic() >= self._stops_at():
            stopped_at, self._heard = self._stops_at(), 0.0
            self._report(stopped_at, None)

    def _stops_at(self) -> float:
        return max(self._heard, min(self._paused_from, self._heard + STALL)) if self._heard else math.inf

    def _read_queue(self) -> None:
        entries = self._get("get_queue")
        if entries is not None:
            self._titles.note_queue([Entry(entry["file"], entry.get("title", "")) for entry in entries])
            self._follower.coming([entry["file"] for entry in entries])

    def _get(self, route: str) -> Any:
        """None for the empty reply by which it means an error."""
        response = self._http.get(route)
        response.raise_for_status()
        return response.json() if response.content else None
