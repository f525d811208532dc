"""The rooms as the venue page, `banwu status --rooms` and the metrics show them."""

import re

from msgspec import Struct

from banwu.box.state.config import Settings
from banwu.box.venue.messages import RoomProblem
from banwu.box.venue.orders import STATE, Order, RoomState, styles_on
from banwu.box.venue.rooms import KnownRoom, Rooms

# The problems that spoil single songs or are over, while the room as a whole goes on dancing.
MINOR_PROBLEMS = {"songs_failed", "song_not_found", "plain_dance", "decisions_restored", "begun_anew"}


class ListedRoom(Struct, frozen=True):
    """A silent room has no song and no party. The rest is then as it last reported."""

    id: str
    name: str
    address: str
    is_silent: bool
    seconds_since_contact: int
    mode: str
    song: str
    version: str
    pack: str
    problems: list[RoomProblem]
    styles: list[str]  # those that are on
    forced_style: str
    rooms_own: list[str]  # the settings in which it does not follow the venue
    is_pending: bool  # whether a change has yet to come into force there
    wanted_styles: list[str]  # those that are on once it has
    has_guests: bool
    has_party: bool


class RoomList(Struct, frozen=True):
    rooms: list[ListedRoom]  # the worst first
    styles: list[str]  # the venue's


def room_list(rooms: Rooms, settings: Settings) -> RoomList:
    styles = styles_on(settings)
    return RoomList(sorted((_listed(rooms, room, styles) for room in rooms.all()), key=_worst_first), styles)


def is_minor(problem: RoomProblem) -> bool:
    return problem.code in MINOR_PROBLEMS


def _listed(rooms: Rooms, room: KnownRoom, venues_styles: list[str]) -> ListedRoom:
    report, is_silent = room.report, rooms.is_silent(room)
    state = STATE.read(report.parts) or RoomState()
    wanted_styles = _wanted_styles(state, room.order or Order(), venues_styles)
    return ListedRoom(
        id=room.id,
        name=report.name,
        address=room.address,
        is_silent=is_silent,
        seconds_since_contact=round(rooms.seconds_since_contact(room)),
        mode="" if is_silent else report.mode,
        song="" if is_silent else report.song,
        version=report.version,
        pack=report.pack,
        problems=report.problems,
        styles=state.styles,
        forced_style=state.forced_style,
        rooms_own=state.rooms_own,
        is_pending=room.order is not None or set(wanted_styles) != set(state.styles),
        wanted_styles=wanted_styles,
        has_guests=state.has_guests,
        has_party=state.has_party and not is_silent,
    )


def _wanted_styles(state: RoomState, order: Order, venues_styles: list[str]) -> list[str]:
    if order.styles:
        return order.styles
    keeps_its_own = "styles" in state.rooms_own and "styles" not in order.follow_venue
    return state.styles if keeps_its_own else venues_styles


def _worst_first(room: ListedRoom) -> tuple[object, ...]:
    """A pending change moves no room, or the list would jump under the finger that has just made it."""
    serious = sum(not is_minor(problem) for problem in room.problems)
    return not room.is_silent, -serious, -len(room.problems), _as_people_sort(room.name), room.id


def _as_people_sort(name: str) -> list[str | int]:
    """Room 9 comes before room 10."""
    pieces = re.split(r"(\d+)", name.casefold())
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)]
