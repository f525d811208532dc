"""Naming the files that a scan meets, one directory at a time."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from banwu.box.catalogue.files import Naming
from banwu.box.catalogue.hearings import as_path
from banwu.box.songs.naming import Names, names_in_folder
from banwu.box.songs.search_keys import search_key
from banwu.box.songs.titles import loose
from banwu.music.album import album_track, has_sheets, sole_track_of
from banwu.music.karaoke.sidecars import AUDIO_SUFFIXES

TAGGED_SUFFIXES = (*AUDIO_SUFFIXES, ".mp4", ".m4v")
MOST_OPENED, ENOUGH_TAGS = 6, 3  # files of a directory; the rest have their tags read when they are heard


def by_directory(paths: Iterable[bytes]) -> dict[bytes, list[bytes]]:
    directories = defaultdict(list)
    for path in paths:
        directories[path.rpartition(b"/")[0]].append(path)
    return directories


def names_of(siblings: list[bytes], reads_tags: bool) -> dict[bytes, Names]:
    beside_sheets = siblings if siblings and has_sheets(as_path(siblings[0]).parent) else []
    on_albums = {path: names for path in beside_sheets if (names := names_on_sheet(as_path(path)))}
    in_order = sorted(set(siblings) - on_albums.keys())
    if not in_order:
        return on_albums
    paths = list(map(as_path, in_order))
    tags = _some_tags(paths) if reads_tags and len(paths) > 1 else {}
    return on_albums | dict(zip(in_order, names_in_folder(paths, tags), strict=True))


def names_on_sheet(path: Path) -> Names | None:
    """For an album's track that its sheet gives a title."""
    track = album_track(path) or sole_track_of(path)
    return Names(track.title, track.artist) if track and track.title else None


def name_within(folder: Path, path: bytes) -> str:
    return loose(os.fsdecode(path.removeprefix(os.fsencode(folder))) or as_path(path).name)


def naming_of(name: str, names: Names) -> Naming:
    """`name` is the file's path within its song folder."""
    return Naming(*names, search_key(*names, name))


def _some_tags(paths: list[Path]) -> dict[int, Names]:
    tagged = [index for index, path in enumerate(paths) if path.suffix.lower() in TAGGED_SUFFIXES]
    found = {}
    for index in tagged[:: len(tagged) // MOST_OPENED + 1]:
        from banwu.music.tags import tags_of  # a folder of discs need not load the decoders

        tags = tags_of(paths[index])
        if tags.title and tags.artist:
            found[index] = Names(tags.title, tags.artist)
        if len(found) == ENOUGH_TAGS:
            break
    return found
