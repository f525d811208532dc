"""What the box knows of its songs: where each one lies, and how it was heard or why it could not be."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from sqlite_utils import Database

from banwu.box.catalogue.database import CatalogueFile
from banwu.box.catalogue.files import NANOSECONDS, Files, FolderScan, Sighting
from banwu.box.catalogue.hearings import CURRENT_VERSION, IS_HUBS, Hearings, Outcome, as_path, read_warnings
from banwu.box.catalogue.numbers import Numbers
from banwu.box.catalogue.search import matching_files
from banwu.box.ear.learning.learnt_file import learnt_folder
from banwu.box.explanations import Explanation, explain_song
from banwu.box.songs.file_stamp import FileStamp
from banwu.box.songs.titles import Song
from banwu.music.prints.songprint import FORMAT as PRINT_FORMAT

__all__ = ["Catalogue", "Census", "Folder", "Listing", "Outcome", "Sighting", "SongState"]

SongState = Literal["new", "heard", "failed"]

# Only these songs' files can differ from their song's outcome, so no other file's verdict is looked up.
_IN_DOUBT = """(f.altered OR h.error NOTNULL OR d.warnings NOTNULL
    OR f.song IN (SELECT song FROM verdicts WHERE coalesce(error, warnings) NOTNULL))"""
# Each file `f`, with its song's outcome `h` and damage `d`, and with its own verdict `v` where that still holds.
_JOINS = f"""
    LEFT JOIN hearings h INDEXED BY outcomes ON h.song = f.song AND (h.version = {CURRENT_VERSION} OR {IS_HUBS})
    LEFT JOIN damage d ON d.song = f.song
    LEFT JOIN verdicts v ON v.path = iif({_IN_DOUBT}, f.path, NULL)
        AND v.song = f.song AND v.version = {CURRENT_VERSION}
        AND v.size = f.size AND v.modified = f.modified
        AND (v.changed = f.changed OR coalesce(v.error, v.warnings) ISNULL)"""
_FILES_BY_SONG = f"files f INDEXED BY files_by_song {_JOINS}"
_NAMED_FILES = f"""files f {_JOINS}
    LEFT JOIN lyric_warnings l ON l.path = f.path AND l.song = f.song"""
_SIGHTED = f"""EXISTS (SELECT 1 FROM sightings s
    WHERE s.name = f.name AND s.size = f.size AND s.modified = f.modified / {NANOSECONDS} AND s.song = f.song)"""
# A file with no verdict shares its song's outcome, but a flawed one only if the box that sent it saw the same file.
_SHARES_OUTCOME = f"""(h.song NOTNULL AND NOT f.altered
    AND (coalesce(h.error, d.warnings) ISNULL OR {IS_HUBS} OR {_SIGHTED}))"""
_ERROR = f"""CASE WHEN f.error NOTNULL THEN f.error
    WHEN v.path NOTNULL THEN v.error WHEN {_SHARES_OUTCOME} THEN h.error END"""
_DAMAGE = f"CASE WHEN v.path NOTNULL THEN v.warnings WHEN {_SHARES_OUTCOME} THEN d.warnings END"
_STATE = f"""CASE WHEN f.error NOTNULL THEN 'failed'
    WHEN v.path NOTNULL THEN iif(v.error ISNULL, 'heard', 'failed')
    WHEN {_SHARES_OUTCOME} THEN iif(h.error ISNULL, 'heard', 'failed')
    ELSE 'new' END"""
_UNHEARD = f"{_STATE} = 'new'"
_PRINTED = f"EXISTS (SELECT 1 FROM prints p INDEXED BY print_formats WHERE p.song = f.song AND format = {PRINT_FORMAT})"
_UNIDENTIFIED = f"(f.song NOT IN (SELECT song FROM recordings) OR NOT {_PRINTED}) AND {_STATE} = 'heard'"
_LISTING = f"f.song, f.path, f.shown_title, f.shown_artist, {_STATE}, {_ERROR}, {_DAMAGE}, l.warnings"


class Listing(Song, frozen=True, kw_only=True):
    state: SongState
    error: str | None
    warnings: tuple[str, ...] = ()  # each reads on from the file's name: "is cut off or damaged: …"
    explanation: Explanation | None = None  # of the error


class Folder(Struct, frozen=True):
    path: Path
    present: bool
    songs: int


class Census(Struct, frozen=True):
    songs: int = 0
    heard: int = 0
    failed: int = 0
    scanning: bool = False
    folders: tuple[Folder, ...] = ()


class Catalogue(Hearings):
    """The hearings of all songs, and listings of those that are in `folders` now."""

    def __init__(self, state: Path, folders: Sequence[Path] = (), with_hub: bool = False) -> None:
        """`with_hub` also lists those of the hub's songs that are in none of the folders."""
        super().__init__(CatalogueFile(state))
        self.folders, self.with_hub = tuple(folders), with_hub
        self.files, self.numbers = Files(self.file), Numbers(self.file)
        self._here = _listed(folders, with_hub, learnt_folder(state))

    def note(self, name: str) -> str:
        rows = self.file.rows("SELECT value FROM notes WHERE name = ?", name)
        return rows[0][0] if rows else ""

    def keep_note(self, name: str, value: str) -> None:
        def store(database: Database) -> None:
            database.table("notes").insert({"name": name, "value": value}, replace=True)

        if self.note(name) != value:
            self.file.change(store)

    def search(
        self, query: str = "", state: SongState | None = None, limit: int = 50, offset: int = 0
    ) -> tuple[int, list[Listing]]:
        """How many songs match, and a page of them."""
        source = f"FROM files f INDEXED BY files_by_title WHERE {self._here}"
        if state:
            in_state = f"SELECT f.rowid FROM {_FILES_BY_SONG} WHERE {_STATE} = '{state}'"
            source += f" AND f.rowid IN ({in_state})"

        def read(database: Database) -> tuple[int, list[Listing]]:
            found = matching_files(database, query, source)
            rows = (
                database.execute(f"SELECT {_LISTING} FROM {_NAMED_FILES} WHERE f.rowid = ?", [row_id]).fetchone()
                for row_id in found[offset : offset + limit]
            )
            return len(found), [_listing(row) for row in rows if row]

        return self.file.run(read)

    def find(self, by: Literal["song", "path", "name"], value: str | bytes) -> list[Listing]:
        rows = self.file.rows(f"SELECT {_LISTING} FROM {_NAMED_FILES} WHERE f.{by} = ? AND {self._here}", value)
        return [_listing(row) for row in rows]

    def paths_of(self, song: str) -> list[Path]:
        """Where the last scans of any folder found it, and then where the hub has it."""
        query = f"SELECT path FROM files f WHERE song = ? AND present ORDER BY {IS_HUBS}"
        return [as_path(path) for (path,) in self.file.rows(query, song)]

    def census(self) -> Census:
        query = f"""SELECT f.folder, count(*), sum({_STATE} = 'heard'), sum({_STATE} = 'failed')
            FROM {_FILES_BY_SONG} WHERE {self._here} GROUP BY f.folder"""
        counts = self.file.rows(query)
        songs = {as_path(folder): count for folder, count, _, _ in counts}
        may_be_empty = learnt_folder(self.file.path.parent)
        folders = [path for path in self.folders if path != may_be_empty or path in songs]
        scans = {path: self.files.last_scan(path) or FolderScan(present=True, scanning=True) for path in folders}
        return Census(
            songs=sum(songs.values()),
            heard=sum(heard for _, _, heard, _ in counts),
            failed=sum(failed for _, _, _, failed in counts),
            scanning=any(scan.scanning for scan in scans.values()),
            folders=tuple(Folder(path, scan.present, songs.get(path, 0)) for path, scan in scans.items()),
        )

    def unheard(self, after: str = "", limit: int = 500) -> list[tuple[Song, FileStamp]]:
        """A page of the songs that have a file to be heard, by id, each with one such file."""
        return self._songs_where(_UNHEARD, after, limit)

    def unidentified(self, after: str = "", limit: int = 500) -> list[tuple[Song, FileStamp]]:
        """Likewise for the songs that are heard, and lack a recording's id or a print. Format 1 kept neither."""
        return self._songs_where(_UNIDENTIFIED, after, limit)

    def count_unheard(self) -> int:
        return self._count_songs(_UNHEARD)

    def count_unidentified(self) -> int:
        return self._count_songs(_UNIDENTIFIED)

    def sightings_after(self, after: int, limit: int) -> tuple[int, list[Sighting]]:
        """A page of the files, and the `after` of the next. With these, another box need not read the same library."""
        return self.files.sightings_after(after, limit)

    def keep_page(self, hearings: Sequence[Outcome], sightings: Sequence[Sighting], version: str) -> int:
        """Keep what another box has sent, and return how many of its hearings are of our own version."""
        self.files.keep_sightings(sightings)
        return self.keep_shared(hearings, version)

    def _count_songs(self, condition: str) -> int:
        return self.file.rows(
            f"SELECT count(DISTINCT f.song) FROM {_FILES_BY_SONG} WHERE {self._here} AND {condition}"
        )[0][0]

    def _songs_where(self, condition: str, after: str, limit: int) -> list[tuple[Song, FileStamp]]:
        query = f"""SELECT f.song, f.shown_title, f.shown_artist, f.path, f.size, f.modified, f.changed
            FROM {_FILES_BY_SONG} WHERE f.song > ? AND {self._here} AND {condition}
            GROUP BY f.song ORDER BY f.song LIMIT ?"""
        return [
            (Song(id, as_path(path), title, artist), FileStamp(path, *stamp))
            for id, title, artist, path, *stamp in self.file.rows(query, after, limit)
        ]


def _listed(folders: Sequence[Path], with_hub: bool, learnt: Path) -> str:
    """The condition on a file `f`. A room with no song folder is spared a look for each of the hub's songs."""
    if not with_hub:
        return f"f.present AND f.folder IN ({_literals(folders)})"
    song_folders = [folder for folder in folders if folder != learnt]
    is_also_here = f"""EXISTS (SELECT 1 FROM files own INDEXED BY files_by_song
        WHERE own.song = f.song AND own.present AND own.folder IN ({_literals(song_folders)}))"""
    is_hubs_only = f"{IS_HUBS} AND NOT {is_also_here}" if song_folders else IS_HUBS
    return f"f.present AND (f.folder IN ({_literals(folders)}) OR {is_hubs_only})"


def _literals(folders: Sequence[Path]) -> str:
    return ", ".join(f"x'{os.fsencode(folder).hex()}'" for folder in folders)


def _listing(row: Sequence[Any]) -> Listing:
    song, path, title, artist, state, error, damage, lyric_warnings = row
    warnings = read_warnings(damage) + read_warnings(lyric_warnings)
    return Listing(
        song, as_path(path), title, artist, state=state, error=error, warnings=warnings, explanation=explain_song(error)
    )
