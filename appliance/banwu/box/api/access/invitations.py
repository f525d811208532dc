"""The one-time codes that a browser trades for a credential."""

import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import Literal

from banwu.box.state.devices import Device, Role

PAIRING_SECONDS = 600
MOST_OPEN = 64  # codes; every screen of a box may start at the same moment
MOST_SPENT = 1024  # codes of which the box can still say why they no longer work

CodeState = Literal["open", "used", "expired", "unknown"]


@dataclass(frozen=True)
class Invitation:
    host: Device | None  # who invites, and must still be listed when the code is used; None is the box itself
    name: str = ""  # for the new device
    role: Role | None = None  # None leaves it to the page that is opened
    secret: str = field(default="", repr=False)  # the host's, where a browser has opened an address that holds it


class Invitations:
    """Any thread may call it: a room's hub asks for invitations too."""

    def __init__(self) -> None:
        self._open: dict[str, tuple[Invitation, float]] = {}
        self._spent: dict[str, CodeState] = {}
        self._lock = threading.RLock()

    def offer(self, invitation: Invitation, seconds: float | None = None) -> str:
        """It is open for `PAIRING_SECONDS`, unless `seconds` are given."""
        code = secrets.token_urlsafe(12)
        with self._lock:
            self._open[code] = invitation, time.monotonic() + (seconds or PAIRING_SECONDS)
            if len(self._open) > MOST_OPEN:
                self._spend(next(iter(self._open)), "expired")
        return code

    def state_of(self, code: str) -> CodeState:
        with self._lock:
            if code not in self._open:
                return self._spent.get(code, "unknown")
            _, expiry = self._open[code]
        return "open" if time.monotonic() < expiry else "expired"

    def take(self, code: str) -> Invitation | None:
        with self._lock:
            return self._spend(code, "used") if self.state_of(code) == "open" else None

    def _spend(self, code: str, state: CodeState) -> Invitation:
        self._spent[code] = state
        if len(self._spent) > MOST_SPENT:
            del self._spent[next(iter(self._spent))]
        invitation, _ = self._open.pop(code)
        return invitation
