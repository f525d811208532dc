"""What an operator has a room do, as topics of the check-in, and what the room says back."""

from typing import Annotated

from msgspec import Meta, Struct

from banwu.box.state.config import Settings
from banwu.box.venue.messages import MOST_ENTRIES, Name, Topic

END_PARTY, INVITE = "end party", "invite"  # the kinds of request
NO_GUESTS, NO_PHONES, UNKNOWN_KIND = "no guests", "no phones", "unknown kind"  # why a room refuses one
INVITATION_SECONDS = 60  # the operator's phone goes straight there
MOST_REQUESTS = 8  # for one room at once

Names = Annotated[list[Name], Meta(max_length=MOST_ENTRIES)]


class Order(Struct, frozen=True, kw_only=True):
    """A change of a room's settings. The hub keeps it until the room has made it, however long the room is off."""

    id: Name = ""
    follow_venue: Names = []  # the settings that are to be the venue's again
    styles: Names = []  # those that are to be on; none leaves them as they are


class RoomState(Struct, frozen=True, kw_only=True):
    order_done: Name = ""  # the id of the last order that it has carried out
    styles: Names = []  # those that are on
    forced_style: Name = ""
    rooms_own: Names = []  # the settings in which it does not follow the venue
    has_guests: bool = False  # whether it has a guests' page
    has_party: bool = False


class Request(Struct, frozen=True):
    """Something for which an operator is waiting. It lapses within seconds, so it never meets a later party."""

    id: Name = ""
    kind: Name = ""


class Reply(Struct, frozen=True, kw_only=True):
    id: Name = ""
    refusal: Name = ""
    # An invitation to the room's console: where the room listens, and a code that works once.
    host: Name = ""
    port: int = 0
    code: Name = ""


ORDER = Topic("settings order", Order)
STATE = Topic("room state", RoomState)
REQUESTS = Topic("requests", list[Request])
REPLIES = Topic("replies", list[Reply])


def styles_on(settings: Settings) -> list[str]:
    return [style for style, is_on in settings.styles.items() if is_on]
