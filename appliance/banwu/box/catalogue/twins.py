"""Twins are files of one recording in different encodings. Their prints tell them, and the catalogue lists them."""

from typing import NamedTuple

from sqlite_utils import Database

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.prints import CataloguePrints, read_prints
from banwu.music.prints.compare import offset_between
from banwu.music.prints.index import LandmarkIndex
from banwu.music.prints.songprint import Print

COMPARED_UP_TO = "prints compared"  # the note that holds the serial of the last print whose twins are listed
SONGS_A_ROUND = 2000  # some tens of seconds of work, against a few to read the library's landmarks
LEADS = 16  # that are compared with each song


class Twins(NamedTuple):
    first: str
    second: str
    offset: float  # seconds to add to a time in the first to get that moment in the second


def has_uncompared_prints(catalogue: Catalogue) -> bool:
    return bool(catalogue.file.rows("SELECT 1 FROM prints WHERE serial > ? LIMIT 1", _compared_up_to(catalogue)))


def find_twins(catalogue: Catalogue) -> None:
    """List the twins of the next few songs that have not been compared with the library. It runs in a worker."""
    query = "SELECT serial, song FROM prints WHERE serial > ? ORDER BY serial LIMIT ?"
    songs = catalogue.file.rows(query, _compared_up_to(catalogue), SONGS_A_ROUND)
    if not songs:
        return
    index = CataloguePrints(catalogue.file).index()
    found = []
    for _, song in songs:
        for printed in read_prints(catalogue.file, [song]).values():
            found += _twins_of(song, printed, index, catalogue)

    def store(database: Database) -> None:
        # A song that is printed anew, as when a damaged file is repaired, is compared anew.
        database.conn.executemany("DELETE FROM twins WHERE first = ?1 OR second = ?1", [row[1:] for row in songs])
        database.conn.executemany("REPLACE INTO twins (first, second, offset) VALUES (?, ?, ?)", found)
        database.table("notes").insert({"name": COMPARED_UP_TO, "value": str(songs[-1][0])}, replace=True)

    catalogue.file.change(store)


def twins_with_files(catalogue: Catalogue) -> list[Twins]:
    """Each pair both ways round, where the second is in the library. Files that differ only in tags are left out."""
    query = """SELECT first, second, offset
        FROM (SELECT first, second, offset FROM twins UNION ALL SELECT second, first, -offset FROM twins)
        WHERE EXISTS (SELECT 1 FROM files WHERE song = second AND present)
            AND NOT EXISTS (SELECT 1 FROM recordings a JOIN recordings b USING (recording)
                WHERE a.song = first AND b.song = second)"""
    return [Twins(*row) for row in catalogue.file.rows(query)]


def _twins_of(song: str, printed: Print, index: LandmarkIndex, catalogue: Catalogue) -> list[Twins]:
    others = set(index.songs_like(printed.landmarks, LEADS)) - {song}
    found = []
    for other, its_print in read_prints(catalogue.file, others).items():
        prints = {song: printed, other: its_print}
        first, second = sorted(prints)
        offset = offset_between(prints[first], prints[second])
        if offset is not None:
            found.append(Twins(first, second, offset))
    return found


def _compared_up_to(catalogue: Catalogue) -> int:
    return int(catalogue.note(COMPARED_UP_TO) or 0)
