"""The catalogue's copy of a player's list of song numbers."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from banwu.box.catalogue.database import CatalogueFile
from banwu.box.catalogue.hearings import as_path
from banwu.box.catalogue.search import SHOW_ALL
from banwu.box.songs.search_keys import search_key


class Numbered(NamedTuple):
    path: str  # as the list writes it, with its prefix mapped
    folder: Path | None  # None for a relative path, which names no song folder
    name: str  # within the folder, as `titles.loose` writes it
    title: str
    artist: str
    genre: str = ""


class Numbers:
    def __init__(self, file: CatalogueFile) -> None:
        self._file = file

    def get(self, number: str) -> Numbered | None:
        rows = self._file.rows("SELECT path, folder, name, title, artist FROM numbers WHERE number = ?", number)
        if not rows:
            return None
        path, folder, name, title, artist = rows[0]
        return Numbered(os.fsdecode(path), as_path(folder) if folder else None, name, title or "", artist or "")

    def genres_of(self, path: Path) -> tuple[str, ...]:
        """What the list says of a file, whether or not a scan has met it yet."""
        query = """SELECT genre FROM numbers WHERE name = (SELECT name FROM files WHERE path = ?1)
            AND folder IN (x'', (SELECT folder FROM files WHERE path = ?1))
            UNION SELECT genre FROM numbers WHERE path = ?1"""
        return tuple(genre for (genre,) in self._file.rows(query, os.fsencode(path)) if genre)

    def replace(self, songs: Mapping[str, Numbered]) -> None:
        def store(database: Database) -> None:
            database.table("numbers").delete_where()
            database.table("numbers").insert_all(_row(number, song) for number, song in songs.items())
            database.execute(SHOW_ALL)

        self._file.change(store)


def _row(number: str, song: Numbered) -> dict[str, object]:
    return {
        "number": number,
        "path": os.fsencode(song.path),
        "folder": os.fsencode(song.folder or ""),
        "name": song.name,
        "title": song.title or None,
        "artist": song.artist or None,
        "genre": song.genre,
        "key": search_key(song.title, song.artist, number),
    }
