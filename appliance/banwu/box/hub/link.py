"""How a room reaches its hub."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from banwu.box.hub.messages import decode
from banwu.box.state.config import HubConfig
from banwu.errors import BanwuError
from banwu.messages import Message, recognised

TIMEOUT = 60  # seconds of silence; forty rooms may be waiting their turn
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
    token: str

    def client(self) -> httpx.Client:
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=TIMEOUT, trust_env=False)


def current_link(state: Path, hub: HubConfig) -> HubLink:
    """Ask for it anew before each round of calls."""
    return HubLink(hub.url, hub.token.strip())


def call(client: httpx.Client, method: str, route: str, kind: type[Any], **request: Any) -> Any:
    try:
        response = client.request(method, f"/api/hub/{route}", **request)
    except httpx.HTTPError as error:
        raise BanwuError(Message("no_answer_thus", recognised(str(error) or type(error).__name__))) from error
    if not response.is_success:
        status = response.status_code
        raise BanwuError(REFUSALS.get(status, Message("hub_status", status=status, text=response.text[:300])))
    return decode(response.content, kind)
