"""The phones, screens, rooms and programs that may call the box from another host, each with a secret of its own.

The box's token is listed among them. It holds for as long as it stands in the state folder's `token` file.
"""

import hashlib
import hmac
import os
import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from sqlite_utils import Database

from banwu.box.state.device_file import DeviceFile
from banwu.box.state.folder import TOKEN, read_token
from banwu.errors import BanwuError, FileError, NotStored
from banwu.files import flush, replacing, stamp_of
from banwu.messages import Message

Role = Literal["operator", "screen", "room", "monitor", "master"]  # only the token is a master

TOKEN_ID = "token"
PREFIX = "banwu_"  # starts every secret. A token without it is from release 0.1, which gave it to each paired phone
SECRET_BYTES = 24  # too many to guess, which is why a plain hash is enough to keep them in
SHORTEST_TOKEN = 16  # characters; anything less is what a power cut left, or too easy to guess
LONGEST_NAME = 80  # characters
MOST_DEVICES = 1000
MOST_DEPENDANTS = 64  # of one credential: twice the screens that a box can feed at once


class NoSuchDevice(BanwuError):
    """No listed device has that id."""


class Device(Struct, frozen=True):
    """Times are seconds since 1970, by the box's clock."""

    id: str
    name: str
    role: Role
    digest: str  # the SHA-256 of its secret
    created: int | None = None
    parent: str | None = None  # the digest of the credential that it paired itself with, and ends with
    address: str | None = None  # from which it did so
    last_used: int | None = None


class Listed(Struct, frozen=True):
    """A device, as people and programs are shown it."""

    id: str
    name: str
    role: Role
    created: int | None
    last_used: int | None


def listed(device: Device) -> Listed:
    return Listed(device.id, device.name, device.role, device.created, device.last_used)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise BanwuError(Message("device_name", longest=LONGEST_NAME))
    return name


def fitted_name(text: str) -> str:
    """As much of it as can be a device's name, which may be nothing."""
    return " ".join("".join(sign if sign.isprintable() else " " for sign in text)[:LONGEST_NAME].split())


