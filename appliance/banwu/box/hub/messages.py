"""What one box hands to others, over the network or in a file: hearings, and what people have decided."""

from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.decisions.exchange import Records
from banwu.box.ear.learning.learnt_file import SUFFIX as LEARNT_SUFFIX
from banwu.box.ear.learning.learnt_file import is_learnt_recording
from banwu.errors import BanwuError, too_new

FORMAT = 2
HEARINGS_A_PAGE, SIGHTINGS_A_PAGE = 6, 3000  # about 0.5 MB each, since a hub holds one for each room that asks
MOST_HEARINGS, MOST_SIGHTINGS = 2500, 500_000  # on a page that is taken in

Whole = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]  # as SQLite stores them


class Versioned(Struct, frozen=True, kw_only=True):
    format: int = FORMAT


class RecordPage(Versioned, frozen=True, kw_only=True):
    records: Records


class Paged(Versioned, frozen=True, kw_only=True):
    """A page of a list that only grows at its end."""

    last: Whole  # ask for what comes after this


class Page(Paged, frozen=True, kw_only=True):
    hearings: Annotated[list[Outcome], Meta(max_length=MOST_HEARINGS)] = []
    # A file's name, size and second of change, and its song.
    sightings: Annotated[list[tuple[str, Whole, Whole, str]], Meta(max_length=MOST_SIGHTINGS)] = []


def decode(data: bytes, kind: type[Any]) -> Any:
    """A later format is read as far as this release knows its fields, since hub and rooms may be a release apart."""
    version = FORMAT
    try:
        version = msgspec.msgpack.decode(data, type=Versioned).format
        return msgspec.msgpack.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        if version > FORMAT:
            raise BanwuError(too_new(version)) from error
        raise BanwuError(f"is damaged, or is not banwu's: {error}") from error


def hearings_after(catalogue: Catalogue, after: int) -> Page:
    """Exports are made of these pages, so they hold nothing that was learnt by ear. That stays within its venue."""
    last, hearings = catalogue.hearings_after(after, HEARINGS_A_PAGE)
    return Page(last=last, hearings=[each for each in hearings if not is_learnt_recording(each.recording)])


def sightings_after(catalogue: Catalogue, after: int) -> Page:
    last, sightings = catalogue.sightings_after(after, SIGHTINGS_A_PAGE)
    return Page(last=last, sightings=[each for each in sightings if not each[0].endswith(LEARNT_SUFFIX)])


def every_page(catalogue: Catalogue) -> Iterator[Page]:
    for pages in (sightings_after, hearings_after):
        after = 0
        while (page := pages(catalogue, after)).last != after:
            yield page
            after = page.last
