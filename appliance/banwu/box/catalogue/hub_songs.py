"""A room's copy of its hub's lists. The hub's songs are rows of `files`, so they are found like any other."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec
from sqlite_utils import Database

from banwu.box.catalogue.database import CatalogueFile
from banwu.box.catalogue.hearings import IS_HUBS
from banwu.box.catalogue.published import NumberRow, ScannedFile
from banwu.box.catalogue.search import SHOW_ALL, SHOW_FILE
from banwu.box.songs.hub_paths import HUB_ROOT, HubLayout

LAYOUT = "hub's layout"  # the name of its note


class HubLists:
    def __init__(self, file: CatalogueFile) -> None:
        self._file = file

    def keep_songs(self, birth: str, songs: Sequence[tuple[ScannedFile, bytes]], withdrawn: Sequence[bytes]) -> None:
        """Each song comes with its packed lyrics. `birth` is that of the hub's catalogue.

        A hub that has lost its catalogue cannot withdraw what it listed before. Such a song stays until the hub lists
        the same song or the same name again, perhaps in another folder.
        """
        superseded = f"""UPDATE files AS f SET present = 0
            WHERE rowid IN (SELECT rowid FROM files WHERE song = ?1 UNION SELECT rowid FROM files WHERE name = ?2)
            AND {IS_HUBS} AND (SELECT birth FROM hub_songs s WHERE s.path = f.path) != ?3"""
        insert = """REPLACE INTO files (folder, path, size, modified, song, name, title, artist, key, error, named)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1)"""

        def store(database: Database) -> None:
            gone = [(HUB_ROOT + path,) for path in withdrawn]
            database.conn.executemany("UPDATE files SET present = 0 WHERE path = ?", gone)
            for file, lyrics in songs:
                path = HUB_ROOT + file.path
                database.conn.execute(superseded, [file.song, file.name, birth])
                database.conn.execute(insert, [HUB_ROOT, *file._replace(path=path)])
                database.conn.execute("REPLACE INTO hub_songs VALUES (?, ?, ?)", [path, birth, lyrics])
                database.conn.execute(SHOW_FILE, [path])

        self._file.change(store)

    def lyrics_of(self, path: Path) -> bytes:
        """Those of a withdrawn song stay, since it may be on stage."""
        rows = self._file.rows("SELECT lyrics FROM hub_songs WHERE path = ?", os.fsencode(path))
        return rows[0][0] if rows else b""

    def keep_numbers(self, numbers: Sequence[NumberRow], withdrawn: Sequence[str]) -> None:
        insert = "REPLACE INTO numbers (number, path, name, title, artist, genre, key) VALUES (?, ?, ?, ?, ?, ?, ?)"

        def store(database: Database) -> None:
            names = {row.name for row in numbers}
            for number in [*withdrawn, *(row.number for row in numbers)]:
                deleted = database.conn.execute("DELETE FROM numbers WHERE number = ? RETURNING name", [number])
                names.update(name for (name,) in deleted.fetchall())
            for row in numbers:
                path = HUB_ROOT + row.path if row.path.startswith(b"/") else row.path
                database.conn.execute(insert, row._replace(path=path))
            database.conn.executemany(f"{SHOW_ALL} WHERE name = ?", [(name,) for name in names])

        self._file.change(store)

    def drop_own_numbers(self) -> None:
        """For a room that no longer has a list of its own. It then takes all of the hub's from the start."""

        def delete(database: Database) -> None:
            database.execute("DELETE FROM numbers")
            database.execute("DELETE FROM notes WHERE name GLOB 'numbers*'")
            database.execute(SHOW_ALL)

        self._file.change(delete)

    def layout(self) -> HubLayout:
        rows = self._file.rows("SELECT value FROM notes WHERE name = ?", LAYOUT)
        return msgspec.json.decode(rows[0][0], type=HubLayout) if rows else HubLayout()

    def keep_layout(self, layout: HubLayout) -> None:
        """A hub that has lost its settings takes no folder and no prefix away from the songs that the room has."""
        known = self.layout()
        merged = HubLayout(layout.folders or known.folders, layout.prefixes or known.prefixes)
        if merged != known:
            note = {"name": LAYOUT, "value": msgspec.json.encode(merged).decode()}
            self._file.change(lambda database: database.table("notes").insert(note, replace=True))