class Devices:
    """Every call goes to the disk. Those that read raise `DevicesUnreadable`, and those that write `NotStored`."""

    def __init__(self, state: Path) -> None:
        self._state = state
        self.file = DeviceFile(state)
        self.token_path = state / TOKEN
        self._unstored: list[Device] = []  # dependants that a full disk would not take; they last while the box runs

    def stamp(self) -> object:
        """Changes with the list."""
        return stamp_of(self.file.path), stamp_of(self.token_path), tuple(self._unstored)

    def all(self) -> list[Device]:
        """Those whose credentials hold: the token, then the rest from the oldest."""
        stored, uses, retired = self._read()
        token = self._token()
        if token and digest_of(token) not in retired:
            stored.insert(0, Device(TOKEN_ID, "The box's token", "master", digest_of(token)))
        holding: dict[str, Device] = {}
        for device in [*stored, *self._unstored]:  # a parent is older than its dependants
            if device.parent is None or device.parent in holding:
                holding[device.digest] = msgspec.structs.replace(device, last_used=uses.get(device.digest))
        return list(holding.values())

    def add(self, name: str, role: Role) -> tuple[Device, str]:
        """The new device and its secret, which is never known again."""
        secret = _new_secret()
        device = Device(_new_id(), checked_name(name), role, digest_of(secret), int(time.time()))
        self._refuse_when_full(self.all())
        with self.file.writing() as database:
            _insert(database, device)
        return device, secret

    def admit_rooms(self, names: Mapping[str, str]) -> None:
        """`names` is by the digest of the secret that each room has made for itself."""
        devices = self.all()
        listed_already = {device.digest for device in devices}
        now = int(time.time())
        rooms = [Device(_new_id(), checked_name(name), "room", digest, now) for digest, name in names.items()]
        rooms = [room for room in rooms if room.digest not in listed_already]
        self._refuse_when_full([*devices, *rooms[1:]])
        with self.file.writing() as database:
            for room in rooms:
                _insert(database, room)
                database.table("retired_tokens").delete_where("digest = ?", [room.digest])

    def revoked(self) -> frozenset[str]:
        """The digests of the rooms that have been shut out, and of the tokens that have been replaced."""
        return frozenset(self._read()[2])

    def dependant(self, parent_secret: str, name: str, role: Role, address: str) -> tuple[Device, str]:
        """The credential of a browser that pairs itself with another's secret, perhaps at every start.

        One address always gets the same one, so they do not pile up. A full disk does not keep it out.
        """
        parent, devices = digest_of(parent_secret), self.all()
        siblings = [device for device in devices if device.parent == parent]
        for device in siblings:
            if (device.role, device.address) == (role, address):
                return device, _derived_secret(parent_secret, device.id)
        id = _new_id()
        secret = _derived_secret(parent_secret, id)
        device = Device(id, checked_name(name), role, digest_of(secret), int(time.time()), parent, address)
        if len(siblings) >= MOST_DEPENDANTS:
            self._remove(min(siblings, key=lambda each: each.last_used or each.created or 0))
        else:
            self._refuse_when_full(devices)
        try:
            with self.file.writing() as database:
                _insert(database, device)
        except NotStored:
            self._unstored.append(device)
        return device, secret

    def revoke(self, id: str) -> list[Device]:
        """Returns all that it has shut out: that device, and its dependants."""
        before = self.all()
        device = next((each for each in before if each.id == id), None)
        if device is None:
            raise NoSuchDevice(Message("device_unknown", id=id))
        if device.role == "master":
            self._delete_token()
            self._retire_token(device.digest)
        else:
            self._remove(device)
        remaining = {each.digest for each in self.all()}
        return [each for each in before if each.digest not in remaining]

    def note_uses(self, times: Mapping[str, int]) -> None:
        """`times` is by digest."""
        with self.file.writing() as database:
            rows = [{"digest": digest, "time": when} for digest, when in times.items()]
            database.table("uses").insert_all(rows, replace=True)

    def replace_token(self) -> str:
        """Returns the new token. The one before it, and its dependants, no longer hold."""
        before, token = self._token(), _new_secret()
        try:
            with replacing(self.token_path) as scratch:
                scratch.chmod(0o600)
                scratch.write_text(token + "\n")
        except FileError as error:
            raise NotStored(error.path, error.cause) from error
        if before:
            self._retire_token(digest_of(before))
        return token

    def ensure_token(self) -> None:
        """Make a token where there is none that holds. The box starts even if that cannot be done."""
        with suppress(FileError):
            if not self._token() or not any(device.role == "master" for device in self.all()):
                self.replace_token()

    def token_is_exposed(self) -> bool:
        """Whether the token is one that paired phones have been given."""
        token = self._token()
        return bool(token) and not token.startswith(PREFIX)

    def _remove(self, device: Device) -> None:
        if any(each.id == device.id for each in self._unstored):
            self._unstored = [each for each in self._unstored if each.id != device.id]
        else:
            with self.file.writing() as database:
                _delete(database, device.digest)
                if device.role == "room":  # it will ask to be admitted, and must not pass for one that was forgotten
                    database.table("retired_tokens").insert({"digest": device.digest}, replace=True)

    def _token(self) -> str:
        token = read_token(self._state)
        return token if len(token) >= SHORTEST_TOKEN else ""

    def _delete_token(self) -> None:
        try:
            self.token_path.unlink(missing_ok=True)
            flush(self._state)
        except OSError as error:
            raise NotStored(self.token_path, f"cannot be deleted: {error.strerror}") from error

    def _retire_token(self, digest: str) -> None:
        """It has left its file, which ends it. This record refuses it should a backup put it there again."""
        with suppress(FileError), self.file.writing() as database:
            database.table("retired_tokens").insert({"digest": digest}, replace=True)
            _delete(database, digest)

    def _read(self) -> tuple[list[Device], dict[str, int], set[str]]:
        """The stored devices, their last uses, and the digests of retired tokens."""
        if not os.path.lexists(self.file.path):
            return [], {}, set()
        with self.file.reading() as database:
            devices = list(database.query("SELECT * FROM devices ORDER BY rowid"))
            uses = dict(database.execute("SELECT digest, time FROM uses"))
            retired = {digest for (digest,) in database.execute("SELECT digest FROM retired_tokens")}
            return msgspec.convert(devices, list[Device]), msgspec.convert(uses, dict[str, int]), retired

    @staticmethod
    def _refuse_when_full(devices: list[Device]) -> None:
        if len(devices) >= MOST_DEVICES:
            raise BanwuError(Message("too_many_devices", most=f"{MOST_DEVICES:,}"))


def _new_id() -> str:
    return secrets.token_hex(4)


def _new_secret() -> str:
    return PREFIX + secrets.token_urlsafe(SECRET_BYTES)


def _derived_secret(parent_secret: str, id: str) -> str:
    return PREFIX + hmac.digest(parent_secret.encode(), id.encode(), "sha256")[:SECRET_BYTES].hex()


def _insert(database: Database, device: Device) -> None:
    row = msgspec.structs.asdict(device)
    del row["last_used"]
    database.table("devices").insert(row)


def _delete(database: Database, digest: str) -> None:
    """The row goes, rather than being marked, so that no flipped bit can let the device in again."""
    for dependant in list(database.table("devices").rows_where("parent = ?", [digest])):
        _delete(database, dependant["digest"])
    database.table("devices").delete_where("digest = ?", [digest])
    database.table("uses").delete_where("digest = ?", [digest])
