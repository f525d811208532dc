"""A room's calls on its hub. They run in a worker."""

from typing import Any

import httpx

from banwu.box.catalogue import Catalogue
from banwu.box.config import Hub
from banwu.box.disk import RESERVE, free_space
from banwu.box.sharing import House, Page, decode, keep_page
from banwu.errors import BanwuError

TIMEOUT = 15  # seconds of silence


def fetch_house(hub: Hub) -> House:
    with _client(hub) as client:
        return _get(client, "house", House)


def fetch_pages(hub: Hub, kind: str, catalogue: Catalogue, birth: str, version: str) -> None:
    """Carry on from the last page that this catalogue took from that one."""
    note = f"{kind} {birth} {version}"
    after = int(catalogue.note(note) or 0)
    with _client(hub) as client:
        while (
            free_space(catalogue.file.path) >= RESERVE and (page := _get(client, kind, Page, after=after)).last > after
        ):
            keep_page(catalogue, page, version)
            catalogue.keep_note(note, str(after := page.last))


def _client(hub: Hub) -> httpx.Client:
    headers = {"Authorization": f"Bearer {token}"} if (token := hub.token.strip()) else {}
    return httpx.Client(base_url=hub.url, headers=headers, timeout=TIMEOUT, trust_env=False)


def _get(client: httpx.Client, route: str, kind: type[Any], **query: int) -> Any:
    try:
        response = client.get(f"/api/hub/{route}", params=query)
    except httpx.HTTPError as error:
        raise BanwuError(f"does not answer: {error or type(error).__name__}") from error
    if not response.is_success:
        refusal = "refuses the token" if response.status_code == 401 else f"replies with status {response.status_code}"
        raise BanwuError(refusal)
    return decode(response.content, kind)
