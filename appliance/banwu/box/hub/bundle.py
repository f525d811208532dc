"""Head office's export: a ZIP of what a hub would send, for boxes with no network."""

import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path

import msgspec

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions import format1
from banwu.box.decisions.exchange import shared
from banwu.box.decisions.fields import LABEL_FIELDS
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.decisions.records import SONG, TAKEN_BACK, Key, Record
from banwu.box.decisions.table import PAGE_RECORDS
from banwu.box.ear.learning.fates import LEARNT
from banwu.box.hub.messages import FORMAT, Page, RecordPage, Versioned, decode, every_page
from banwu.box.state.folder import make_state_dir
from banwu.errors import BanwuError, FileError, too_new, unreadable
from banwu.files import replacing
from banwu.zips import ZIP_ERRORS, read_member

HEADER = "house.msgpack"  # it states the format; in format 1 it also held all that people had decided
LARGEST_MEMBER = 128 << 20  # bytes; in format 1, a page of two-hour medleys is half of that


@dataclass(frozen=True)
class Contents:
    hearings: int
    labels: int  # songs that have any
    foreign: int = 0  # hearings by other models, which were left out


def export_bundle(path: Path, settings: LiveSettings) -> Contents:
    store, hearings, tally = settings.store, 0, _LabelTally()
    catalogue = Catalogue(store.state)
    settings.refresh()
    if settings.trouble:
        raise BanwuError(settings.trouble)
    if not (catalogue.file.path.exists() or store.exists()):
        raise FileError(store.state, "holds no catalogue and no labels: run `banwu precompute` first, or give --state")
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(HEADER, msgspec.msgpack.encode(Versioned()))
        for number, rows in enumerate(store.pages()):
            content = msgspec.msgpack.encode(RecordPage(records=shared(row for row in rows if row.kind != LEARNT)))
            archive.writestr(f"records/{number}.msgpack", content, zipfile.ZIP_DEFLATED)
            tally.add(rows)
        for number, page in enumerate(every_page(catalogue)):
            archive.writestr(f"pages/{number}.msgpack", msgspec.msgpack.encode(page))
            hearings += len(page.hearings)
    return Contents(hearings, tally.songs())


def import_bundle(path: Path, settings: LiveSettings) -> Contents:
    """Importing the same file again changes nothing, so an import that was cut off can simply be repeated."""
    from banwu.music.hearing.hear import hearing_version

    store, offered, kept, tally = settings.store, 0, 0, _LabelTally()
    with _reading(path), zipfile.ZipFile(path) as archive:
        format = decode(_member(archive, HEADER), Versioned).format
        if format > FORMAT:
            raise BanwuError(too_new(format))
        settings.refresh()  # edits of the settings file come before what is imported
        for records in _format_1_records(archive) if format == 1 else _records(archive):
            store.merge(shared(records))
            tally.add(records)
        settings.refresh()
        make_state_dir(store.state)
        catalogue = Catalogue(store.state)
        catalogue.keep_note("hearing", hearing_version())
        for content in _members(archive, "pages/"):
            page = decode(content, Page)
            offered += len(page.hearings)
            kept += catalogue.keep_page(page.hearings, page.sightings, hearing_version())
    return Contents(kept, tally.songs(), offered - kept)


class _LabelTally:
    def __init__(self) -> None:
        self._latest: dict[Key, tuple[tuple[int, int], bool]] = {}  # each label's version, and whether it has a value

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            if record.kind == SONG and record.field in LABEL_FIELDS:
                found = record.version, record.value != TAKEN_BACK
                self._latest[record.key] = max(found, self._latest.get(record.key, found))

    def songs(self) -> int:
        return len({song for (song, _), (_, has_value) in self._latest.items() if has_value})


def _records(archive: zipfile.ZipFile) -> Iterator[list[Record]]:
    return (decode(content, RecordPage).records for content in _members(archive, "records/"))


def _format_1_records(archive: zipfile.ZipFile) -> Iterator[list[Record]]:
    """They had no versions, and count as decided when they were exported."""
    try:
        exported = datetime(*archive.getinfo(HEADER).date_time).timestamp()
    except ValueError as error:
        raise BanwuError("is damaged: it has no date") from error
    records = format1.house_records(decode(_member(archive, HEADER), format1.House), int(exported * 1000))
    while page := list(islice(records, PAGE_RECORDS)):
        yield page


def _members(archive: zipfile.ZipFile, folder: str) -> Iterator[bytes]:
    names = [name for name in archive.namelist() if name.startswith(folder) and name.endswith(".msgpack")]
    return (_member(archive, name) for name in names)


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if len(content := read_member(archive, archive.getinfo(name), LARGEST_MEMBER)) > LARGEST_MEMBER:
        raise BanwuError(f"has a part larger than {LARGEST_MEMBER >> 20} MB")
    return content


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    except BanwuError as error:
        raise FileError(path, str(error)) from error
    except OSError as error:
        raise unreadable(path, error) from error
    except (*ZIP_ERRORS, KeyError) as error:
        raise FileError(path, "is damaged, or was not written by `banwu hub export`") from error
