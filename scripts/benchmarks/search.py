"""Searching a large library, as the console does for each key that is typed."""

import os
import random
from functools import partial
from pathlib import Path

from sqlite_utils import Database

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.files import File
from banwu.box.songs.file_stamp import FileStamp
from banwu.box.songs.naming import Names
from banwu.box.songs.scan_names import naming_of
from scripts.benchmarks.timing import cpu_seconds, heading, limited_row, scratch

SONGS, ARTISTS = 30_000, 2000
LIMITS = {30_000: 50, 300_000: 200}  # milliseconds
QUERIES = ("", "a", "zh", "dlj", "tianmimi", "dljtmm", "邓丽君", "鄧麗君 甜蜜", "邓丽君甜蜜蜜", "nosuchsong")
WITH_WRONG_CHARACTERS = ("甜密密", "邓丽军 甜密密", "月亮带表我的心")
COMMON_CHARACTERS = [bytes([lead, trail]).decode("gbk") for lead in range(0xB0, 0xD7) for trail in range(0xA1, 0xFF)]
SONG_FOLDER = Path("/songs")


def main() -> None:
    with scratch() as folder:
        catalogue = Catalogue(folder, [SONG_FOLDER])
        catalogue.files.admit(SONG_FOLDER, _made_up_files(), {})
        for count, limit in LIMITS.items():
            catalogue.file.change(partial(_copy_up_to, count))
            heading(f"Searching {count:,} songs", "query")
            for query in (*QUERIES, *WITH_WRONG_CHARACTERS):
                limited_row(f"`{query}`", 1000 * cpu_seconds(partial(catalogue.search, query), 2), limit, " ms")


def _made_up_files() -> list[File]:
    chance = random.Random(0)
    artists = ["".join(chance.choices(COMMON_CHARACTERS, k=3)) for _ in range(ARTISTS)]
    titles = ("".join(chance.choices(COMMON_CHARACTERS, k=chance.randint(2, 7))) for _ in range(SONGS - 1))
    files: list[File] = []
    for names in [Names("甜蜜蜜", "邓丽君"), *(Names(title, chance.choice(artists)) for title in titles)]:
        name = f"{names.artist}/{names.artist}-{names.title}-国语-流行.mkv"
        stamp = FileStamp(os.fsencode(SONG_FOLDER / name), 1, 1, 1)
        files.append(File(stamp, f"{len(files):032x}", name, naming_of(name, names), None))
    return files


def _copy_up_to(count: int, database: Database) -> None:
    columns = "folder, size, modified, song, name, title, artist, key, shown_title, shown_artist, found_by"
    for copy in range(1, count // SONGS):
        copies = f"SELECT CAST(path || ? AS BLOB), {columns} FROM files WHERE rowid <= {SONGS}"
        database.execute(f"INSERT INTO files (path, {columns}) {copies}", [copy])
