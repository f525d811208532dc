import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.schema import FORMAT
from banwu.box.songs.file_stamp import FileStamp
from banwu.music.hearing.hear import Hearing
from tests.stored.samples import HEARD_BY, SONG, STATE

KEPT_TABLES = ("folders", "files", "hearings", "numbers", "sightings")


@pytest.fixture
def old(state):
    shutil.copyfile(STATE / "catalogue.sqlite", state / "catalogue.sqlite")
    return Catalogue(state, [Path("/songs")])


def contents(catalogue):
    with closing(sqlite3.connect(catalogue.file.path)) as database:
        return {table: database.execute(f"SELECT * FROM {table}").fetchall() for table in KEPT_TABLES}


def its_file(catalogue):
    return FileStamp(*catalogue.file.rows("SELECT path, size, modified FROM files WHERE song = ?", SONG)[0], changed=1)


def test_format_1_keeps_every_row_however_many_open_it_at_once(old):
    before = contents(old)
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(lambda _: old.census().heard, range(4))) == {1}
    for table, rows in contents(old).items():
        assert [row[: len(was)] for row, was in zip(rows, before[table], strict=True)] == before[table]
    assert old.file.rows("PRAGMA user_version") == [(FORMAT,)]
    assert Hearing.from_bytes(old.outcome_for(SONG, its_file(old), HEARD_BY).data).duration == 12


def test_a_damaged_hearing_of_format_1_shows_its_warning_and_is_not_trusted(old):
    warning = "is cut off or damaged: part of its sound cannot be decoded"
    with closing(sqlite3.connect(old.file.path)) as database, database:
        (data,) = database.execute("SELECT data FROM hearings WHERE song = ?", [SONG]).fetchone()
        damaged = replace(Hearing.from_bytes(data), warnings=(warning,)).to_bytes()
        database.execute("UPDATE hearings SET data = ? WHERE song = ?", [damaged, SONG])
    assert old.find("song", SONG)[0].warnings == (warning,)
    assert old.outcome_for(SONG, its_file(old), HEARD_BY) is None
