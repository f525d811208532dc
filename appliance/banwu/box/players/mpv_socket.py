"""A connection to mpv's JSON IPC socket."""

import json
import os
import select
import socket
from typing import Any


class Mpv:
    """Its calls raise `OSError` when mpv is away, and `ValueError` when something else answers."""

    def __init__(self, address: str, timeout: float) -> None:
        self._connection, self._unread, self._news = socket.socket(socket.AF_UNIX), b"", False
        self._connection.settimeout(timeout)
        try:
            self._connection.connect(address)
        except OSError:
            self.close()
            raise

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
                else:
                    replies.append(message.get("data"))
        return replies

    def take_news(self) -> bool:
        news, self._news = self._news, False
        return news

    def wait(self, seconds: float) -> None:
        select.select([self._connection], [], [], seconds)
