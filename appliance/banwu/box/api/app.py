"""The routes, behind their guard, with every error as one line of JSON."""

from functools import partial

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from banwu.box.api.access.credentials import Access
from banwu.box.api.access.guard import Guard
from banwu.box.api.access.invitations import Invitations
from banwu.box.api.parts import Parts
from banwu.box.api.routes import devices, history, hub, operating, pairing, playing, songs
from banwu.box.api.routes.pages import add_pages
from banwu.box.api.routing import ErrorReply, add_routes, reply
from banwu.box.catalogue.database import CatalogueError
from banwu.box.live.show import NoSong
from banwu.box.songs.locator import Missing, Outside
from banwu.box.songs.titles import readable
from banwu.box.state.device_file import DevicesUnreadable
from banwu.box.state.devices import Devices, NoSuchDevice
from banwu.box.system.status import VERSION
from banwu.errors import BanwuError, Conflict, NotStored

ERRORS: dict[type[Exception], tuple[int, str]] = {
    pairing.BadCode: (401, "token"),
    Outside: (403, "outside"),
    Missing: (404, "missing"),
    NoSuchDevice: (404, "missing"),
    NoSong: (409, "no_song"),
    pairing.LoopbackOnly: (409, "loopback"),
    Conflict: (409, "conflict"),
    CatalogueError: (503, "catalogue"),
    DevicesUnreadable: (503, "devices"),
    NotStored: (507, "not_stored"),
    ClientDisconnect: (400, "invalid"),
    BanwuError: (422, "invalid"),
}


def make_app(box: Parts) -> ASGIApp:
    app = FastAPI(title="banwu", version=VERSION, docs_url=None, redoc_url=None)  # those load from a CDN
    app.state.access = access = Access(Devices(box.state))
    app.state.invitations = Invitations()
    add_routes(
        app,
        [*playing.route, *songs.route, *operating.route, *pairing.route, *devices.route, *history.route, *hub.route],
        box,
    )
    add_pages(app, box)
    for kind, (status, code) in ERRORS.items():
        app.add_exception_handler(kind, partial(_refuse, status, code))
    app.exception_handler(HTTPException)(_refuse_http)
    app.exception_handler(RequestValidationError)(_refuse_query)
    return Guard(app, access, box.network.host_names, box.demo)


async def _refuse(status: int, code: str, _: Request, error: Exception) -> Response:
    return reply(ErrorReply(readable(str(error)), code), status)


async def _refuse_http(_: Request, error: HTTPException) -> Response:
    code = {404: "missing", 413: "size"}.get(error.status_code, "invalid")
    return reply(ErrorReply(error.detail, code), error.status_code)


async def _refuse_query(_: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    return reply(ErrorReply(f"{first['loc'][-1]}: {first['msg']}", "invalid"), 422)
