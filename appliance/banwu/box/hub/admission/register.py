"""The hub's side of admission: it answers the rooms that ask, and admits those that an operator names."""

import hmac
import math
import threading
import time
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from banwu.box.hub.admission.codes import commitment_to, keyed, short_code, tidy_code
from banwu.box.hub.admission.identity import Identity
from banwu.box.hub.admission.messages import ADMITTED, BUSY, LONGEST_PAUSE, REVOKED, WAITING, Application, Verdict
from banwu.box.hub.admission.recovery import RecoveryCodes
from banwu.box.hub.admission.waiting import Applicant, Kind, WaitingList
from banwu.box.rate_limit import RateLimit
from banwu.box.state.devices import Devices, checked_name
from banwu.errors import BanwuError, Conflict
from banwu.messages import Message

RATE, BURST = 10, 100  # applications a second from one address, and at once, by rooms that are not admitted
RECOVERY_SECONDS = 3600  # after a recovery code is typed, in which the rooms that know it need no tap


class WaitingRoom(Struct, frozen=True):
    code: str
    name: str
    address: str
    kind: Kind


class Waiting(Struct, frozen=True):
    hub_id: str
    rooms: list[WaitingRoom]
    lost: int  # rooms that cannot find the hub which admitted them


class Register:
    """Any thread may call it, and each call may wait for the disk."""

    def __init__(self, state: Path, identity: Identity) -> None:
        self.identity = identity
        self._devices = Devices(state)
        self._recovery = RecoveryCodes(state, identity)
        self._waiting = WaitingList()
        self._rates = RateLimit(RATE, BURST)
        self._recovering_until = -math.inf  # on the steady clock
        self._revoked_at: tuple[object, frozenset[str]] = None, frozenset()  # with the stamp of the devices
        self._lock = threading.Lock()

    def answer(self, application: Application, digest: str, address: str, is_admitted: bool) -> Verdict:
        """`digest` is that of the credential which came with the application."""
        with self._lock:
            now, revoked = time.monotonic(), self._revoked()
            if not is_admitted and not self._rates.allows(address, now):
                return Verdict(state=BUSY, pause=LONGEST_PAUSE)
            proof = self._recovery.answer(application.recovery_proof, digest, revoked)
            if not application.name:
                if not proof:
                    self._waiting.enter(Applicant(digest, "lost", "", address, b"", application.recovery_proof), now)
                return Verdict(pause=self._waiting.pause(), recovery_proof=proof)
            name, kind = checked_name(application.name), self._kind_of(application, digest, bool(proof))
            is_recovered = bool(proof) and kind == "returning" and now < self._recovering_until
            if is_recovered and not is_admitted:
                self._devices.admit_rooms({digest: name})
            if is_admitted or is_recovered:
                self._waiting.remove(digest)
                return Verdict(state=ADMITTED, voucher=self._voucher(digest), recovery_code=self._recovery.own(revoked))
            applicant = Applicant(digest, kind, name, address, application.commitment, b"")
            return self._let_wait(applicant, application.nonce, now)

    def waiting(self) -> Waiting:
        with self._lock:
            applicants = self._waiting.all(time.monotonic())
            rooms = [WaitingRoom(each.code, each.name, each.address, each.kind) for each in applicants if each.code]
        rooms.sort(key=lambda room: (room.name, room.code))
        return Waiting(self.identity.id, rooms, sum(each.kind == "lost" for each in applicants))

    def admit(self, codes: Collection[str]) -> None:
        """All of those rooms, or none."""
        with self._lock:
            by_code = {each.code: each for each in self._waiting.all(time.monotonic()) if each.code}
            for code in codes:
                if code not in by_code:
                    raise Conflict(Message("room_not_waiting", code=code))
            names = {by_code[code].digest: by_code[code].name for code in codes}
            self._devices.admit_rooms(names)
            for digest in names:
                self._waiting.remove(digest)

    def recover(self, typed: str) -> int:
        """Admit each room that knows this recovery code, as it next asks. Returns how many of them are waiting."""
        with self._lock:
            code, now = tidy_code(typed), time.monotonic()
            lost = [each for each in self._waiting.all(now) if each.kind == "lost"]
            knowing = [each for each in lost if self._recovery.is_proof_of(code, each.recovery_proof, each.digest)]
            if not knowing or len(code) != len(self._recovery.own(self._revoked())):
                raise BanwuError(Message("recovery_code_unknown"))
            self._recovery.keep_typed(code, self._revoked())
            self._recovering_until = now + RECOVERY_SECONDS
            for each in knowing:
                self._waiting.remove(each.digest)
            return len(knowing)

    def _kind_of(self, application: Application, digest: str, knows_recovery_code: bool) -> Kind:
        if digest in self._revoked():
            return "revoked"
        has_voucher = hmac.compare_digest(application.voucher, self._voucher(digest))
        return "returning" if has_voucher or knows_recovery_code else "new"

    def _let_wait(self, applicant: Applicant, rooms_nonce: bytes, now: float) -> Verdict:
        entry = self._waiting.enter(applicant, now)
        if not entry:
            return Verdict(state=BUSY, pause=LONGEST_PAUSE)
        if rooms_nonce and commitment_to(rooms_nonce) == entry.commitment:
            code = short_code(self.identity.certificate, entry.digest, rooms_nonce, entry.hubs_nonce)
            self._waiting.give_code(entry, code)
        state = REVOKED if entry.kind == "revoked" else WAITING
        return Verdict(state=state, pause=self._waiting.pause(), nonce=entry.hubs_nonce)

    def _voucher(self, digest: str) -> bytes:
        return keyed(self.identity.key, "voucher", digest)

    def _revoked(self) -> frozenset[str]:
        stamp = self._devices.stamp()
        if stamp != self._revoked_at[0]:
            self._revoked_at = stamp, self._devices.revoked()
        return self._revoked_at[1]
