"""A connection to mpv's JSON IPC socket."""

import json
import os
import re
import select
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

MUGEN_SOCKET = "km-node-mpvsocket"  # Karaoke Mugen adds three random digits each time that it starts mpv


def connect(address: str, timeout: float) -> socket.socket:
    """To that socket, or else to the one that answers of those whose names add three digits to its name."""
    try:
        return _connected(address, timeout)
    except (FileNotFoundError, ConnectionRefusedError):
        given = Path(address)
        name = MUGEN_SOCKET if given.name.startswith(MUGEN_SOCKET) else given.name
        for numbered in sorted(given.parent.glob("*[0-9][0-9][0-9]")):
            if re.fullmatch(rf"{re.escape(name)}\d{{3}}", numbered.name):
                with suppress(OSError):  # mpv leaves its socket behind when it ends
                    return _connected(str(numbered), timeout)
        raise


def _connected(address: str, timeout: float) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(timeout)
    try:
        connection.connect(address)
    except OSError:
        connection.close()
        raise
    return connection


class Mpv:
    """Its calls raise `OSError` when mpv is away, and `ValueError` when something else answers."""

    def __init__(self, address: str, timeout: float) -> None:
        self._connection, self._unread, self._news = connect(address, timeout), b"", False
        self._has_sought = False

    def close(self) -> None:
        self._connection.close()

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
                    self._has_sought |= message["event"] == "seek"
                else:
                    replies.append(message.get("data"))
        return replies

    def take_news(self) -> bool:
        news, self._news = self._news, False
        return news

    def take_seek(self) -> bool:
        """Whether mpv has sought since the last call."""
        has_sought, self._has_sought = self._has_sought, False
        return has_sought

    def wait(self, seconds: float) -> None:
        select.select([self._connection], [], [], seconds)
