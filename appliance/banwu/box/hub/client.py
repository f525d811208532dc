"""A room's calls on its hub. They run in a worker."""

import msgspec

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.exchange import Answer, exchange
from banwu.box.decisions.store import Store
from banwu.box.hub.link import HubLink, call
from banwu.box.hub.messages import CatalogueIdentity, Page
from banwu.box.state.disk import RESERVE, free_space


def exchange_records(hub: HubLink, store: Store) -> None:
    """Merge what people have decided, both ways."""
    with hub.client() as client:
        exchange(store, lambda offer: call(client, "POST", "records", Answer, content=msgspec.msgpack.encode(offer)))


def hubs_catalogue(hub: HubLink) -> CatalogueIdentity:
    with hub.client() as client:
        return call(client, "GET", "source", CatalogueIdentity)


def fetch_pages(hub: HubLink, kind: str, catalogue: Catalogue, birth: str, version: str) -> None:
    """Carry on from the last page that this catalogue took from that one."""
    note = f"{kind} {birth} {version}"
    after = int(catalogue.note(note) or 0)
    with hub.client() as client:
        while free_space(catalogue.file.path) >= RESERVE:
            page = call(client, "GET", kind, Page, params={"after": after})
            if page.last <= after:
                return
            catalogue.keep_page(page.hearings, page.sightings, version)
            after = page.last
            catalogue.keep_note(note, str(after))
