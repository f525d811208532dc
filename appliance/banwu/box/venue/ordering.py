"""What an operator does to rooms from the hub: orders, which wait for a room, and requests, which do not."""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.venue import orders
from banwu.box.venue.console_address import console_address
from banwu.box.venue.news import NewsFeed
from banwu.box.venue.orders import Order, Reply, Request
from banwu.box.venue.rooms import KnownRoom, Rooms
from banwu.errors import Conflict, FileError
from banwu.messages import Message

REPLY_SECONDS = 8.0  # for which an operator waits; a room that is on replies within one
LOOK_EVERY = 0.05  # seconds between looks for that reply

Chosen = Sequence[str] | Literal["all"]  # rooms' ids


class Orders:
    """Any thread may call it. It waits for the disk."""

    def __init__(self, rooms: Rooms, news: NewsFeed, settings: LiveSettings) -> None:
        self._rooms, self._news, self._settings = rooms, news, settings
        news.add_topic(orders.ORDER, lambda room: room.order)

    def change_styles(self, chosen: Chosen, styles: Sequence[str]) -> None:
        """For all rooms, they become the venue's, and every room gives up its own. For some, they are those rooms'."""
        if chosen == "all":
            self._settings.change({"styles": list(styles)})
            self.follow_venue(chosen, ["styles"])
        else:
            self._give(chosen, Order(styles=list(styles)))

    def follow_venue(self, chosen: Chosen, names: Sequence[str]) -> None:
        self._give(chosen, Order(follow_venue=list(names)))

    def _give(self, chosen: Chosen, order: Order) -> None:
        rooms = self._rooms.all() if chosen == "all" else [self._rooms.listed(id) for id in chosen]
        self._rooms.amend_orders([room.id for room in rooms], lambda earlier: _merged(earlier or Order(), order))
        with suppress(FileError):  # the order still goes out, and the hub shows the trouble as a problem
            self._rooms.save()
        self._news.announce()


def _merged(earlier: Order, later: Order) -> Order:
    """One order that does what both would. A room follows the venue first, and then sets its styles."""
    earlier_styles = [] if "styles" in later.follow_venue else earlier.styles
    return Order(
        id=secrets.token_hex(8),
        follow_venue=sorted({*earlier.follow_venue, *later.follow_venue}),
        styles=later.styles or earlier_styles,
    )


class Requests:
    """Used from the server's event loop. Each call raises `Conflict` where the room cannot do what is asked."""

    def __init__(self, rooms: Rooms, news: NewsFeed) -> None:
        self._rooms, self._news = rooms, news
        self._open: dict[str, tuple[Request, ...]] = {}  # by room
        news.add_topic(orders.REQUESTS, lambda room: list(self._open.get(room.id, ())) or None)

    async def end_party(self, room_id: str) -> None:
        await self._ask(self._rooms.listed(room_id), orders.END_PARTY)

    async def invitation(self, room_id: str, hubs_address: str) -> str:
        """An address that opens the room's console once. `hubs_address` is where the operator has reached the hub."""
        room = self._rooms.listed(room_id)
        return console_address(room, await self._ask(room, orders.INVITE), hubs_address)

    async def _ask(self, room: KnownRoom, kind: str) -> Reply:
        unanswered = Conflict(Message("room_silent", room=room.report.name))
        if self._rooms.is_silent(room) or len(self._open.get(room.id, ())) >= orders.MOST_REQUESTS:
            raise unanswered
        request = Request(secrets.token_hex(8), kind)
        self._set_open(room.id, (*self._open.get(room.id, ()), request))
        try:
            async with asyncio.timeout(REPLY_SECONDS):
                reply = await self._reply(room.id, request)
        except TimeoutError:
            raise unanswered from None
        finally:
            self._set_open(room.id, tuple(each for each in self._open[room.id] if each != request))
        if reply.refusal:
            raise Conflict(_why_refused(reply.refusal, room.report.name))
        return reply

    async def _reply(self, room_id: str, request: Request) -> Reply:
        while True:
            for reply in orders.REPLIES.read(self._rooms.listed(room_id).report.parts) or ():
                if reply.id == request.id:
                    return reply
            await asyncio.sleep(LOOK_EVERY)

    def _set_open(self, room_id: str, requests: tuple[Request, ...]) -> None:
        if requests:
            self._open[room_id] = requests
        else:
            del self._open[room_id]
        self._news.announce(room_id)


def _why_refused(refusal: str, room: str) -> Message:
    if refusal == orders.NO_PHONES:
        return Message("room_has_no_phones", room=room)
    if refusal == orders.NO_GUESTS:
        return Message("room_has_no_guests", room=room)
    return Message("room_cannot", room=room)
