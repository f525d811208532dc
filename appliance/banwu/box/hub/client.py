"""A room's calls on its hub. They run in a worker."""

from typing import Any

import httpx
import msgspec

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.exchange import Answer, exchange
from banwu.box.decisions.store import Store
from banwu.box.hub.messages import CatalogueIdentity, Page, decode
from banwu.box.state.config import HubConfig
from banwu.box.state.disk import RESERVE, free_space
from banwu.errors import BanwuError
from banwu.messages import Message, recognised

TIMEOUT = 60  # seconds of silence; forty rooms may be waiting their turn
REFUSALS = {
    401: Message("hub_refuses_token"),
    403: Message("hub_refuses_role"),
    404: Message("hub_other_release"),
    405: Message("hub_other_release"),
}


def exchange_records(hub: HubConfig, store: Store) -> CatalogueIdentity:
    """Merge what people have decided, both ways, and return what the hub says of its catalogue."""
    with _client(hub) as client:
        exchange(store, lambda offer: _call(client, "POST", "records", Answer, content=msgspec.msgpack.encode(offer)))
        return _call(client, "GET", "source", CatalogueIdentity)


def fetch_pages(hub: HubConfig, kind: str, catalogue: Catalogue, birth: str, version: str) -> None:
    """Carry on from the last page that this catalogue took from that one."""
    note = f"{kind} {birth} {version}"
    after = int(catalogue.note(note) or 0)
    with _client(hub) as client:
        while free_space(catalogue.file.path) >= RESERVE:
            page = _call(client, "GET", kind, Page, params={"after": after})
            if page.last <= after:
                return
            catalogue.keep_page(page.hearings, page.sightings, version)
            after = page.last
            catalogue.keep_note(note, str(after))


def _client(hub: HubConfig) -> httpx.Client:
    headers = {"Authorization": f"Bearer {token}"} if (token := hub.token.strip()) else {}
    return httpx.Client(base_url=hub.url, headers=headers, timeout=TIMEOUT, trust_env=False)


def _call(client: httpx.Client, method: str, route: str, kind: type[Any], **request: Any) -> Any:
    try:
        response = client.request(method, f"/api/hub/{route}", **request)
    except httpx.HTTPError as error:
        raise BanwuError(Message("no_answer_thus", recognised(str(error) or type(error).__name__))) from error
    if not response.is_success:
        status = response.status_code
        raise BanwuError(REFUSALS.get(status, Message("hub_status", status=status, text=response.text[:300])))
    return decode(response.content, kind)
