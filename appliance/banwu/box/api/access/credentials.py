"""The running box's view of its devices: whose credential a caller has, and when each was last used."""

import asyncio
import hmac
import logging
import math
import time
from contextlib import suppress

from msgspec.structs import replace

from banwu.box.state.device_file import DevicesUnreadable
from banwu.box.state.devices import Device, Devices, digest_of
from banwu.errors import FileError

LONGEST_TRUST = 1.0  # seconds for which a reading of the file stands: two quick writes may leave the same stamp
USE_PRECISION = 300  # seconds by which a stored last use may lag, which spares the disk
AFTER_FAILED_WRITE = 60  # seconds before last uses are offered to the disk again

log = logging.getLogger(__name__)


def ticket_of(device: Device) -> str:
    """Stands for the credential in the address of a song's sound or of the stream, whose players send no header."""
    return f"{device.id}.{hmac.new(device.digest.encode(), b'audio', 'sha256').hexdigest()}"


class Access:
    """Used from the server's event loop. Other processes change the file, so each question looks at its stamp."""

    def __init__(self, devices: Devices) -> None:
        devices.ensure_token()
        self.devices = devices
        self._holding: dict[str, Device] = {}  # by digest
        self._trouble = ""  # why the file could not be read
        self._stamp: object = None
        self._read_at = -math.inf
        self._reading: asyncio.Future[None] | None = None
        self._used: dict[str, int] = {}  # by digest
        self._writing: asyncio.Future[None] | None = None
        self._write_after = -math.inf

    async def holding(self) -> dict[str, Device]:
        """The devices whose credentials hold at this moment, by digest."""
        # All who wait for a reading go on together. A lock would let one go in each turn of the event loop, and
        # rooms that all call at once would queue up faster than that.
        if self._reading and not self._reading.done():  # it may have begun before a change that this caller must see
            await asyncio.shield(self._reading)
        if self._is_outdated():
            if not self._reading or self._reading.done():
                self._reading = asyncio.ensure_future(self._read())
            await asyncio.shield(self._reading)
        if self._trouble:
            raise DevicesUnreadable(self.devices.file.path, self._trouble)
        return self._holding

    async def by_secret(self, secret: str) -> Device | None:
        return (await self.holding()).get(digest_of(secret))

    async def by_ticket(self, ticket: str) -> Device | None:
        id = ticket.partition(".")[0]
        for device in (await self.holding()).values():
            if device.id == id and hmac.compare_digest(ticket_of(device).encode(), ticket.encode(errors="replace")):
                return device
        return None

    async def still_holds(self, device: Device) -> bool:
        """An open WebSocket or stream counts as use."""
        try:
            current = (await self.holding()).get(device.digest)
        except DevicesUnreadable:
            return False
        if current:
            self.note_use(current)
        return current is not None

    async def all(self) -> list[Device]:
        """With last uses that have not reached the disk yet."""
        devices = (await self.holding()).values()
        return [replace(device, last_used=self._used.get(device.digest, device.last_used)) for device in devices]

    def note_use(self, device: Device) -> None:
        """It never waits for the disk, and never fails."""
        now = self._used[device.digest] = int(time.time())
        stored_is_recent = device.last_used is not None and abs(now - device.last_used) < USE_PRECISION
        busy = self._writing is not None and not self._writing.done()
        if stored_is_recent or busy or time.monotonic() < self._write_after:
            return
        self._used = {digest: when for digest, when in self._used.items() if digest in self._holding}
        self._writing = asyncio.get_running_loop().run_in_executor(None, self._write_uses, dict(self._used))

    def _write_uses(self, times: dict[str, int]) -> None:
        self._write_after = time.monotonic() + AFTER_FAILED_WRITE
        with suppress(FileError):
            self.devices.note_uses(times)
            self._write_after = -math.inf

    def _is_outdated(self) -> bool:
        return self.devices.stamp() != self._stamp or time.monotonic() > self._read_at + LONGEST_TRUST

    async def _read(self) -> None:
        stamp = self.devices.stamp()
        try:
            self._holding = {device.digest: device for device in await asyncio.to_thread(self.devices.all)}
            self._trouble = ""
        except DevicesUnreadable as error:
            if error.cause != self._trouble:
                log.warning("%s; no other host is let in until that is put right", error)
            self._holding, self._trouble = {}, error.cause
        self._stamp, self._read_at = stamp, time.monotonic()
