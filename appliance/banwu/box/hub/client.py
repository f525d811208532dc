"""A room's calls for its hub's records, lists and hearings. They run in a worker."""

import logging
from collections.abc import Iterator, Sequence
from typing import TypeVar

import msgspec

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.hub_songs import HubLists
from banwu.box.decisions.exchange import Answer, exchange
from banwu.box.decisions.store import Store
from banwu.box.hub.link import HubLink, call
from banwu.box.hub.messages import Page, Paged
from banwu.box.hub.pacing import paced_get
from banwu.box.hub.songs.messages import ChangePage, NumberEntry, SongEntry
from banwu.box.state.disk import RESERVE, free_space
from banwu.errors import BanwuError
from banwu.messages import Message
from banwu.music.prints.songprint import FORMAT as PRINT_FORMAT

T = TypeVar("T")
P = TypeVar("P", bound=Paged)

PAGES_A_COMMIT = 16  # of hearings: 8 MB, which keeps the show from the catalogue for some hundredths of a second

log = logging.getLogger(__name__)


def exchange_records(hub: HubLink, store: Store) -> None:
    """Merge what people have decided, both ways."""
    with hub.client() as client:
        exchange(store, lambda offer: call(client, "POST", "records", Answer, content=msgspec.msgpack.encode(offer)))


def fetch_sightings(hub: HubLink, catalogue: Catalogue, birth: str) -> None:
    for (page,) in _pages(hub, "sightings", Page, catalogue, birth):
        catalogue.files.keep_sightings(page.sightings)


def fetch_hearings(hub: HubLink, catalogue: Catalogue, birth: str, version: str) -> None:
    """A release with another format of prints has passed over the hub's, so it takes all the pages again."""
    for pages in _pages(hub, "hearings", Page, catalogue, f"{birth} prints {PRINT_FORMAT}", PAGES_A_COMMIT):
        catalogue.keep_from_hub([outcome for page in pages for outcome in page.hearings], version)


def fetch_songs(hub: HubLink, catalogue: Catalogue, birth: str) -> None:
    for (page,) in _pages(hub, "songs", ChangePage, catalogue, birth):
        songs = [(entry.as_file(), entry.lyrics) for entry in _entries(page, SongEntry)]
        HubLists(catalogue.file).keep_songs(birth, songs, _withdrawn(page))


def fetch_numbers(hub: HubLink, catalogue: Catalogue, birth: str) -> None:
    lists = HubLists(catalogue.file)
    had_own_list = bool(catalogue.note("numbers"))
    if had_own_list:
        lists.drop_own_numbers()
    for (page,) in _pages(hub, "numbers", ChangePage, catalogue, birth):
        withdrawn = [key.decode(errors="replace") for key in _withdrawn(page)]
        lists.keep_numbers([entry.as_row() for entry in _entries(page, NumberEntry)], withdrawn)


def _pages(
    hub: HubLink, route: str, kind: type[P], catalogue: Catalogue, source: str, at_once: int = 1
) -> Iterator[Sequence[P]]:
    """Carry on from the last page that this catalogue took from that source. The caller keeps each batch."""
    note = f"{route} {source}"
    for batch in _batches(_pages_after(hub, route, kind, int(catalogue.note(note) or 0)), at_once):
        if free_space(catalogue.file.path) < RESERVE:
            raise BanwuError(Message("hub_songs_no_room"))
        yield batch
        catalogue.keep_note(note, str(batch[-1].last))


def _pages_after(hub: HubLink, route: str, kind: type[P], after: int) -> Iterator[P]:
    with hub.client() as client:
        while (page := paced_get(client, route, kind, after=after)).last != after:
            yield page
            after = page.last


def _batches(pages: Iterator[P], size: int) -> Iterator[list[P]]:
    """The pages that came before a failure are a batch too, so that a room gets on however often its link breaks."""
    batch: list[P] = []
    failure = None
    try:
        for page in pages:
            batch.append(page)
            if len(batch) == size:
                yield batch
                batch = []
    except BanwuError as error:
        failure = error
    if batch:
        yield batch
    if failure:
        raise failure


def _entries(page: ChangePage, kind: type[T]) -> Iterator[T]:
    """One that makes no sense costs only its own song."""
    for key, content in page.changes:
        if content is not None:
            try:
                yield msgspec.msgpack.decode(content, type=kind)
            except (ValueError, RecursionError) as error:
                log.warning("the hub's entry for %r is left out: %s", key, error)


def _withdrawn(page: ChangePage) -> list[bytes]:
    return [key for key, content in page.changes if content is None]
