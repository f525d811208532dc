"""A room's calls on a host that says it is a hub. Nothing in the answer is believed yet, nor shown."""

import secrets
import ssl
import time
from dataclasses import dataclass, field

import httpx
import msgspec

from banwu.box.hub.admission.codes import commitment_to
from banwu.box.hub.admission.membership import Address
from banwu.box.hub.admission.messages import LARGEST_MESSAGE, NONCE_BYTES, ROUTE, Application, Verdict
from banwu.box.hub.link import pinned_link
from banwu.box.hub.messages import decode
from banwu.errors import BanwuError

PATIENCE = 5.0  # seconds for a connection, and for an answer


@dataclass(frozen=True)
class Candidate:
    address: Address
    certificate: bytes  # DER


@dataclass
class Nonces:
    """What the short code is made of, for one wait at one hub."""

    certificate: bytes
    rooms: bytes = field(default_factory=lambda: secrets.token_bytes(NONCE_BYTES))
    hubs: bytes = b""

    @property
    def commitment(self) -> bytes:
        return commitment_to(self.rooms)


def candidate_at(address: Address) -> Candidate | None:
    """It sends nothing but the start of a TLS connection."""
    try:
        return Candidate(address, ssl.PEM_cert_to_DER_cert(ssl.get_server_certificate(address, timeout=PATIENCE)))
    except (OSError, ValueError):
        return None


def ask(hub: Candidate, credential: str, application: Application) -> Verdict | None:
    """None where no hub with that certificate gives a proper answer."""
    content, deadline = b"", time.monotonic() + 2 * PATIENCE
    try:
        with (
            pinned_link(hub.address, hub.certificate, credential).client() as client,
            client.stream("POST", ROUTE, content=msgspec.msgpack.encode(application), timeout=PATIENCE) as response,
        ):
            for chunk in response.raise_for_status().iter_raw():
                content += chunk
                if len(content) > LARGEST_MESSAGE or time.monotonic() > deadline:
                    return None
        return decode(content, Verdict)
    except (httpx.HTTPError, httpx.InvalidURL, ssl.SSLError, BanwuError):
        return None
