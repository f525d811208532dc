import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice

import pytest

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.songs import scan as scanning
from banwu.box.songs import watch
from banwu.box.songs.file_stamp import file_stamp
from banwu.box.songs.scan import scan
from banwu.box.workers.tasks import hear
from banwu.errors import FileError
from tests.songs import write_song


def titles(catalogue, query="", **options):
    return [song.title for song in catalogue.search(query, **options)[1]]


def only(catalogue):
    (song,) = catalogue.search()[1]
    return song


def test_a_name_that_is_not_utf_8_is_noticed_and_does_not_end_the_watch(songs):
    changes = watch._changes(songs)
    for name in ("晴天.mp3".encode("gbk"), b"next.mp3"):
        while next(changes):
            pass
        (songs / os.fsdecode(name)).touch()
        assert any(islice(changes, 10))


def test_a_scan_finds_songs_and_nothing_else(catalogue, songs, stock, tmp_path):
    (tmp_path / "secret.mp3").write_text("x")
    (songs / "link.mp3").symlink_to(tmp_path / "secret.mp3")
    (songs / "loop").symlink_to(songs)
    os.mkfifo(songs / "pipe.mp3")
    stock("a.MP3", "a.lrc", "a.mid", "deep/er/b.DAT", "c.kar", "._a.mp3", "$RECYCLE.BIN/d.mp3")
    assert titles(catalogue) == ["a", "b", "c"]


def test_a_rescan_with_no_changes_reads_no_song_and_writes_nothing(catalogue, songs, stock, monkeypatch):
    stock("a.mp3")
    stamp = catalogue.file.stamp()
    monkeypatch.setattr(scanning, "song_id", None)
    scan(catalogue, songs)
    assert catalogue.file.stamp() == stamp


def test_a_renamed_song_keeps_its_hearing(catalogue, songs, stock):
    stock("old.mp3")
    catalogue.keep(Outcome(only(catalogue).id, "v1", None, b"heard"))
    (songs / "old.mp3").rename(songs / "new.mp3")
    stock()
    assert (only(catalogue).title, only(catalogue).state) == ("new", "heard")


def test_a_missing_disk_deletes_nothing_and_costs_nothing_on_its_return(catalogue, songs, stock, monkeypatch):
    stock("a.mp3")
    catalogue.keep(Outcome(only(catalogue).id, "v1", None, b"heard"))
    away = songs.rename(songs.with_name("away"))
    stock()
    assert (catalogue.census().songs, catalogue.census().folders[0].present) == (0, False)
    away.rename(songs)
    monkeypatch.setattr(scanning, "song_id", None)
    stock()
    assert (only(catalogue).state, catalogue.census().folders[0].present) == ("heard", True)


def test_a_file_that_is_still_being_copied_waits(catalogue, songs, stock, monkeypatch):
    (songs / "done.mp3").write_text("whole")
    (songs / "copying.mp3").write_text("half")
    monkeypatch.setattr(scanning.time, "sleep", lambda _: (songs / "copying.mp3").write_text("half and more"))
    assert scan(catalogue, songs) == 1
    assert titles(catalogue) == ["done"]
    monkeypatch.undo()
    stock()
    assert titles(catalogue) == ["copying", "done"]


def test_a_failure_stands_until_the_file_or_the_models_change(catalogue, songs, stock):
    stock("a.mp3")
    catalogue.keep(Outcome(only(catalogue).id, "v1", "is silent", None), heard_from=file_stamp(songs / "a.mp3"))
    assert (only(catalogue).error, catalogue.unheard(), titles(catalogue, state="failed")) == ("is silent", [], ["a"])
    catalogue.keep_note("hearing", "v2")
    assert len(catalogue.unheard()) == 1
    catalogue.keep_note("hearing", "v1")
    (songs / "a.mp3").write_text("a better copy")
    stock()
    assert len(catalogue.unheard()) == 1


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("晴", ["晴天"]),
        ("周杰伦 晴天", ["晴天"]),
        ("邓丽君", ["月亮代表我的心", "甜蜜蜜"]),
        ("鄧麗君", ["月亮代表我的心", "甜蜜蜜"]),
        ("yldb", ["月亮代表我的心"]),
        ("tianmimi", ["甜蜜蜜"]),
        ("ＢＥＹＯＮＣＥ", ["Halo 100%"]),
        ("%", ["Halo 100%"]),
        ("' OR 1 --", []),
        ("情", []),
        ("情天", ["晴天"]),
        *(
            (query, ["甜蜜蜜"])
            for query in ("dljtmm", "tmmdlj", "tian'mi'mi", "邓丽君-甜蜜蜜", "《甜蜜蜜》", "邓丽君tmm")
        ),
    ],
)
def test_search_takes_what_people_type(catalogue, stock, query, found):
    gbk = os.fsdecode("邓丽君-月亮代表我的心.mpg".encode("gbk"))
    stock("周杰伦-晴天.mkv", gbk, "鄧麗君 - 甜蜜蜜.mp4", "Beyoncé - Halo 100%.mp3")
    assert titles(catalogue, query) == found


