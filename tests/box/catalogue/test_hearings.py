"""Which files a hearing is trusted for. The files here all have one id, as a damaged and a whole copy may."""

import os
import shutil

import pytest

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.songs.file_stamp import file_stamp
from banwu.box.songs.scan import scan
from banwu.music.identity import song_id
from tests.box.damage import overwrite_keeping_time

FLAWS = {"failed": {"error": "is silent", "data": None}, "damaged": {"warnings": ("is damaged",), "data": b"part"}}


@pytest.fixture
def song(songs, stock):
    stock("a.mp3")
    return songs / "a.mp3"


@pytest.fixture
def hear(catalogue):
    def hear(path, **flaw):
        outcome = Outcome(song_id(path), "v1", None, b"whole")._replace(**flaw)
        catalogue.keep(outcome, heard_from=file_stamp(path))
        return outcome

    return hear


@pytest.fixture
def trusted(catalogue):
    return lambda path: catalogue.outcome_for(song_id(path), file_stamp(path), "v1")


def unheard(catalogue):
    return [song.path.name for song, _ in catalogue.unheard()]


@pytest.mark.parametrize("renamed_first", [False, True])
def test_a_file_with_another_time_is_heard_again_once(catalogue, stock, song, hear, trusted, renamed_first):
    hear(song)
    if renamed_first:
        song = song.rename(song.with_name("b.mp3"))
        stock()
        assert (unheard(catalogue), trusted(song).data) == ([], b"whole")
    os.utime(song, (1, 1))
    assert trusted(song) is None
    stock()
    assert (unheard(catalogue), trusted(song)) == ([song.name], None)
    again = hear(song, data=b"edited")
    stock()
    assert (unheard(catalogue), trusted(song)) == ([], again)


def test_a_rename_does_not_hide_a_change(catalogue, stock, song, hear):
    hear(song)
    os.utime(song, (1, 1))
    stock()
    song.rename(song.with_name("b.mp3"))
    stock()
    assert unheard(catalogue) == ["b.mp3"]


def test_a_change_of_permissions_costs_a_healthy_song_no_hearing(catalogue, stock, song, hear, trusted):
    outcome = hear(song)
    song.chmod(0o600)
    stock()
    assert (unheard(catalogue), trusted(song)) == ([], outcome)


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flaw_stands_until_a_repair_even_one_that_keeps_the_time(catalogue, stock, song, hear, trusted, flaw):
    outcome = hear(song, **FLAWS[flaw])
    stock()
    assert (unheard(catalogue), trusted(song)) == ([], outcome)
    stamp = file_stamp(song)
    while file_stamp(song) == stamp:  # the file system's clock moves in steps
        overwrite_keeping_time(song, song.read_bytes())
    assert trusted(song) is None
    stock()
    assert unheard(catalogue) == ["a.mp3"]


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flawed_file_and_its_repaired_copy_each_have_their_own_record(catalogue, stock, song, hear, trusted, flaw):
    flawed = hear(song, **FLAWS[flaw])
    repaired = shutil.copy2(song, song.with_name("b.mp3"))
    stock()
    assert (unheard(catalogue), trusted(repaired)) == (["b.mp3"], None)
    whole = hear(repaired)
    records = [(each.error, each.warnings) for each in catalogue.search()[1]]
    assert records == [(flawed.error, flawed.warnings), (None, ())]
    assert (unheard(catalogue), trusted(repaired)) == ([], whole)
    assert trusted(song) != whole


def test_a_room_lists_a_hubs_failure_for_the_same_file_alone(catalogue, songs, song, hear, tmp_path):
    hear(song, **FLAWS["failed"])
    (tmp_path / "room").mkdir()
    room = Catalogue(tmp_path / "room", [songs])
    room.keep_note("hearing", "v1")
    assert room.keep_page(catalogue.hearings_after(0, 9)[1], catalogue.sightings_after(0, 9)[1], "v1") == 1
    shutil.copy(song, song.with_name("b.mp3"))
    scan(room, songs, settle=0)
    assert [each.state for each in room.search()[1]] == ["failed", "new"]


def test_a_damaged_hearing_from_elsewhere_undoes_no_whole_one(catalogue, song, hear, trusted):
    whole = hear(song)
    catalogue.keep_page([whole._replace(**FLAWS["damaged"])], [], "v1")
    assert trusted(song) == whole


def test_a_room_reads_a_file_that_looks_like_two_of_the_hubs(catalogue, songs, stock):
    (path := songs / "0001.mp3").write_text("ours")
    os.utime(path, (9, 9))
    catalogue.keep_page([], [("0001.mp3", 4, 9, song_id(path)), ("0001.mp3", 4, 9, "on another disk")], "v1")
    stock()
    assert catalogue.search()[1][0].id == song_id(path)
