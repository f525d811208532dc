"""The rooms that have checked in. Each stays listed, across restarts of the hub, until an operator forgets it."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from banwu.box.state.json_file import JsonFile
from banwu.box.venue.messages import HOLD_SECONDS, Call, RoomReport
from banwu.box.venue.orders import REPLIES, STATE, Order
from banwu.errors import BanwuError, FileError
from banwu.fingerprint import fingerprint
from banwu.messages import Message

FILE_NAME = "rooms.json"
MOST_ROOMS = 1000
MOST_EARLIER_RUNS = 64  # that are remembered of each room; a whole venue may be set up from one disk image
SILENT_AFTER = 2 * HOLD_SECONDS + 5  # seconds, so that one lost check-in raises no alarm
SAVE_EVERY = 300.0  # seconds, where only reports and times of contact have changed, which spares the disk

log = logging.getLogger(__name__)


class NoSuchRoom(BanwuError):
    """No room with that id is listed."""


class SecretTaken(Exception):
    """Two running boxes have the same secret, since one's disk is a copy of the other's."""


class KnownRoom(Struct, frozen=True):
    id: str
    report: RoomReport  # its latest
    address: str = ""  # from which it last called
    last_contact: float = 0.0  # Unix time
    order: Order | None = None  # until the room has carried it out


class _Contact(Struct, frozen=True):
    """A room's latest call since the hub started."""

    at: float  # on the steady clock
    run: str
    serial: int
    earlier_runs: tuple[str, ...]


def room_id(secret: str) -> str:
    """Rooms may share a credential. None can speak for another, since none knows another's secret."""
    return fingerprint([secret.encode()])


class Rooms:
    """Any thread may call it, and only saving waits for the disk."""

    def __init__(self, state: Path) -> None:
        self._file = JsonFile(state / FILE_NAME, dict[str, KnownRoom])
        self._rooms: dict[str, KnownRoom] = {}
        try:
            self._rooms = self._file.load()
        except FileError as error:  # the box must start, and the rooms that are on list themselves again
            log.warning("%s", error)
        self._contacts: dict[str, _Contact] = {}
        self._lock, self._saving = threading.Lock(), threading.Lock()
        self._saved = dict(self._rooms)
        self._saved_at = time.monotonic()

    def __len__(self) -> int:
        return len(self._rooms)

    def all(self) -> list[KnownRoom]:
        with self._lock:
            return list(self._rooms.values())

    def get(self, id: str) -> KnownRoom | None:
        return self._rooms.get(id)

    def listed(self, id: str) -> KnownRoom:
        room = self.get(id)
        if room is None:
            raise NoSuchRoom(Message("room_unknown"))
        return room

    def seconds_since_contact(self, room: KnownRoom) -> float:
        contact = self._contacts.get(room.id)
        return time.monotonic() - contact.at if contact else max(0.0, time.time() - room.last_contact)

    def is_silent(self, room: KnownRoom) -> bool:
        """After a restart of the hub, each room is silent until it calls."""
        return room.id not in self._contacts or self.seconds_since_contact(room) > SILENT_AFTER

    def note_call(self, call: Call, address: str) -> KnownRoom:
        """Raises `SecretTaken` where a run calls again after another has taken its place."""
        id = room_id(call.secret)
        with self._lock:
            room, contact = self._rooms.get(id), self._contacts.get(id)
            if not room and len(self._rooms) >= MOST_ROOMS:
                raise BanwuError(Message("too_many_rooms", most=MOST_ROOMS))
            earlier_runs = contact.earlier_runs if contact else ()
            if call.run in earlier_runs:
                raise SecretTaken
            if contact and contact.run != call.run:
                earlier_runs = (*earlier_runs, contact.run)[-MOST_EARLIER_RUNS:]
            elif room and contact and contact.serial > call.serial:  # a later report has overtaken this one
                return room
            self._contacts[id] = _Contact(time.monotonic(), call.run, call.serial, earlier_runs)
            order = _unless_done(room.order, call.report) if room else None
            self._rooms[id] = KnownRoom(id, call.report, address, time.time(), order)
            return self._rooms[id]

    def amend_orders(self, ids: Iterable[str], amend: Callable[[Order | None], Order]) -> None:
        with self._lock:
            for id in self._rooms.keys() & ids:
                self._rooms[id] = replace(self._rooms[id], order=amend(self._rooms[id].order))

    def forget(self, id: str) -> None:
        """A room that is still running lists itself again."""
        with self._lock:
            del self._rooms[self.listed(id).id]
            self._contacts.pop(id, None)

    def save_if_due(self) -> None:
        orders, saved_orders = ({room.id: room.order for room in rooms} for rooms in (self.all(), self._saved.values()))
        if orders != saved_orders or time.monotonic() > self._saved_at + SAVE_EVERY:
            self.save()

    def save(self) -> None:
        with self._saving:
            rooms = {room.id: room for room in self.all()}
            if rooms != self._saved:
                self._file.save({id: _for_the_disk(room) for id, room in rooms.items()})
            self._saved, self._saved_at = rooms, time.monotonic()


def _unless_done(order: Order | None, report: RoomReport) -> Order | None:
    state = STATE.read(report.parts) if order else None
    return None if order and state and state.order_done == order.id else order


def _for_the_disk(room: KnownRoom) -> KnownRoom:
    """What a party sings is never written down, and nor is an invitation."""
    parts = {name: part for name, part in room.report.parts.items() if name != REPLIES.name}
    return replace(room, report=replace(room.report, mode="idle", song="", parts=parts))
