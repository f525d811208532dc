"""The rooms that wait at a hub. Any host on the network can ask, so their number and their rate have limits."""

import secrets
from dataclasses import dataclass, field
from typing import Literal

from banwu.box.hub.admission.messages import LONGEST_PAUSE, NONCE_BYTES
from banwu.box.rate_limit import RateLimit

# A returning room has shown that it belonged to this hub. A lost one belongs to a hub with another identity.
Kind = Literal["new", "returning", "revoked", "lost"]

MOST_OF_A_KIND: dict[Kind, int] = {"new": 100, "returning": 1000, "revoked": 100, "lost": 500}
MOST_AT_AN_ADDRESS = 8  # rooms that have proved nothing
NEW_RATE, NEW_BURST = 5, 100  # new rooms a second, and at once; each is one guess at another room's short code
FORGET_AFTER = 3 * LONGEST_PAUSE  # seconds for which a room has not asked
ASKS_A_SECOND = 20  # by all waiting rooms together, which their pause is chosen for


@dataclass
class Applicant:
    digest: str  # of its credential
    kind: Kind
    name: str
    address: str
    commitment: bytes
    recovery_proof: bytes = field(repr=False)
    hubs_nonce: bytes = field(default_factory=lambda: secrets.token_bytes(NONCE_BYTES))
    code: str = ""  # empty until the room has revealed its nonce
    asked_at: float = 0.0  # on the steady clock


class WaitingList:
    """It is for one thread at a time, and is kept only in memory."""

    def __init__(self) -> None:
        self._applicants: dict[str, Applicant] = {}
        self._newcomers = RateLimit(NEW_RATE, NEW_BURST)

    def all(self, now: float) -> list[Applicant]:
        present = [each for each in self._applicants.values() if now - each.asked_at < FORGET_AFTER]
        self._applicants = {each.digest: each for each in present}
        return present

    def enter(self, applicant: Applicant, now: float) -> Applicant | None:
        """The entry that stands for it, which is the earlier one if it asks as before. None if there is no place."""
        entry = self._applicants.get(applicant.digest)
        if not entry or _terms(entry) != _terms(applicant):
            self.remove(applicant.digest)
            if not self._has_place_for(applicant, now):
                return None
            entry = self._applicants[applicant.digest] = applicant
        entry.asked_at = now
        return entry

    def give_code(self, entry: Applicant, code: str) -> None:
        """Rooms are admitted by their codes, so one whose code is taken must begin again."""
        if entry.code != code and any(each.code == code for each in self._applicants.values()):
            self.remove(entry.digest)
        else:
            entry.code = code

    def remove(self, digest: str) -> None:
        self._applicants.pop(digest, None)

    def pause(self) -> float:
        """Seconds that a room should let pass before it asks again."""
        return min(len(self._applicants) / ASKS_A_SECOND, LONGEST_PAUSE)

    def _has_place_for(self, applicant: Applicant, now: float) -> bool:
        alike = [each for each in self.all(now) if each.kind == applicant.kind]
        if len(alike) >= MOST_OF_A_KIND[applicant.kind]:
            return False
        if applicant.kind == "returning":
            return True
        if sum(each.address == applicant.address for each in alike) >= MOST_AT_AN_ADDRESS:
            return False
        return applicant.kind == "lost" or self._newcomers.allows("", now)


def _terms(applicant: Applicant) -> tuple[object, ...]:
    """If any of these changes, so does the code. So an operator admits just what the console has shown."""
    return applicant.kind, applicant.name, applicant.address, applicant.commitment, applicant.recovery_proof
