"""Who may call, how often and with how much. Every request and WebSocket passes here first."""

import asyncio
import ipaddress
import socket
import time
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from banwu import messages
from banwu.box.api.access import roles
from banwu.box.api.access.callers import is_local, peer_of, secret_of
from banwu.box.api.access.credentials import Access
from banwu.box.api.refusals import BodyTooLarge, refusal
from banwu.box.backdrop.mpv_overlay import LARGEST_PICTURE
from banwu.box.hub.admission import messages as admission
from banwu.box.hub.learnt.messages import LARGEST_UPLOAD
from banwu.box.rate_limit import RateLimit
from banwu.box.state import avatars
from banwu.box.state.device_file import DevicesUnreadable
from banwu.box.state.devices import Device

LARGEST_BODY = 256 << 10  # bytes
OTHER_BODY_LIMITS = {
    admission.ROUTE: admission.LARGEST_MESSAGE,
    "/api/avatars": avatars.LARGEST,
    "/api/hub/learnt": LARGEST_UPLOAD,
    "/api/mpv/overlay": LARGEST_PICTURE,
}
RATE, BURST = 200, 2000  # requests a second from one address, and at once
RECHECK = 0.2  # seconds between looks at whether an open WebSocket's credential still holds
FAREWELL = 1  # seconds that a WebSocket gets to take its closing message; a stalled one never would
# A page of another origin may not even embed a reply, as a script, an image or a sound.
HEADERS = [(b"cross-origin-resource-policy", b"same-origin"), (b"x-content-type-options", b"nosniff")]
TOKEN_COOKIE = "banwu"  # release 0.1 left the box's token in it; a browser that still has it is told to drop it
DROP_TOKEN_COOKIE = (b"set-cookie", f"{TOKEN_COOKIE}=; Max-Age=0; Path=/; HttpOnly; SameSite=strict".encode())
CLOSE = {"type": "websocket.close", "code": WS_1008_POLICY_VIOLATION}


class Refused(Exception):
    def __init__(self, status: int, code: str, message: messages.Message) -> None:
        self.response = refusal(status, code, message)


class Guard:
    """Routes find the caller's device in `request.state.device`. It is None for a caller on the box."""

    def __init__(self, app: ASGIApp, access: Access, host_names: Iterable[str], demo: bool = False) -> None:
        self._app, self._access, self._demo = app, access, demo
        own = socket.gethostname()
        self._names = {name.lower() for name in ("localhost", own, f"{own.partition('.')[0]}.local", *host_names)}
        self._rates = RateLimit(RATE, BURST)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope.setdefault("state", {})["arrived"] = now = time.monotonic()
        call, request = HTTPConnection(scope), f"{scope.get('method', 'GET')} {scope['path']}"
        private = not roles.PAGES.fullmatch(request)
        limit = OTHER_BODY_LIMITS.get(scope["path"], LARGEST_BODY)
        too_large = messages.Message("body_too_large", kilobytes=f"{limit >> 10:,}")
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise BodyTooLarge(too_large)
            return message

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_added_headers(call, private)]
            await send(message)

        try:
            self._check_origin(call, private)  # before the count, so that such a page cannot use up the player's share
            self._check_rate(call, private, now)
            scope["state"]["device"] = device = await self._admit(call, request) if private else None
            if int(call.headers.get("content-length", 0)) > limit:
                raise Refused(413, "size", too_large)
        except Refused as refused:
            await (send(CLOSE) if scope["type"] == "websocket" else refused.response(scope, receive, marked))
            return
        if device and scope["type"] == "websocket":
            await self._serve_until_revoked(device, scope, counted, marked)
        else:
            await self._app(scope, counted, marked)

    def _check_origin(self, call: HTTPConnection, private: bool) -> None:
        headers = call.headers
        host = headers.get("host", "localhost").lower()
        if not self._is_ours(host):
            raise Refused(403, "origin", messages.Message("host_unknown"))
        source = headers.get("origin") or headers.get("referer")
        browser_says_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        names_another_host = source and _netloc(source) != host
        if private and (browser_says_foreign or names_another_host):
            raise Refused(403, "origin", messages.Message("origin_foreign"))

    def _check_rate(self, call: HTTPConnection, private: bool, now: float) -> None:
        changes = private and call.scope.get("method", "GET") != "GET"  # a runaway page must not cost the player's turn
        if not self._rates.allows(f"{peer_of(call)} {changes}", now):
            raise Refused(429, "rate", messages.Message("too_often", most=RATE))

    async def _admit(self, call: HTTPConnection, request: str) -> Device | None:
        if is_local(call):
            return None
        device = await self._identify(call, request)
        if roles.PAIRING.fullmatch(request):  # its code is its credential
            return device
        return self._authorised(device, request)

    def _authorised(self, device: Device | None, request: str) -> Device:
        if device is None:
            raise Refused(401, "token", messages.Message("not_paired"))
        self._access.note_use(device)
        if not roles.may_reach(device.role, request, self._demo):
            raise Refused(403, "role", messages.Message("role_too_low", role=device.role))
        return device

    async def _identify(self, call: HTTPConnection, request: str) -> Device | None:
        secret = secret_of(call)
        try:
            if secret:
                return await self._access.by_secret(secret)
            if roles.BY_TICKET.fullmatch(request) and "ticket" in call.query_params:
                return await self._access.by_ticket(call.query_params["ticket"])
        except DevicesUnreadable as error:
            raise Refused(503, "devices", messages.Message("devices_unreadable")) from error
        return None

    async def _serve_until_revoked(self, device: Device, scope: Scope, receive: Receive, send: Send) -> None:
        serving = asyncio.ensure_future(self._app(scope, receive, send))
        try:
            while await self._access.still_holds(device):
                await asyncio.wait([serving], timeout=RECHECK)
                if serving.done():
                    return serving.result()
        finally:
            serving.cancel()
        await asyncio.wait([serving])
        with suppress(TimeoutError, OSError, RuntimeError):  # it is stalled, or has just closed by itself
            await asyncio.wait_for(send(CLOSE), FAREWELL)
        return None

    def _is_ours(self, host: str) -> bool:
        """An address is always ours: rebinding needs a name."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name.rstrip(".") in self._names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False


class RoomsGuard(Guard):
    """For a hub's TLS port. It lets only the rooms' routes through, and even a caller on the box needs a credential."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        super().__init__(app, access, host_names=())

    def _check_origin(self, call: HTTPConnection, private: bool) -> None:
        """A room may call its hub by any name, and no browser has a credential that it would send by itself."""
        if not roles.FOR_ROOMS.fullmatch(f"{call.scope['method']} {call.scope['path']}"):
            raise Refused(404, "missing", messages.Message("route_unknown", text="Not Found"))

    async def _admit(self, call: HTTPConnection, request: str) -> Device | None:
        device = await self._identify(call, request)
        if device is None and roles.ADMISSION.fullmatch(request):
            return None
        return self._authorised(device, request)


def _added_headers(call: HTTPConnection, private: bool) -> list[tuple[bytes, bytes]]:
    headers = list(HEADERS) if private else []
    if TOKEN_COOKIE in call.cookies:
        headers.append(DROP_TOKEN_COOKIE)
    return headers


def _netloc(url: str) -> str:
    return url.lower().partition("://")[2].partition("/")[0]
