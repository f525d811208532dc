"""Rooms ask to be admitted, and an operator admits them."""

from typing import Annotated

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from msgspec import Meta, Struct
from starlette.exceptions import HTTPException

from banwu.box.api.access.callers import peer_of, secret_of
from banwu.box.api.dependencies import Caller, HubSideDep, RoomSideDep, StateFolder
from banwu.box.api.router import MSGPACK, TAKES_BYTES, api_router, packed, sends
from banwu.box.api.structs import JsonBody, JsonReply
from banwu.box.hub.admission.hub_side import HubSide
from banwu.box.hub.admission.membership import membership_file
from banwu.box.hub.admission.messages import ROUTE, Application, Word
from banwu.box.hub.admission.register import Register, Waiting
from banwu.box.hub.messages import decode
from banwu.box.state.devices import MOST_DEVICES, SHORTEST_TOKEN, digest_of
from banwu.errors import BanwuError, Conflict
from banwu.messages import Message

router, rooms_router = api_router(), api_router()


class Admission(Struct):
    codes: Annotated[list[Word], Meta(min_length=1, max_length=MOST_DEVICES)]


class RecoveryCode(Struct):
    code: Annotated[str, Meta(max_length=64)]


class Recovery(Struct):
    rooms: int  # that know the code and are waiting


@rooms_router.post(ROUTE, openapi_extra=TAKES_BYTES, response_class=Response, responses=sends(MSGPACK))
async def apply_for_admission(request: Request, hub: HubSideDep, caller: Caller) -> Response:
    """For other boxes, and only on the hub's TLS port: ask to be admitted with the credential that is shown."""
    if request.scope["scheme"] != "https":
        raise HTTPException(404)
    application, secret = decode(await request.body(), Application), secret_of(request)
    if len(secret) < SHORTEST_TOKEN:
        raise BanwuError(Message("not_paired"))
    answer = _register(hub).answer
    verdict = await run_in_threadpool(answer, application, digest_of(secret), peer_of(request), caller is not None)
    return packed(verdict)


@router.get("/api/admission")
def waiting_rooms(hub: HubSideDep) -> JsonReply[Waiting | None]:
    """The rooms that wait to be admitted. It is null on a box that admits none."""
    return hub.register.waiting() if hub and hub.register else None


@router.post("/api/admission")
def admit_rooms(body: JsonBody[Admission], hub: HubSideDep) -> JsonReply[Waiting]:
    """Admit the rooms that show these codes."""
    register = _register(hub)
    register.admit(body.codes)
    return register.waiting()


@router.post("/api/admission/recovery")
def recover_rooms(body: JsonBody[RecoveryCode], hub: HubSideDep) -> JsonReply[Recovery]:
    """Admit all the rooms of a hub whose identity is lost, by the recovery code that one of them gives."""
    return Recovery(_register(hub).recover(body.code))


@router.get("/api/admission/recovery")
def recovery_code(room: RoomSideDep, state: StateFolder, response: Response) -> JsonReply[RecoveryCode]:
    """In a room: its recovery code. It is given only while the room's hub is gone and another answers."""
    if not (room and room.sees_replacement):
        raise Conflict(Message("recovery_not_needed"))
    response.headers["cache-control"] = "no-store"
    return RecoveryCode(membership_file(state).load().recovery_code)


def _register(hub: HubSide | None) -> Register:
    if not (hub and hub.register):
        raise Conflict(Message("not_a_hub"))
    return hub.register
