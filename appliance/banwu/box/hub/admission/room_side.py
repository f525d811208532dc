"""A room's side of admission: it finds its hub, asks to be admitted, and finds the hub again when that has moved.

Only an admission is stored, and `current_link` gives the rest of the box no other hub than the stored one.
"""

import hmac
import math
import secrets
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from banwu.box.hub.admission.asking import Candidate, Nonces, ask, candidate_at
from banwu.box.hub.admission.codes import hub_id, recovery_proof, short_code, tidy_code
from banwu.box.hub.admission.membership import Membership, membership_file, read_membership
from banwu.box.hub.admission.messages import ADMITTED, REVOKED, Application, Verdict
from banwu.box.problems import Monitor, Problem, problem_of
from banwu.box.state.config import HubConfig
from banwu.box.state.devices import digest_of, fitted_name
from banwu.box.system.ports import is_loopback
from banwu.box.upkeep.chores import Chore
from banwu.box.venue.check_in import CheckIn
from banwu.errors import BanwuError
from banwu.messages import Message, recognised
from banwu.stage.wire import Notice

if TYPE_CHECKING:
    from banwu.box.hub.admission.discovery import Announcement

SEED_BYTES = 32
ASK_SECONDS = 2.0  # between questions, while the room is out of touch with its hub
SEARCH_SECONDS = 10.0  # between searches of the network
NOTICE_SECONDS = 10.0  # for which the television shows the code beyond the hub's pause