@pytest.mark.parametrize(
    ("query", "found"),
    [
        *((query, ["成都"]) for query in ("chengdu", "chengdou", "xinyuetuan", "xinletuan", "xytcd", "信樂團成都")),
        *((query, ["快乐女孩"]) for query in ("kuailenvhai", "kuailenuhai", "kuai le nü hai", "klnh")),
        ("changcheng", ["长城"]),
        ("cc", ["长城", "Accent"]),
        ("粤语", ["长城"]),
        ("acdc", ["Accent"]),
        ("Accent.mkv", ["Accent"]),
    ],
)
def test_search_takes_every_reading_and_puts_whole_names_first(catalogue, stock, query, found):
    stock("信乐团-成都.mkv", "某人-快乐女孩.mkv", "Beyond-长城-粤语-流行.mkv", "AC.DC - Accent.mkv")
    assert titles(catalogue, query) == found


def test_a_folders_tags_show_that_its_titles_come_first(catalogue, songs, stock):
    write_song(songs / "Boats - One Band.mp3", seconds=1, tags={"title": "Boats", "artist": "One Band"})
    stock("Lanterns - Other Band.mp3")
    assert titles(catalogue) == ["Boats", "Lanterns"]


def test_a_new_file_that_shows_the_pattern_renames_those_beside_it(catalogue, stock):
    stock("Boats - Some Band.mkv", "Lanterns - Some Band.mkv")
    assert titles(catalogue) == ["Some Band", "Some Band"]
    stock("Morning - Some Band.mkv")
    assert titles(catalogue) == ["Boats", "Lanterns", "Morning"]


def test_a_songs_own_tags_correct_a_name_that_was_misread(catalogue, songs, stock):
    write_song(songs / "Boats - Some Band.mp3", seconds=5, tags={"title": "Boats", "artist": "Some Band"})
    stock()
    catalogue.keep(hear(only(catalogue)))
    assert (only(catalogue).title, only(catalogue).artist) == ("Boats", "Some Band")


def test_pages_of_a_search_count_the_whole(catalogue, stock):
    stock(*(f"{letter}.mp3" for letter in "aBcde"))
    assert catalogue.search(limit=2, offset=1)[0] == 5
    assert titles(catalogue, limit=2, offset=1) == ["B", "c"]


def test_each_folder_is_listed_only_while_it_is_a_song_folder(catalogue, state, stock, tmp_path):
    stock("a.mp3")
    (other := tmp_path / "usb").mkdir()
    (other / "b.mp3").write_text("b")
    scan(both := Catalogue(state, [*catalogue.folders, other]), other, settle=0)
    assert (titles(both), titles(catalogue)) == (["a", "b"], ["a"])


@pytest.mark.parametrize("kept", [0, 4096])
def test_a_damaged_catalogue_is_set_aside_once_and_rebuilt(catalogue, stock, kept):
    stock("a.mp3")
    content = catalogue.file.path.read_bytes()
    catalogue.file.path.write_bytes(damaged := content[:kept] + b"\xaa" * (len(content) - kept))
    with ThreadPoolExecutor(4) as readers:
        list(readers.map(lambda _: catalogue.search(), range(4)))
    stock()
    assert titles(catalogue) == ["a"]
    assert catalogue.file.aside.read_bytes() == damaged


def test_a_newer_catalogue_is_refused_and_left_alone(catalogue):
    with closing(sqlite3.connect(catalogue.file.path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(FileError, match="newer banwu"):
        catalogue.file.refuse_newer()
    assert not catalogue.file.aside.exists()


def test_a_songs_own_tags_are_searched_and_stand_in_for_a_name_that_says_nothing(catalogue, songs, stock):
    for name in ("100234.mp3", "Band - Named.ogg"):
        tags = {"title": "甜蜜蜜".encode("gbk").decode("latin-1"), "artist": "Teresa Teng"}
        write_song(songs / name, seconds=5, tags=tags)
    stock()
    catalogue.keep(*(hear(song) for song in catalogue.search()[1]))
    (songs / "100234.mp3").rename(songs / "7.mp3")
    stock()
    assert titles(catalogue, "teresa 甜蜜") == ["Named", "甜蜜蜜"]


def test_a_recording_is_known_under_every_id_that_its_tags_have_given_it(catalogue, songs, stock):
    ids = []
    for title in ("first", "the second title"):
        write_song(songs / "a.mp3", seconds=5, tags={"title": title})
        stock()
        ids.append(only(catalogue).id)
        assert catalogue.recording_of(ids[-1]) == ""
        catalogue.keep(hear(only(catalogue)))
    assert len(set(ids)) == 2
    assert catalogue.songs_of(catalogue.recording_of(ids[0])) == sorted(ids)
