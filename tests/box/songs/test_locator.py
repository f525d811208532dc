import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from msgspec.structs import replace

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.songs import locator
from banwu.box.songs.locator import Ambiguous, Locator, Missing, Name, Outside
from banwu.box.songs.scan import scan
from banwu.box.songs.song_numbers import load_numbers, numbers_are_current
from banwu.box.state.settings_file import SettingsFile
from banwu.errors import FileError


@pytest.fixture
def locate(catalogue, songs, stock):
    stock("pop/a.mkv", "b.mp3", os.fsdecode("晴天.mpg".encode("gbk")))
    finder = Locator(catalogue, {"D:\\KTV": str(songs)})
    return lambda **name: finder.locate(Name(**name))


@pytest.fixture
def numbered(catalogue, songs, state, tmp_path):
    def numbered(text, encoding="utf-8"):
        (path := tmp_path / "numbers.csv").write_text(text, encoding)
        player = replace(SettingsFile(state).config.player, numbers=str(path), prefixes={"D:\\KTV": str(songs)})
        load_numbers(catalogue, player)
        return catalogue.note("numbers fault")

    return numbered


@pytest.mark.parametrize("path", ["{}/pop/a.mkv", "pop/a.mkv", "{}/pop/../pop/a.mkv", "d:\\ktv\\POP\\A.MKV"])
def test_a_song_is_found_however_a_player_writes_its_path(locate, songs, path):
    song = locate(path=path.format(songs))
    assert song.path == songs / "pop/a.mkv"
    assert locate(song=song.id) == song


def test_a_gbk_file_is_found_by_its_name_in_unicode(locate, songs):
    assert locate(path=f"{songs}/晴天.mpg").title == "晴天"


def test_a_song_that_no_scan_has_met_can_be_played(locate, songs):
    (songs / "new.mp3").write_text("new")
    assert locate(song=locate(path="new.mp3").id).title == "new"


@pytest.mark.parametrize(
    "path", ["{}/songs-2/x.mp3", "{}/songs-2/none.mp3", "../songs-2/x.mp3", "link.mp3", "way/x.mp3", "D:\\KTV\\..\\x"]
)
def test_no_path_leads_out_of_the_song_folders(locate, songs, tmp_path, path):
    (outside := tmp_path / "songs-2").mkdir()
    (outside / "x.mp3").write_text("x")
    (songs / "link.mp3").symlink_to(outside / "x.mp3")
    (songs / "way").symlink_to(outside)
    with pytest.raises(Outside):
        locate(path=path.format(tmp_path))


def test_an_id_does_not_name_what_has_taken_its_files_place(locate, songs):
    id = locate(path="b.mp3").id
    (songs / "b.mp3").write_text("another song altogether")
    with pytest.raises(Missing):
        locate(song=id)


def test_a_players_numbers_name_songs_and_give_them_titles(locate, numbered, catalogue):
    assert not numbered(
        "曲库清单\r\n歌曲编号;歌名;歌手;路径\r\n00123;甜蜜蜜;邓丽君;D:\\KTV\\pop\\a.mkv\r\n\r\nA7;;;b.mp3\r\n", "gbk"
    )
    assert locate(number=123) == locate(number="00123") == locate(path="pop/a.mkv")
    assert (locate(number=123).title, locate(number="a7").title) == ("甜蜜蜜", "b")
    assert [song.artist for song in catalogue.search("甜蜜")[1]] == ["邓丽君"]


def test_a_number_given_to_two_songs_is_reported_and_names_neither(locate, numbered):
    assert numbered("number,path\n1,b.mp3\n1,pop/a.mkv\n2,b.mp3\n") == "line 3: number 1 is also another song's"
    assert locate(number=2).title == "b"
    with pytest.raises(Missing):
        locate(number=1)


def test_a_list_that_cannot_be_read_leaves_the_last_one_in_use(locate, numbered):
    numbered("number,path\n2,b.mp3\n")
    assert "no header" in numbered("nonsense")
    assert locate(number=2).title == "b"


def test_a_dead_share_holds_only_a_few_threads(locate, monkeypatch):
    stuck, answer = threading.Semaphore(0), threading.Event()
    monkeypatch.setattr(locator, "STUCK", -1)
    monkeypatch.setattr(Locator, "_song", lambda *_: (stuck.release(), answer.wait(), Path("/none").stat()))
    with ThreadPoolExecutor(locator.MOST_STUCK) as threads:
        for _ in range(locator.MOST_STUCK):
            threads.submit(locate, path="b.mp3")
            stuck.acquire()
        try:
            with pytest.raises(FileError, match="does not answer"):
                locate(path="b.mp3")
        finally:
            answer.set()


