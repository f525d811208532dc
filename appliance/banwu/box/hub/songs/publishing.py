"""The hub's publishing of its songs, with their lyrics, and of its song numbers. Only what has changed is read."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.database import CatalogueError
from banwu.box.catalogue.hearings import as_path
from banwu.box.catalogue.published import Entry, Kind, Published, ScannedFile
from banwu.box.hub.songs.messages import PAGE_BYTES, ChangePage, NumberEntry, SongEntry
from banwu.box.songs.file_stamp import file_stamp
from banwu.box.songs.hub_lyrics import pack_lyrics
from banwu.fingerprint import fingerprint
from banwu.music.karaoke.sidecars import evidence_stamp

HAS_ROOMS = "has rooms"  # the note by which a hub's daemon asks its scans to publish
NUMBERS_PUBLISHED = "numbers published"  # the note of which list that was
BATCH = 1.0  # seconds of work between commits
INCOMPLETE = " without some lyrics"  # it ends the stamp of a song whose files are read again at each pass


def has_rooms(catalogue: Catalogue) -> bool:
    return bool(catalogue.note(HAS_ROOMS))


def publish_folder(catalogue: Catalogue, folder: Path) -> None:
    """After a scan. A disk that is missing withdraws nothing, since rooms need none of its files."""
    published, root = Published(catalogue.file), os.fsencode(folder)
    files = published.files_in(folder)
    if not files:
        return
    stamps = published.stamps("songs", root)
    batch, due = [], time.monotonic() + BATCH
    for file in files:
        earlier, stamp = stamps.pop(file.path, None), _stamp_of(file)
        if stamp != earlier and not file.error and file_stamp(file.path):
            _, entry = _entry_of(file, root, stamp)
            if entry.stamp != earlier:
                batch.append(entry)
        if time.monotonic() > due:
            published.keep("songs", batch)
            batch, due = [], time.monotonic() + BATCH
    published.keep("songs", batch)
    published.withdraw("songs", root, stamps)
    for dropped in set(published.folders()) - set(map(os.fsencode, catalogue.folders)):
        published.withdraw("songs", dropped, published.stamps("songs", dropped))


def publish_file(catalogue: Catalogue, folder: Path, file: ScannedFile) -> SongEntry:
    """For a song that a room has asked for. Once it is published, its removal reaches that room too."""
    published = Published(catalogue.file)
    song, entry = _entry_of(file, os.fsencode(folder), _stamp_of(file))
    if entry.stamp != published.stamp_of("songs", file.path):
        with suppress(CatalogueError):  # a hub whose disk is full still answers
            published.keep("songs", [entry])
    return song


def changes_after(kind: Kind, catalogue: Catalogue, after: int) -> ChangePage:
    last, changes = Published(catalogue.file).page_after(kind, after, PAGE_BYTES)
    return ChangePage(last=last, changes=changes)


def numbers_are_published(catalogue: Catalogue) -> bool:
    return catalogue.note(NUMBERS_PUBLISHED) == _list_stamp(catalogue)


def publish_numbers(catalogue: Catalogue) -> None:
    published, list_stamp = Published(catalogue.file), _list_stamp(catalogue)
    stamps, changed = published.stamps("numbers"), []
    for row in published.numbers():
        key, stamp = row.number.encode(), _digest(row)
        if stamps.pop(key, None) != stamp:
            changed.append(Entry(key, b"", stamp, msgspec.msgpack.encode(NumberEntry(*row))))
    published.keep("numbers", changed)
    published.withdraw("numbers", b"", stamps)
    catalogue.keep_note(NUMBERS_PUBLISHED, list_stamp)


def _list_stamp(catalogue: Catalogue) -> str:
    return catalogue.note("numbers") + catalogue.note("numbers folders")


def _stamp_of(file: ScannedFile) -> str:
    return _digest([*file, evidence_stamp(as_path(file.path))])


def _digest(facts: Iterable[object]) -> str:
    return fingerprint([ascii(list(facts)).encode()])


def _entry_of(file: ScannedFile, folder: bytes, stamp: str) -> tuple[SongEntry, Entry]:
    lyrics, is_complete = pack_lyrics(as_path(file.path))
    song = SongEntry(
        file.path, file.size, file.modified, file.song, file.name, file.title, file.artist, file.key, lyrics
    )
    return song, Entry(file.path, folder, stamp if is_complete else stamp + INCOMPLETE, msgspec.msgpack.encode(song))
