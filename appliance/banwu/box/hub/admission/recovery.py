"""The recovery code, by which rooms know a hub that has replaced theirs and has no backup of its identity.

Each admitted room holds its hub's code. An operator reads it in one room and types it into the new hub. Then that hub
and each room prove to each other that they know it, and neither says it. A room that has been shut out knows it too, so
each such change brings another code.
"""

import hmac
import secrets
from collections.abc import Set
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from banwu.box.hub.admission.codes import as_code, keyed, recovery_proof
from banwu.box.hub.admission.identity import Identity
from banwu.box.state.json_file import JsonFile

FILE_NAME = "hub-recovery.json"
SALT_BYTES = 16
MOST_TYPED = 8  # codes; a room that was switched off may hold an older one than the rest


class _Stored(Struct, frozen=True):
    salt: bytes = b""  # it is in no backup, so a restored hub returns to no code that a shut-out room knows
    typed: list[str] = []  # the codes of earlier hubs, kept for rooms that are switched on later
    revoked_then: list[str] = []  # the digests that had been shut out when those were typed


class RecoveryCodes:
    """`revoked` is always the digests of the credentials that have been shut out."""

    def __init__(self, state: Path, identity: Identity) -> None:
        self._file, self._identity = JsonFile(state / FILE_NAME, _Stored, private=True), identity
        self._stored = self._file.load()
        if not self._stored.salt:
            self._save(_Stored(salt=secrets.token_bytes(SALT_BYTES)))

    def own(self, revoked: Set[str]) -> str:
        return as_code(keyed(self._identity.key, "recovery code", self._stored.salt, sorted(revoked)))

    def keep_typed(self, code: str, revoked: Set[str]) -> None:
        typed = [code, *(each for each in self._typed(revoked) if each != code)]
        self._save(replace(self._stored, typed=typed[:MOST_TYPED], revoked_then=sorted(revoked)))

    def is_proof_of(self, code: str, proof: bytes, digest: str) -> bool:
        return hmac.compare_digest(proof, recovery_proof(code, "room", self._identity.certificate, digest))

    def answer(self, proof: bytes, digest: str, revoked: Set[str]) -> bytes:
        """The hub's own proof, for a room that knows a code that was typed. It is empty for any other."""
        for code in self._typed(revoked):
            if self.is_proof_of(code, proof, digest):
                return recovery_proof(code, "hub", self._identity.certificate, digest)
        return b""

    def _typed(self, revoked: Set[str]) -> list[str]:
        return self._stored.typed if revoked <= set(self._stored.revoked_then) else []

    def _save(self, stored: _Stored) -> None:
        self._file.save(stored)
        self._stored = stored
