"""The party that has the room: its code, its choices, and its end."""

import hmac
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from banwu.box.guests.choices import Choices
from banwu.box.rate_limit import RateLimit
from banwu.box.songs.titles import Song
from banwu.box.state.config import Settings
from banwu.box.workers.requests import DanceRequest
from banwu.errors import BanwuError

QUIET_SECONDS = 30 * 60  # with no tap, after which the guests are taken to have left
CODE_BYTES = 12  # far beyond guessing, and few enough for a coarse QR code that scans from a sofa
# A few changes in a row reach the show at once. After those, it takes up only the latest choice this often.
CHANGES_AT_ONCE, SECONDS_A_CHANGE = 3, 4.0


class PartyOver(BanwuError):
    """The code is not the present party's."""

    def __init__(self) -> None:
        super().__init__("this party is over: scan the code on the television")


@dataclass(frozen=True)
class Party:
    last_tap: float  # on the steady clock; before any, when the code was made or first opened
    code: str = field(default_factory=lambda: secrets.token_hex(CODE_BYTES))
    has_begun: bool = False  # whether a phone has opened it
    wanted: Choices = field(default_factory=Choices)  # as the phones show it
    in_force: Choices = field(default_factory=Choices)  # as far as the show has taken it up


class Parties:
    """Any thread may call it. The lock is held only while one value is swapped for another."""

    def __init__(self, venue: Callable[[], Settings], clock: Callable[[], float] = time.monotonic) -> None:
        self.venue, self._clock = venue, clock
        self._lock = threading.RLock()
        self._party, self._venue_seen = Party(clock()), venue()
        self._changes = RateLimit(1 / SECONDS_A_CHANGE, CHANGES_AT_ONCE)

    def current(self) -> Party:
        with self._lock:
            if self._clock() - self._party.last_tap >= QUIET_SECONDS:
                self.end()
            venue, before, party = self.venue(), self._venue_seen, self._party
            if venue is not before:
                wanted, in_force = (choices.yielding_to(venue, before) for choices in (party.wanted, party.in_force))
                self._party, self._venue_seen = replace(party, wanted=wanted, in_force=in_force), venue
            return self._party

    def settings(self) -> Settings:
        """The venue's, with the party's choices over them."""
        return self.current().in_force.settings(self.venue())

    def live_settings(self) -> Settings:
        """The same, for music that is danced live."""
        return self.current().in_force.live_settings(self.venue())

    def request_for(self, venues_request: Callable[[Song], DanceRequest], song: Song) -> DanceRequest:
        request = venues_request(song)
        return self.current().in_force.request(request)

    def seconds_left(self) -> float:
        return self.current().last_tap + QUIET_SECONDS - self._clock()

    def end(self) -> None:
        with self._lock:
            self._party = Party(self._clock())

    def admit(self, code: str) -> Party:
        """Raises `PartyOver`. Only the first look starts the clock anew, so a phone left open keeps no party going."""
        with self._lock:
            party = self.current()
            if not hmac.compare_digest(code.encode(errors="replace"), party.code.encode()):
                raise PartyOver
            if not party.has_begun:
                self._party = replace(party, has_begun=True, last_tap=self._clock())
            return self._party

    def tap(self, code: str, choose: Callable[[Choices], Choices]) -> None:
        with self._lock:
            party = self.admit(code)
            self._party = replace(party, wanted=choose(party.wanted), last_tap=self._clock())

    def amend(self, change: Callable[[Choices], Choices]) -> None:
        """A change that no guest has made, such as for an avatar that has been removed."""
        with self._lock:
            party = self.current()
            self._party = replace(party, wanted=change(party.wanted), in_force=change(party.in_force))

    def take_up_choices(self, may_replan: bool) -> Choices:
        """Put in force as much of what is wanted as the show can take now. Returns all that is in force."""
        with self._lock:
            party, now = self.current(), self._clock()
            wanted, in_force = party.wanted, party.in_force
            if wanted.dancing != in_force.dancing and self._changes.allows("dancing", now):
                in_force = replace(in_force, dancing=wanted.dancing)
            if wanted.avatar != in_force.avatar and self._changes.allows("avatar", now):
                in_force = replace(in_force, avatar=wanted.avatar)
            replanned = replace(in_force, dancers=wanted.dancers, styles=wanted.styles, takes=wanted.takes)
            if replanned != in_force and may_replan and self._changes.allows("dance", now):
                in_force = replanned
            self._party = replace(party, in_force=in_force)
            return in_force
