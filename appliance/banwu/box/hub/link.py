"""How a room reaches its hub."""

import errno
import os
import socket
import ssl
import sys
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from typing import Any

import httpx
import msgspec

from banwu.box.hub.admission.membership import Address, read_membership
from banwu.box.hub.messages import decode
from banwu.box.state.config import HubConfig
from banwu.errors import BanwuError
from banwu.messages import Message, recognised

TIMEOUT = 60  # seconds of silence; forty rooms may be waiting their turn
CONNECT_TIMEOUT = 10  # seconds; a hub that has moved is looked for only after a call has failed
REFUSALS = {
    401: Message("hub_refuses_token"),
    403: Message("hub_refuses_role"),
    404: Message("hub_other_release"),
    405: Message("hub_other_release"),
    507: Message("hub_cannot_store"),
}
LONGEST_REFUSAL = 300  # characters of the hub's own words that a room repeats

if sys.platform == "darwin":
    _PROBE_AFTER = socket.TCP_KEEPALIVE
else:
    _PROBE_AFTER = socket.TCP_KEEPIDLE

# A hub that has moved or lost its power closes no connection. The system asks a quiet one whether it is still there,
# and so a room that waits for news notices within 11 seconds. The system of a hub that is only slow still answers.
KEEP_ALIVE = [
    (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
    (socket.IPPROTO_TCP, _PROBE_AFTER, 5),  # seconds
    (socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 2),  # seconds between probes
    (socket.IPPROTO_TCP, socket.TCP_KEEPCNT, 3),  # probes that go unanswered
]


class _Refusal(msgspec.Struct):
    error: str = ""
    explanation: dict[str, Any] | None = None


@dataclass(frozen=True)
class HubLink:
    """It can be handed to a worker."""

    url: str
    token: str = field(repr=False)
    certificate: bytes = field(default=b"", repr=False)  # in DER; where there is one, no other is accepted

    def client(self, own_address: str | None = None) -> httpx.Client:
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        verify = _trusting_only(self.certificate) if self.certificate else True
        timeout = httpx.Timeout(TIMEOUT, connect=CONNECT_TIMEOUT)
        transport = httpx.HTTPTransport(verify, trust_env=False, local_address=own_address, socket_options=KEEP_ALIVE)
        return httpx.Client(base_url=self.url, headers=headers, transport=transport, timeout=timeout, trust_env=False)


def pinned_link(address: Address, certificate: bytes, credential: str) -> HubLink:
    host, port = address
    return HubLink(f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}", credential, certificate)


def current_link(state: Path, hub: HubConfig) -> HubLink:
    """Ask for it anew before each round of calls."""
    if not hub.needs_admission:
        return HubLink(hub.url, hub.token.strip())
    membership = read_membership(state, hub)
    if not membership.certificate:
        raise BanwuError(Message("hub_has_not_admitted"))
    return pinned_link(membership.address, membership.certificate, membership.credential_for(membership.certificate))


def _trusting_only(certificate: bytes) -> ssl.SSLContext:
    """The handshake fails with any other host, and so nothing is sent to it."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname = False  # the hub is known by its key, at whatever address
    context.load_verify_locations(cadata=certificate)
    return context


def call(client: httpx.Client, method: str, route: str, kind: type[Any], **request: Any) -> Any:
    try:
        response = client.request(method, f"/api/hub/{route}", **request)
    except httpx.HTTPError as error:
        raise BanwuError(_why_unanswered(error)) from error
    if not response.is_success:
        raise BanwuError(_why_refused(response))
    return decode(response.content, kind)


def _why_unanswered(error: httpx.HTTPError) -> Message:
    """The usual causes are put in an operator's words, and not in the library's."""
    if isinstance(error, httpx.TimeoutException):
        return Message("no_answer_thus", recognised("timed out"))
    if isinstance(error, (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)):
        return Message("hub_hung_up")
    if os.strerror(errno.ECONNREFUSED) in str(error):
        return Message("not_running")
    return Message("no_answer_thus", recognised(str(error) or type(error).__name__))


def _why_refused(response: httpx.Response) -> Message:
    status = response.status_code
    try:
        refusal = msgspec.json.decode(response.content, type=_Refusal)
    except ValueError:  # some other server has answered
        refusal = _Refusal(response.text)
    if status == HTTPStatus.UNPROCESSABLE_ENTITY and refusal.explanation is None:
        return Message("hub_other_release")  # release 0.1 refuses a route that it lacks in this way
    return REFUSALS.get(status, Message("hub_status", status=status, text=refusal.error[:LONGEST_REFUSAL]))
