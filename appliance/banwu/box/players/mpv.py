"""Following mpv through its JSON IPC socket."""

import json
import os
import select
import socket
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import psutil

from banwu.box.players.follower import Follower
from banwu.errors import BanwuError

POLL = 0.1  # seconds between looks at the position; any event brings the next one forward
TIMEOUT = 10.0  # seconds for a reply
OBSERVED = ("path", "core-idle", "speed", "playlist-count")
# The path is asked last as well, to tell a position that belongs to the next file.
ASKED = ("path", "audio-pts", "time-pos", "core-idle", "seeking", "speed", "path")


def follow_mpv(address: str, follower: Follower) -> None:
    """Until the connection is lost."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(TIMEOUT)
            connection.connect(address)
            mpv = _Mpv(connection)
            mpv.get("pid")  # the package's relay takes the call even when mpv is away
            with follower:
                _follow(mpv, follower)
    except ConnectionError as error:  # in the same words however it shows, since each new trouble is logged
        raise BanwuError("does not answer: it is not running") from error
    except (OSError, ValueError) as error:
        raise BanwuError(f"does not answer: {getattr(error, 'strerror', None) or error}") from error


def _follow(mpv: "_Mpv", follower: Follower) -> None:
    mpv.run(*(("observe_property", number, name) for number, name in enumerate(OBSERVED, 1)))
    stated, pid = mpv.get("working-directory", "pid")
    folders = [stated]
    with suppress(psutil.Error):  # mpv states $PWD, which a launcher that is no shell leaves stale
        folders.append(psutil.Process(pid).cwd())

    @lru_cache(maxsize=64)
    def whole(path: str) -> str:  # before 0.40, mpv gives a path as it was given it
        path = unquote(path[7:], errors="surrogateescape") if path.startswith("file://") else path
        places = [Path(folder, path) for folder in folders]
        return path if Path(path).is_absolute() else str(next(filter(os.path.exists, places), places[0]))

    while True:
        asked = time.monotonic()
        path, audio, video, idle, seeking, speed, still = mpv.get(*ASKED)
        now, position = (asked + time.monotonic()) / 2, video if audio is None else audio
        answered_promptly = now - asked < POLL / 4  # otherwise it is unknown when the position held
        if not path:
            follower.stopped()
        elif path == still and position is not None and not seeking and answered_promptly:
            follower.playing(now, whole(path), position, not idle, speed)
        if mpv.take_news():
            playlist = mpv.get("playlist")[0] or []
            current = next((index for index, entry in enumerate(playlist) if entry.get("current")), len(playlist))
            if position is not None or not path:  # a song leaves the queue by starting, and keeps what was prepared
                follower.coming([whole(entry["filename"]) for entry in playlist[current + 1 :]])
        else:
            mpv.wait(POLL)


class _Mpv:
    def __init__(self, connection: socket.socket) -> None:
        self._connection, self._unread, self._news = connection, b"", False

    def get(self, *properties: str) -> list[Any]:
        """None for one that is not available."""
        return self.run(*(("get_property", name) for name in properties))

    def run(self, *commands: tuple[object, ...]) -> list[Any]:
        self._connection.sendall("".join(json.dumps({"command": command}) + "\n" for command in commands).encode())
        replies: list[Any] = []
        while len(replies) < len(commands):
            chunk = self._connection.recv(1 << 16)
            if not chunk:
                raise ConnectionError
            *lines, self._unread = (self._unread + chunk).split(b"\n")
            for message in (json.loads(os.fsdecode(line)) for line in lines):  # names need not be UTF-8
                if "event" in message:
                    self._news = True
                else:
                    replies.append(message.get("data"))
        return replies

    def take_news(self) -> bool:
        news, self._news = self._news, False
        return news

    def wait(self, seconds: float) -> None:
        select.select([self._connection], [], [], seconds)
