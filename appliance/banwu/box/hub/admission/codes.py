"""The codes that people compare or type, and the proofs that boxes exchange. All are SHA-256 or its HMAC."""

import base64
import hashlib
import hmac
from typing import Literal

import msgspec

CODE_BYTES = 10  # of a hub's id and of a recovery code: 80 bits, which nobody can search through
GROUP = 4  # characters between hyphens
LOOK_ALIKES = str.maketrans("018", "OIB")  # base 32 has none of these digits, so the letter was meant
SHORT_CODE_DIGITS = 6


def keyed(key: bytes, purpose: str, *parts: object) -> bytes:
    """No value that is made for one purpose serves another."""
    return hmac.digest(key, msgspec.msgpack.encode([purpose, *parts]), "sha256")


def as_code(digest: bytes) -> str:
    return tidy_code(base64.b32encode(digest[:CODE_BYTES]).decode())


def tidy_code(typed: str) -> str:
    """Such as "K7QM-2XWD-RA4F-TZ6B", whatever case, spaces and hyphens it was typed with."""
    signs = "".join(sign for sign in typed.upper() if sign.isalnum()).translate(LOOK_ALIKES)
    return "-".join(signs[start : start + GROUP] for start in range(0, len(signs), GROUP))


def hub_id(certificate: bytes) -> str:
    """It is no secret."""
    return as_code(hashlib.sha256(certificate).digest())


def commitment_to(nonce: bytes) -> bytes:
    return hashlib.sha256(nonce).digest()


def short_code(certificate: bytes, digest: str, rooms_nonce: bytes, hubs_nonce: bytes) -> str:
    """What the room's television and the hub's console both show. `digest` is that of the room's credential.

    The room commits to its nonce before it sees the hub's, and reveals it afterwards. So a host that stands between the
    two cannot make their codes agree, except by a chance of one in a million.
    """
    number = int.from_bytes(keyed(certificate, "short code", digest, rooms_nonce, hubs_nonce))
    return f"{number % 10**SHORT_CODE_DIGITS:0{SHORT_CODE_DIGITS}}"


def recovery_proof(recovery_code: str, by: Literal["room", "hub"], certificate: bytes, digest: str) -> bytes:
    """Shows that one side knows the code. It holds only between the hub of that certificate and that one room."""
    return keyed(recovery_code.encode(), "recovery", by, certificate, digest)
