"""All that a party's code reaches. Each tap is answered with the room as it then is."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import FileResponse
from msgspec import Meta, Struct

from banwu.box.api.router import StrictRoute
from banwu.box.api.routes.avatars import avatar_picture
from banwu.box.api.structs import JsonBody, JsonReply
from banwu.box.guests.remote import NotOffered, Remote, Room
from banwu.terms import MOST_DANCERS, Style

router = APIRouter(prefix="/api", route_class=StrictRoute)


class Switch(Struct):
    on: bool


class AvatarChoice(Struct):
    avatar: str


class TroupeChoice(Struct):
    dancers: Annotated[int, Meta(ge=1, le=MOST_DANCERS)]


class OfSong(Struct):
    song: str  # as the phone last saw it, so that a late tap does not change the next singer's dance


class StyleChoice(OfSong):
    style: Literal["auto", Style]


async def _remote(request: Request, party: str) -> Remote:
    remote: Remote = request.app.state.remote
    remote.parties.admit(party)
    return remote


RemoteDep = Annotated[Remote, Depends(_remote)]


@router.get("/room")
async def room(party: str, remote: RemoteDep) -> JsonReply[Room]:
    return remote.room()


@router.post("/dancing")
async def switch(party: str, body: JsonBody[Switch], remote: RemoteDep) -> JsonReply[Room]:
    remote.switch(party, body.on)
    return remote.room()


@router.post("/avatar")
async def choose_avatar(party: str, body: JsonBody[AvatarChoice], remote: RemoteDep) -> JsonReply[Room]:
    remote.choose_avatar(party, body.avatar)
    return remote.room()


@router.post("/dancers")
async def choose_dancers(party: str, body: JsonBody[TroupeChoice], remote: RemoteDep) -> JsonReply[Room]:
    remote.choose_dancers(party, body.dancers)
    return remote.room()


@router.post("/style")
async def choose_style(party: str, body: JsonBody[StyleChoice], remote: RemoteDep) -> JsonReply[Room]:
    remote.choose_style(party, body.song, None if body.style == "auto" else body.style)
    return remote.room()


@router.post("/take")
async def another_take(party: str, body: JsonBody[OfSong], remote: RemoteDep) -> JsonReply[Room]:
    remote.another_take(party, body.song)
    return remote.room()


@router.post("/cheer")
async def cheer(party: str, remote: RemoteDep) -> JsonReply[Room]:
    remote.celebrate(party, "cheer")
    return remote.room()


@router.post("/birthday")
async def birthday(party: str, remote: RemoteDep) -> JsonReply[Room]:
    remote.celebrate(party, "birthday")
    return remote.room()


@router.get("/avatars/{id}/picture", response_class=FileResponse)
def picture(party: str, id: str, remote: RemoteDep) -> Response:
    if not remote.offers_avatar(id) or not remote.parties.venue().guest_controls["avatar"]:
        raise NotOffered
    return avatar_picture(id, remote.avatars)