@pytest.fixture
def two_disks(state, tmp_path):
    """D: and E: each hold a KTV\\0001.mp3 of their own, as numbers 100 and 200."""
    folders = [tmp_path / "d", tmp_path / "e"]
    for folder in folders:
        folder.mkdir()
        (folder / "0001.mp3").write_text(folder.name)
    (numbers := tmp_path / "numbers.csv").write_text(
        "number,path,title\n100,D:\\KTV\\0001.mp3,D\n200,E:\\KTV\\0001.mp3,E"
    )
    prefixes = {"D:\\KTV": str(folders[0]), "E:\\KTV": str(folders[1])}
    catalogue = Catalogue(state, folders)
    load_numbers(catalogue, replace(SettingsFile(state).config.player, numbers=str(numbers), prefixes=prefixes))
    return catalogue, Locator(catalogue, prefixes)


def scan_all(catalogue):
    for folder in catalogue.folders:
        scan(catalogue, folder, settle=0)


@pytest.mark.parametrize("scanned", [False, True])
def test_files_of_one_name_on_two_disks_are_two_songs(two_disks, scanned):
    catalogue, finder = two_disks
    if scanned:
        scan_all(catalogue)
        assert [(song.title, song.path.parent.name) for song in catalogue.search()[1]] == [("D", "d"), ("E", "e")]
    songs = [finder.locate(Name(number=number)) for number in (100, 200)]
    assert [(song.title, song.path.read_text()) for song in songs] == [("D", "d"), ("E", "e")]
    with pytest.raises(Ambiguous):
        finder.locate(Name(path="0001.mp3"))


@pytest.mark.parametrize("noticed", [False, True])
def test_no_other_disks_file_stands_in_for_one_that_is_unplugged(two_disks, tmp_path, noticed):
    catalogue, finder = two_disks
    (tmp_path / "e/only.mp3").write_text("e's own")
    scan_all(catalogue)
    (tmp_path / "e").rename(tmp_path / "unplugged")
    if noticed:
        scan_all(catalogue)
    (tmp_path / "d/only.mp3").write_text("a namesake")
    for name in (
        Name(number=200),
        Name(path="E:\\KTV\\0001.mp3"),
        Name(path=f"{tmp_path}/e/0001.mp3"),
        Name(path="only.mp3"),
    ):
        with pytest.raises(Missing):
            finder.locate(name)
    assert finder.locate(Name(number=100)).title == "D"


def test_a_number_given_to_namesakes_on_two_disks_names_neither(two_disks, state, tmp_path):
    catalogue, _ = two_disks
    (numbers := tmp_path / "twice.csv").write_text(f"number,path\n1,{tmp_path}/d/0001.mp3\n1,{tmp_path}/e/0001.mp3")
    player = replace(SettingsFile(state).config.player, numbers=str(numbers))
    load_numbers(catalogue, player)
    assert catalogue.numbers.get("1") is None
    assert numbers_are_current(catalogue, player)
    assert not numbers_are_current(Catalogue(state, catalogue.folders[:1]), player)


@pytest.mark.parametrize("on_disk", [b"New/Song.mp3", b"new/SONG.MP3", "新/晴天.mp3".encode("gbk")])
def test_a_listed_song_plays_before_any_scan_however_it_is_spelt(locate, numbered, songs, on_disk):
    numbered(f"number,path\n7,D:\\KTV\\{'New/Song.mp3' if on_disk.isascii() else '新/晴天.mp3'}")
    with pytest.raises(Missing):
        locate(number=7)
    (path := songs / os.fsdecode(on_disk)).parent.mkdir()
    path.write_text("just copied")
    assert locate(number=7).path == path


def test_songs_that_were_not_found_are_logged_once_and_named_until_found_or_old(catalogue, songs, caplog, monkeypatch):
    finder = Locator(catalogue, {})

    def miss(**name):
        with pytest.raises(Missing):
            finder.locate(Name(**name))

    for number in range(2 * locator.MOST_MISSES):
        miss(number=number)
    caplog.clear()
    miss(path="late.mp3")
    miss(path="late.mp3")
    assert (len(finder.misses()), str(finder.misses()[-1])) == (locator.MOST_MISSES, "late.mp3: no such file")
    assert caplog.text.count("late.mp3") == 1
    (songs / "late.mp3").write_text("late")
    finder.locate(Name(path="late.mp3"))
    assert "late.mp3" not in " ".join(map(str, finder.misses()))
    monkeypatch.setattr(locator, "MISS_SECONDS", 0)
    assert finder.misses() == []
