"""What a room and a hub say about admission. Neither trusts the other yet, so every field has a limit."""

from typing import Annotated

from msgspec import Meta, Struct

from banwu.box.state.devices import LONGEST_NAME

ROUTE = "/api/hub/admission"
LARGEST_MESSAGE = 4096  # bytes
NONCE_BYTES = 16
LONGEST_PAUSE = 20.0  # seconds
ADMITTED, WAITING, REVOKED, BUSY = "admitted", "waiting", "revoked", "busy"

Token = Annotated[bytes, Meta(max_length=64)]
Word = Annotated[str, Meta(max_length=32)]


class Application(Struct, frozen=True, kw_only=True):
    """It comes with the credential that the room has made for this very hub, which is of no use at any other."""

    name: Annotated[str, Meta(max_length=LONGEST_NAME)] = ""  # empty towards a hub that the room does not trust
    commitment: Token = b""
    nonce: Token = b""  # empty until the room has seen the hub's
    voucher: Token = b""  # from an earlier admission
    recovery_proof: Token = b""


class Verdict(Struct, frozen=True, kw_only=True):
    state: Word = WAITING
    pause: Annotated[float, Meta(ge=0, le=LONGEST_PAUSE)] = 0.0  # seconds before the room should ask again
    nonce: Token = b""
    recovery_proof: Token = b""
    voucher: Token = b""  # for an admitted room: by it, a hub that keeps only its identity knows the room again
    recovery_code: Word = ""  # for an admitted room