class RoomSide:
    def __init__(self, state: Path, hub: HubConfig, name: str, give_notice: Callable[[Notice, float], None]) -> None:
        self.problem: Problem | None = None  # why the room has no hub at present
        self.sees_replacement = False  # whether its own hub is gone, and another answers
        self._state, self._hub = state, hub
        self._name = fitted_name(name) or fitted_name(socket.gethostname()) or "banwu"
        self._give_notice = give_notice
        self._nonces = Nonces(b"")
        self._announcements: list[Announcement] = []
        self._searched_at = self._asked_at = -math.inf  # on the steady clock
        self._pause = 0.0  # seconds, as the hub has asked

    def chore(self, check_in: CheckIn) -> Chore:
        """While the check-in gets its answers, the room asks only now and then, for the recovery code."""

        def join_if_due() -> None:
            all_is_well = check_in.news is not None and not self.problem
            if time.monotonic() >= self._asked_at + (self._hub.poll_seconds if all_is_well else self._pause):
                self.join()

        return Chore("admission", join_if_due, Monitor("admission_failing"), min(ASK_SECONDS, self._hub.poll_seconds))

    def among(self, others: Callable[[], Iterable[Problem]]) -> list[Problem]:
        """All the room's problems. With no hub, each call on it fails, and only the reason is worth showing."""
        reason = self.problem
        if not reason:
            return list(others())
        return [reason, *(problem for problem in others() if problem.code != "hub")]

    def join(self) -> None:
        """Ask once, wherever the hub may be."""
        membership = read_membership(self._state, self._hub)
        if not membership.seed:
            membership = Membership(seed=secrets.token_bytes(SEED_BYTES))
            membership_file(self._state).save(membership)
        self._pause = 0.0
        problem = self._rejoin(membership) if membership.certificate else self._join_first(membership)
        explanation = problem and problem.explanation
        self.problem, self.sees_replacement = problem, bool(explanation and explanation.code == "hub_identity_changed")
        self._asked_at = time.monotonic()

    def _join_first(self, membership: Membership) -> Problem | None:
        """With no `hub.id`, this is the one moment of trust. So a room that has a choice of hubs asks none."""
        wanted, given = tidy_code(self._hub.id), self._hub.address()
        if given:
            addresses = [given]
        else:
            hubs = self._search(wanted)
            if len(hubs) > 1 and not wanted:
                return problem_of("hubs_several", count=len(hubs))
            addresses = [address for hub in hubs for address in hub.addresses]
        problem = problem_of("hub_not_found")
        for hub in filter(None, map(candidate_at, addresses)):
            if wanted in ("", hub_id(hub.certificate)):
                return self._apply(membership, hub)
            problem = problem_of("hub_has_other_id", found=hub_id(hub.certificate), wanted=wanted)
        return problem

    def _rejoin(self, membership: Membership) -> Problem | None:
        not_found = problem_of("hub_not_found")
        problem = self._apply(membership, Candidate(membership.address, membership.certificate))
        if problem != not_found:
            return problem
        others: dict[bytes, Candidate] = {}
        for hub in self._candidates(membership):
            if hub.certificate == membership.certificate:
                return self._apply(membership, hub)
            others[hub.certificate] = hub
        for hub in others.values():
            if self._knows_recovery_code(membership, hub):
                return self._apply(membership, hub)
        if others:
            return problem_of("hub_identity_changed", id=hub_id(membership.certificate))
        return not_found

    def _candidates(self, membership: Membership) -> Iterator[Candidate]:
        """A hub that was given as a loopback address is on this machine, and the network is left alone."""
        given = self._hub.address()
        if given:
            yield from filter(None, [candidate_at(given)])
        if not (given and is_loopback(given[0])):
            for hub in self._search(hub_id(membership.certificate)):
                yield from filter(None, map(candidate_at, hub.addresses))

    def _search(self, wanted_id: str) -> "list[Announcement]":
        from banwu.box.hub.admission.discovery import find_hubs  # only a room that searches pays for its library

        if time.monotonic() > self._searched_at + SEARCH_SECONDS:
            try:
                self._announcements = find_hubs(wanted_id)
            except OSError as error:
                raise BanwuError(recognised(error.strerror or str(error))) from error
            self._searched_at = time.monotonic()
        return self._announcements

    def _knows_recovery_code(self, membership: Membership, hub: Candidate) -> bool:
        """Until a hub has proved that, it is not even told the room's name."""
        if not membership.recovery_code:
            return False
        credential = membership.credential_for(hub.certificate)
        verdict = ask(hub, credential, Application(recovery_proof=_own_proof(membership, hub)))
        if not verdict:
            return False
        self._pause = verdict.pause
        expected = recovery_proof(membership.recovery_code, "hub", hub.certificate, digest_of(credential))
        return hmac.compare_digest(verdict.recovery_proof, expected)

    def _apply(self, membership: Membership, hub: Candidate) -> Problem | None:
        """Ask a hub that the room trusts."""
        verdict, nonces = self._exchange_nonces(membership, hub), self._nonces
        if not verdict:
            return problem_of("hub_not_found")
        self._pause = verdict.pause
        if verdict.state == ADMITTED:
            self._keep(membership, hub, verdict)
            return None
        if not verdict.nonce or verdict.nonce != nonces.hubs:
            return problem_of("hub_busy")
        digest = digest_of(membership.credential_for(hub.certificate))
        code = short_code(hub.certificate, digest, nonces.rooms, nonces.hubs)
        if not membership.certificate:  # a room that has been admitted before may have guests
            self._show_code(code)
        if verdict.state == REVOKED:
            return problem_of("room_revoked", code=code)
        return problem_of("room_waiting", code=code, id=hub_id(hub.certificate))

    def _exchange_nonces(self, membership: Membership, hub: Candidate) -> Verdict | None:
        """The room's nonce counts only with the one that the hub had chosen before it saw the room's."""
        if self._nonces.certificate != hub.certificate:
            self._nonces = Nonces(hub.certificate)
        verdict = self._ask(membership, hub)
        if verdict and verdict.nonce and self._nonces.hubs not in (b"", verdict.nonce):  # as after the hub's restart
            self._nonces = Nonces(hub.certificate)
            verdict = self._ask(membership, hub)
        if verdict and verdict.nonce and not self._nonces.hubs:
            self._nonces.hubs = verdict.nonce
            verdict = self._ask(membership, hub)
        return verdict

    def _ask(self, membership: Membership, hub: Candidate) -> Verdict | None:
        application = Application(
            name=self._name,
            commitment=self._nonces.commitment,
            nonce=self._nonces.rooms if self._nonces.hubs else b"",
            voucher=membership.voucher if hub.certificate == membership.certificate else b"",
            recovery_proof=_own_proof(membership, hub),
        )
        return ask(hub, membership.credential_for(hub.certificate), application)

    def _keep(self, membership: Membership, hub: Candidate, verdict: Verdict) -> None:
        self._nonces = Nonces(b"")
        admitted = replace(
            membership,
            certificate=hub.certificate,
            address=hub.address,
            voucher=verdict.voucher,
            recovery_code=tidy_code(verdict.recovery_code),
            configured_id=tidy_code(self._hub.id),
        )
        if admitted != membership:
            membership_file(self._state).save(admitted)
        if not membership.certificate:
            words = Message("notice_admitted", id=hub_id(hub.certificate))
            self._give_notice(Notice(words.what("zh"), words.what("en"), "done"), NOTICE_SECONDS)

    def _show_code(self, code: str) -> None:
        words = Message("notice_waiting", name=self._name, code=code)
        self._give_notice(Notice(words.what("zh"), words.what("en"), "working"), self._pause + NOTICE_SECONDS)


def _own_proof(membership: Membership, hub: Candidate) -> bytes:
    if not membership.recovery_code:
        return b""
    digest = digest_of(membership.credential_for(hub.certificate))
    return recovery_proof(membership.recovery_code, "room", hub.certificate, digest)
