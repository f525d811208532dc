"""The guests' party, as the television, the operator and the venue's system see it."""

from msgspec import Struct

from banwu.box.api.dependencies import EntranceDep
from banwu.box.api.router import api_router
from banwu.box.api.structs import JsonReply
from banwu.box.guests.entrance import Entrance, GuestCodes
from banwu.box.guests.remote import Room
from banwu.terms import GuestControl

router = api_router()


class PartyReport(Struct):
    url: str | None  # null while the box is on no network
    has_begun: bool
    seconds_left: int
    chosen: list[GuestControl]
    room: Room


@router.get("/api/party")
def party(entrance: EntranceDep) -> JsonReply[PartyReport | None]:
    """Null on a box that has no guests' page."""
    return _report(entrance) if entrance else None


@router.post("/api/party/end")
def end_party(entrance: EntranceDep) -> JsonReply[PartyReport | None]:
    """The room goes back to the venue's settings, and the code changes."""
    if not entrance:
        return None
    entrance.remote.parties.end()
    return _report(entrance)


@router.get("/api/party/codes")
def codes(entrance: EntranceDep) -> JsonReply[GuestCodes | None]:
    """The QR codes for the television. Null where no phone could use them."""
    return entrance.codes() if entrance else None


def _report(entrance: Entrance) -> PartyReport:
    parties = entrance.remote.parties
    party = parties.current()
    seconds_left = round(parties.seconds_left())
    return PartyReport(entrance.url(), party.has_begun, seconds_left, party.wanted.made(), entrance.remote.room())
