"""The one-time codes that a browser trades for a credential."""

import secrets
import time
from dataclasses import dataclass, field

from banwu.box.state.devices import Device, Role

PAIRING_SECONDS = 600
MOST_OPEN = 64  # codes; every screen of a box may start at the same moment


@dataclass(frozen=True)
class Invitation:
    host: Device | None  # who invites, and must still be listed when the code is used; None is the box itself
    name: str = ""  # for the new device
    role: Role | None = None  # None leaves it to the page that is opened
    secret: str = field(default="", repr=False)  # the host's, where a browser has opened an address that holds it


class Invitations:
    """Used from the server's event loop."""

    def __init__(self) -> None:
        self._open: dict[str, tuple[Invitation, float]] = {}

    def offer(self, invitation: Invitation) -> str:
        code = secrets.token_urlsafe(12)
        self._open[code] = invitation, time.monotonic() + PAIRING_SECONDS
        if len(self._open) > MOST_OPEN:
            del self._open[next(iter(self._open))]
        return code

    def __contains__(self, code: str) -> bool:
        return code in self._open

    def take(self, code: str) -> Invitation | None:
        invitation, expiry = self._open.pop(code, (None, 0))
        return invitation if time.monotonic() < expiry else None
