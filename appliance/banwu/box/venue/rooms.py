"""The rooms that have checked in. Each stays listed, across restarts of the hub, until an operator forgets it."""

import math
import threading
import time
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from banwu.box.state.json_file import JsonFile
from banwu.box.venue.messages import HOLD_SECONDS, Call, RoomReport
from banwu.errors import BanwuError
from banwu.fingerprint import fingerprint
from banwu.messages import Message

FILE_NAME = "rooms.json"
MOST_ROOMS = 1000
SILENT_AFTER = 2 * HOLD_SECONDS + 5  # seconds, so that one lost check-in raises no alarm
SAVE_EVERY = 600.0  # seconds, where only reports and times of contact have changed, which spares the disk


class KnownRoom(Struct, frozen=True):
    id: str
    report: RoomReport  # its latest
    address: str = ""  # from which it last called
    last_contact: float = 0.0  # Unix time


class _Contact(Struct, frozen=True):
    """A room's latest call since the hub started."""

    at: float  # on the steady clock
    run: str
    serial: int


def room_id(secret: str) -> str:
    """Rooms may share a credential. None can speak for another, since none knows another's secret."""
    return fingerprint([secret.encode()])


class Rooms:
    """Any thread may call it, and only `save` waits for the disk."""

    def __init__(self, state: Path) -> None:
        self._file = JsonFile(state / FILE_NAME, dict[str, KnownRoom])
        self._rooms = self._file.load()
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

    def seconds_since_contact(self, room: KnownRoom) -> float:
        contact = self._contacts.get(room.id)
        return time.monotonic() - contact.at if contact else max(0.0, time.time() - room.last_contact)

    def is_silent(self, room: KnownRoom) -> bool:
        """After a restart of the hub, each room is silent until it calls."""
        contact = self._contacts.get(room.id)
        return (time.monotonic() - contact.at if contact else math.inf) > SILENT_AFTER

    def note_call(self, call: Call, address: str) -> KnownRoom:
        id = room_id(call.secret)
        with self._lock:
            room, contact = self._rooms.get(id), self._contacts.get(id)
            if not room and len(self._rooms) >= MOST_ROOMS:
                raise BanwuError(Message("too_many_rooms", most=MOST_ROOMS))
            is_overtaken = contact is not None and contact.run == call.run and contact.serial > call.serial
            if room and is_overtaken:
                return room
            self._contacts[id] = _Contact(time.monotonic(), call.run, call.serial)
            self._rooms[id] = KnownRoom(id, call.report, address, time.time())
            return self._rooms[id]

    def save_if_due(self) -> None:
        if self._rooms.keys() != self._saved.keys() or time.monotonic() > self._saved_at + SAVE_EVERY:
            self.save()

    def save(self) -> None:
        """What a party sings is never written down."""
        with self._saving:
            rooms = {room.id: room for room in self.all()}
            if rooms != self._saved:
                self._file.save(
                    {id: replace(room, report=replace(room.report, mode="idle", song="")) for id, room in rooms.items()}
                )
            self._saved, self._saved_at = rooms, time.monotonic()
