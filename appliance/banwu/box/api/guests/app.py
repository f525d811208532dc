"""The guests' page and routes, behind limits of their own. Even a caller on the box needs the party's code."""

import re
import time
from functools import partial

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from banwu.box.api.access.callers import peer_of
from banwu.box.api.guests import routes
from banwu.box.guests.parties import PartyOver
from banwu.box.guests.remote import NotNow, NotOffered, Remote
from banwu.box.rate_limit import RateLimit
from banwu.errors import BanwuError
from banwu.stage.pages import BUILT, built

PAGE = "guests.html"
LARGEST_BODY = 1024  # bytes
RATE, BURST = 60, 600  # requests a second from one address, and at once; a whole party may be behind one router
HEADERS = [
    (b"content-security-policy", b"default-src 'self'; frame-ancestors 'none'"),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),  # WeChat's browser would otherwise keep a page for days
]
STATUSES = {"invalid": 422, "party_over": 401, "not_offered": 403, "missing": 404, "not_now": 409, "rate": 429}
CODES: dict[type[Exception], str] = {
    PartyOver: "party_over",
    NotOffered: "not_offered",
    NotNow: "not_now",
    HTTPException: "missing",
    RequestValidationError: "invalid",
    ClientDisconnect: "invalid",
    BanwuError: "invalid",
}


def make_guests_app(remote: Remote) -> ASGIApp:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.remote = remote
    app.include_router(routes.router)
    own_assets = re.findall(r'"\./(assets/[\w.-]+)"', built(PAGE).read_text(encoding="utf-8"))
    for path, name in {"/": PAGE, **{f"/{asset}": asset for asset in own_assets}}.items():
        app.add_route(path, partial(_send_file, name))
    for kind, code in CODES.items():
        app.add_exception_handler(kind, partial(_refuse, code))
    return _Limited(app)


async def _send_file(name: str, _: Request) -> Response:
    return FileResponse(BUILT / name)


async def _refuse(code: str, _request: Request, _error: Exception) -> Response:
    return _refusal(code)


def _refusal(code: str) -> Response:
    """It is only a code, which the page puts into words. An error's own text may name the box's files."""
    return Response(f'{{"code":"{code}"}}', STATUSES[code], media_type="application/json")


class _Limited:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._rates = app, RateLimit(RATE, BURST)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *HEADERS]
            await send(message)

        call = HTTPConnection(scope)
        may_be_too_large = (
            "transfer-encoding" in call.headers or int(call.headers.get("content-length", 0)) > LARGEST_BODY
        )
        app = self._app
        if not self._rates.allows(peer_of(call), time.monotonic()):
            app = _refusal("rate")
        elif may_be_too_large:
            app = _refusal("invalid")
        await app(scope, receive, marked)
