"""`banwu label --list`, and reading that back onto a library that has changed."""

import os

import pytest

from tests.command_line import invoke
from tests.songs import retag, write_song


@pytest.fixture
def library(tmp_path):
    return tmp_path / "library"


@pytest.fixture
def banwu(tmp_path):
    return lambda *arguments, state="state": invoke(*arguments, "--state", tmp_path / state)


@pytest.fixture
def backup(banwu, tmp_path):
    def write(columns=None):
        """Release 0.1 wrote seven columns."""
        lines = banwu("label", "--list").stdout.splitlines()
        (tmp_path / "labels.csv").write_text("\n".join(",".join(line.split(",")[:columns]) for line in lines))
        return tmp_path / "labels.csv"

    return write


def labels_on_new_box(banwu, *songs):
    return [banwu("label", song, state="new").stdout.strip().rpartition(": ")[2] for song in songs]


def songs_in(library, *names):
    return [write_song(library / name, seconds=4, key=key) for key, name in enumerate(names)]


@pytest.mark.parametrize("columns", [7, None])
def test_labels_follow_their_songs_through_a_renumbering(banwu, backup, library, columns):
    first, second = songs_in(library, "1.mp3", "2.mp3")
    banwu("label", first, "--style", "rap")
    sheet = backup(columns)
    first.rename(library / "3.mp3")
    second.rename(first)
    assert banwu("label", "--csv", sheet, state="new").exit_code == 0
    assert labels_on_new_box(banwu, first, library / "3.mp3") == ["no labels", "style rap"]


def test_a_row_whose_song_is_gone_is_named_and_lands_on_no_other(banwu, backup, library, tmp_path):
    first, second, third = songs_in(library, "1.mp3", "2.mp3", "3.mp3")
    banwu("label", first, "--style", "rap")
    banwu("label", third, "--style", "rock")
    sheet = backup()
    away = first.rename(tmp_path / "elsewhere.bak")
    second.rename(first)
    third.rename(second)
    result = banwu("label", "--csv", sheet, state="new")
    assert (result.exit_code, "labelled 1 song" in result.stdout) == (1, True)
    assert f"line 2: {first}: no file is that song" in result.stderr
    assert labels_on_new_box(banwu, first, second, away) == ["no labels", "style rock", "style rap"]


def test_songs_that_were_retagged_and_moved_are_found_by_their_sound(banwu, backup, library):
    song, _ = songs_in(library, "1.mp3", "2.mp3")
    banwu("label", song, "--style", "rap")
    sheet = backup()
    (library / "pop").mkdir()
    moved = retag(song, title="Another title").rename(library / "pop/7.mp3")
    assert banwu("label", "--csv", sheet, "--songs", library, state="new").exit_code == 0
    assert labels_on_new_box(banwu, moved) == ["style rap"]


@pytest.mark.parametrize(("old", "new", "columns"), [("x.mpg", "x.mp4", 7), ("x.mpg", "x.mp4", None)])
def test_labels_are_carried_over_a_re_encoding(banwu, backup, library, old, new, columns):
    (song,) = songs_in(library, old)
    banwu("label", song, "--style", "rap")
    sheet = backup(columns)
    song.unlink()
    (encoded,) = songs_in(library, new)
    assert banwu("label", "--csv", sheet, state="new").exit_code == 0
    assert labels_on_new_box(banwu, encoded) == ["style rap"]


def test_a_song_of_another_length_is_no_re_encoding(banwu, backup, library):
    (song,) = songs_in(library, "x.mpg")
    banwu("label", song, "--style", "rap")
    sheet = backup()
    song.unlink()
    other = write_song(library / "x.mp4", seconds=6)
    assert banwu("label", "--csv", sheet, state="new").exit_code == 1
    assert labels_on_new_box(banwu, other) == ["no labels"]


def test_a_name_in_gbk_is_listed_so_that_it_reads_back(banwu, backup, library):
    (song,) = songs_in(library, os.fsdecode("月亮代表我的心.mp3".encode("gbk")))
    banwu("label", song, "--style", "rap")
    assert "月亮代表我的心.mp3,rap" in backup(columns=2).read_text()
    assert banwu("label", "--csv", backup(columns=2), state="new").exit_code == 0
    assert labels_on_new_box(banwu, song) == ["style rap"]


def test_a_retagged_song_keeps_its_labels_and_its_backup_has_the_newer(banwu, backup, library):
    (song,) = songs_in(library, "x.mp3")
    banwu("label", song, "--style", "rap", "--tempo", "90")
    retag(song, title="Another title")
    assert "style rap, tempo 90" in banwu("label", song).stdout
    banwu("label", song, "--style", "rock")
    assert len(backup().read_text().splitlines()) == 2
    banwu("label", "--csv", backup(), state="new")
    assert labels_on_new_box(banwu, song) == ["style rock, tempo 90"]


def test_an_earlier_label_is_listed_and_brought_back(banwu, library):
    (song,) = songs_in(library, "x.mp3")
    for style in ("rap", "rock", "auto"):
        banwu("label", song, "--style", style)
    taken_back, rock, rap = banwu("history", song).stdout.splitlines()
    assert (f"* {song} style: taken back" in taken_back, '"rock"' in rock, "*" in rock) == (True, True, False)
    assert banwu("history", "--restore", rap.split()[0]).exit_code == 0
    assert "style rap" in banwu("label", song).stdout
    assert "no value number 99" in banwu("history", "--restore", "99").stderr
