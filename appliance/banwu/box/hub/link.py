"""How a room reaches its hub."""

import ssl
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from typing import Any

import httpx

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
}


@dataclass(frozen=True)
class HubLink:
    """It can be handed to a worker."""

    url: str
    token: str = field(repr=False)
    certificate: bytes = field(default=b"", repr=False)  # in DER; where there is one, no other is accepted

    def client(self) -> httpx.Client:
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        verify = _trusting_only(self.certificate) if self.certificate else True
        timeout = httpx.Timeout(TIMEOUT, connect=CONNECT_TIMEOUT)
        return httpx.Client(base_url=self.url, headers=headers, verify=verify, timeout=timeout, trust_env=False)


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
        raise BanwuError(Message("no_answer_thus", recognised(str(error) or type(error).__name__))) from error
    if not response.is_success:
        status = response.status_code
        if status == HTTPStatus.UNPROCESSABLE_ENTITY and '"explanation"' not in response.text:
            raise BanwuError(Message("hub_other_release"))  # release 0.1 refuses a route that it lacks in this way
        raise BanwuError(REFUSALS.get(status, Message("hub_status", status=status, text=response.text[:300])))
    return decode(response.content, kind)
