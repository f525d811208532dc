"""A hub's rooms, as an operator and head office see them."""

from typing import Annotated, Literal

from fastapi import Request, Response
from msgspec import Meta, Struct

from banwu.box.api.dependencies import OnStageDep, StatusDep, VenueDep
from banwu.box.api.router import api_router, sends
from banwu.box.api.structs import JsonBody, JsonReply, refuse_unknown
from banwu.box.decisions.fields import ROOMS_OWN, SETTING_TYPES
from banwu.box.venue.listing import RoomList
from banwu.box.venue.orders import INVITATION_SECONDS
from banwu.box.venue.rooms import MOST_ROOMS
from banwu.terms import STYLES, Style

SHARED_SETTINGS = [name for name in SETTING_TYPES if name not in ROOMS_OWN]

ChosenRooms = Annotated[list[str], Meta(min_length=1, max_length=MOST_ROOMS)] | Literal["all"]

router = api_router()


class StylesChange(Struct):
    rooms: ChosenRooms
    styles: Annotated[list[Style], Meta(min_length=1, max_length=len(STYLES))]  # those that are to be on


class ReturnToVenue(Struct):
    rooms: ChosenRooms
    settings: Annotated[list[str], Meta(min_length=1)]


class ConsoleInvitation(Struct):
    url: str
    seconds: int


@router.get("/api/rooms")
def rooms(venue: VenueDep) -> JsonReply[RoomList]:
    return venue.listing()


@router.post("/api/rooms/styles")
def change_styles(body: JsonBody[StylesChange], venue: VenueDep, on_stage: OnStageDep) -> JsonReply[RoomList]:
    """For `all`, they become the venue's, and every room gives up its own. A room that is off follows on its return."""
    venue.orders.change_styles(body.rooms, [style for style in STYLES if style in body.styles])
    on_stage.refresh()
    return venue.listing()


@router.post("/api/rooms/follow-venue")
def follow_venue(body: JsonBody[ReturnToVenue], venue: VenueDep) -> JsonReply[RoomList]:
    """The rooms give up their own values of these settings."""
    refuse_unknown("setting", body.settings, SHARED_SETTINGS)
    venue.orders.follow_venue(body.rooms, body.settings)
    return venue.listing()


@router.post("/api/rooms/{id}/party/end")
async def end_rooms_party(id: str, venue: VenueDep) -> JsonReply[RoomList]:
    """It answers once the room has done so."""
    await venue.requests.end_party(id)
    return venue.listing()


@router.post("/api/rooms/{id}/console")
async def open_console(id: str, request: Request, venue: VenueDep) -> JsonReply[ConsoleInvitation]:
    """An address that lets one phone into the room's console."""
    reached, _ = request.scope["server"]
    return ConsoleInvitation(await venue.requests.invitation(id, reached), INVITATION_SECONDS)


@router.delete("/api/rooms/{id}")
def forget_room(id: str, venue: VenueDep) -> JsonReply[RoomList]:
    """It shuts nobody out: a room that calls again is listed again."""
    venue.forget(id)
    return venue.listing()


@router.get("/metrics", response_class=Response, responses=sends("text/plain"))
def metrics(request: Request, status: StatusDep, venue: VenueDep) -> Response:
    """This box and its rooms, in Prometheus' format."""
    from banwu.box.venue.metrics import exposition  # a box that nobody watches never loads the library

    text, media_type = exposition(status.report(), venue.listing().rooms, request.headers.get("accept", ""))
    return Response(text, media_type=media_type)
