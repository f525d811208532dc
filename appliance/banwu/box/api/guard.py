"""Who may call, how often and with how much. Every request and WebSocket passes here first."""

import ipaddress
import socket
import time
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from banwu.box import avatars
from banwu.box.api.access import COOKIE, Access
from banwu.box.api.routing import Refusal, reply
from banwu.box.listening import is_loopback

LARGEST_BODY = 256 << 10  # bytes
RATE, BURST = 200, 2000  # requests a second from one address, and at once
MOST_CALLERS = 1024  # addresses whose rate is remembered
PRIVATE = ("/api", "/ws", "/openapi.json")  # the rest are the pages, which hold no data
PROXIED = ("forwarded", "x-forwarded-for", "x-real-ip")
# A page of another origin may not even embed a reply, as a script, an image or a sound.
HEADERS = [(b"cross-origin-resource-policy", b"same-origin"), (b"x-content-type-options", b"nosniff")]


class Guard:
    def __init__(self, app: ASGIApp, access: Access, host_names: Iterable[str]) -> None:
        self._app, self._access = app, access
        own = socket.gethostname()
        self._names = {name.lower() for name in ("localhost", own, f"{own.partition('.')[0]}.local", *host_names)}
        self._owed: dict[str, float] = {}  # by caller: when its requests so far would be paid off at RATE

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope.setdefault("state", {})["arrived"] = now = time.monotonic()
        limit = avatars.LARGEST if scope["path"] == "/api/avatars" else LARGEST_BODY
        too_large = f"the body is larger than {limit >> 10:,} KB"
        call, received = HTTPConnection(scope), 0
        refusal = self._refusal(call, now)
        if not refusal and int(call.headers.get("content-length", 0)) > limit:
            refusal = 413, Refusal(too_large, "size")

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise HTTPException(413, too_large)
            return message

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start" and scope["path"].startswith(PRIVATE):
                message["headers"] = [*message.get("headers", ()), *HEADERS]
            await send(message)

        if not refusal:
            await self._app(scope, counted, marked)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await reply(refusal[1], refusal[0])(scope, receive, marked)

    def _refusal(self, call: HTTPConnection, now: float) -> tuple[int, Refusal] | None:
        headers, private = call.headers, call.scope["path"].startswith(PRIVATE)
        if not self._is_ours(host := headers.get("host", "localhost").lower()):
            return 403, Refusal("this box does not go by that name: add it to network.host_names", "origin")
        source = headers.get("origin") or headers.get("referer")
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") or (source and _netloc(source) != host)
        if foreign and private:  # before the count, so that such a page cannot use up the player's share
            return 403, Refusal("a page of another origin may not use this box", "origin")
        caller = call.client.host if call.client else ""
        changes = private and call.scope.get("method", "GET") != "GET"  # a runaway page must not cost the player's turn
        if not self._within_rate(f"{caller} {changes}", now):
            return 429, Refusal(f"more than {RATE} requests a second", "rate")
        local = is_loopback(caller) or caller == (call.scope.get("server") or [None])[0]  # as the kiosk may be
        if not private or (local and not any(header in headers for header in PROXIED)):
            return None
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if self._access.admits(token.strip() if scheme.lower() == "bearer" else call.cookies.get(COOKIE, "")):
            return None
        return 401, Refusal("this needs the box's token, or a paired phone", "token")

    def _is_ours(self, host: str) -> bool:
        """An address is always ours: rebinding needs a name."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name.rstrip(".") in self._names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False

    def _within_rate(self, caller: str, now: float) -> bool:
        owed = max(self._owed.pop(caller, now), now)
        allowed = owed - now < BURST / RATE
        self._owed[caller] = owed + allowed / RATE
        if len(self._owed) > MOST_CALLERS:
            del self._owed[next(iter(self._owed))]
        return allowed


def _netloc(url: str) -> str:
    return url.lower().partition("://")[2].partition("/")[0]
