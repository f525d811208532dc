"""The box's token, and the one-time codes by which a phone comes to hold it."""

import secrets
import time
from contextlib import suppress
from pathlib import Path

from banwu.box.state import TOKEN, read_token
from banwu.errors import FileError
from banwu.files import replacing

COOKIE = "banwu"
SHORTEST = 16  # characters; anything less is what a power cut left, or too easy to guess
PAIRING_SECONDS = 600
OPEN_PAIRINGS = 16


class Access:
    def __init__(self, state: Path) -> None:
        path, self.token = state / TOKEN, read_token(state)
        if len(self.token) < SHORTEST:
            self.token = secrets.token_urlsafe(24)
            with suppress(FileError), replacing(path) as scratch:  # on a full disk, other hosts just cannot get in
                scratch.chmod(0o600)
                scratch.write_text(self.token + "\n")
        self._codes: dict[str, float] = {}

    def admits(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(), self.token.encode())

    def new_code(self) -> str:
        code = secrets.token_urlsafe(12)
        self._codes = dict([*self._codes.items(), (code, time.monotonic() + PAIRING_SECONDS)][-OPEN_PAIRINGS:])
        return code

    def redeem(self, code: str) -> bool:
        """The token is a code too, for a television on another host that must pair itself at every start."""
        return time.monotonic() < self._codes.pop(code, 0) or self.admits(code)
