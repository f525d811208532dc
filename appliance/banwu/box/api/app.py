"""The routes, behind their guard, with every error as one line of JSON."""

from functools import partial

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from banwu.box.api.access.credentials import Access
from banwu.box.api.access.guard import Guard
from banwu.box.api.parts import Parts
from banwu.box.api.refusals import BodyTooLarge, refusal
from banwu.box.api.rooms_port import RoomsPort
from banwu.box.api.routes import (
    admission,
    avatars,
    backdrop,
    corrections,
    demo_sound,
    devices,
    for_rooms,
    history,
    learnt,
    operating,
    pages,
    pairing,
    party,
    playing,
    previews,
    rooms,
    software,
    songs,
    stream,
    upgrade,
)
from banwu.box.catalogue.database import CatalogueError
from banwu.box.live.show import NoSong
from banwu.box.songs.locator import Missing, Outside
from banwu.box.state.device_file import DevicesUnreadable
from banwu.box.state.devices import Devices, NoSuchDevice
from banwu.box.stream.relay import Relay
from banwu.box.system.status import VERSION
from banwu.box.venue.rooms import NoSuchRoom
from banwu.errors import BanwuError, Conflict, NotStored, message_of
from banwu.messages import Message, recognised
from banwu.stage.pages import BUILT

ERRORS: dict[type[Exception], tuple[int, str]] = {
    pairing.BadCode: (401, "token"),
    Outside: (403, "outside"),
    Missing: (404, "missing"),
    NoSuchDevice: (404, "missing"),
    NoSuchRoom: (404, "missing"),
    NoSong: (409, "no_song"),
    pairing.LoopbackOnly: (409, "loopback"),
    Conflict: (409, "conflict"),
    CatalogueError: (503, "catalogue"),
    DevicesUnreadable: (503, "devices"),
    NotStored: (507, "not_stored"),
    ClientDisconnect: (400, "invalid"),
    BanwuError: (422, "invalid"),
}


def make_app(parts: Parts) -> tuple[ASGIApp, RoomsPort | None]:
    """The API of a running box, with its pages, and what serves a hub's rooms."""
    app = make_api()
    app.state.parts = parts
    app.state.access = Access(Devices(parts.state))
    app.state.relay = Relay()
    if BUILT.is_dir():
        app.router.default = StaticFiles(directory=BUILT)
    hub = parts.in_venue.hub_side
    rooms_port = RoomsPort(app, app.state.access, hub.listener, hub.tls) if hub else None
    return Guard(app, app.state.access, parts.network.host_names, parts.demo), rooms_port


def make_api() -> FastAPI:
    """The routes alone, which is enough to describe them."""
    app = FastAPI(title="banwu", version=VERSION, docs_url=None, redoc_url=None)  # those load from a CDN
    of_songs = (songs, previews, corrections, learnt)
    of_players = (playing, demo_sound, backdrop, party)
    of_upkeep = (operating, history, software, upgrade, rooms)
    for module in (*of_players, *of_songs, *of_upkeep, avatars, pairing, admission, devices, stream, pages):
        app.include_router(module.router)
    for router in for_rooms.ROUTERS:
        app.include_router(router)
    for kind, (status, code) in ERRORS.items():
        app.add_exception_handler(kind, partial(_refuse, status, code))
    app.exception_handler(HTTPException)(_refuse_http)
    app.exception_handler(RequestValidationError)(_refuse_query)
    return app


async def _refuse(status: int, code: str, _: Request, error: Exception) -> Response:
    message = message_of(error)
    is_uncoded = message.code == "detail"
    return refusal(status, code, Message("refused", message) if is_uncoded else message)


async def _refuse_http(_: Request, error: HTTPException) -> Response:
    if isinstance(error, BodyTooLarge):
        return refusal(error.status_code, "size", error.message)
    code = "missing" if error.status_code == 404 else "invalid"
    return refusal(error.status_code, code, Message("route_unknown", text=error.detail))


async def _refuse_query(_: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    return refusal(422, "invalid", Message("value_invalid", recognised(f"{first['loc'][-1]}: {first['msg']}")))
