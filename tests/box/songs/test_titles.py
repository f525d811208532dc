import os
from pathlib import Path

import pytest

from banwu.box.songs.naming import Names, names_in_folder, title_and_artist
from banwu.box.songs.titles import readable


@pytest.mark.parametrize(
    ("path", "title", "artist"),
    [
        ("/s/Queen - Don't Stop Me Now.mp4", "Don't Stop Me Now", "Queen"),
        ("/s/周杰伦-晴天-国语-流行.MKV", "晴天", "周杰伦"),
        ("/s/SC8123-04 - Jay-Z - 99 Problems.zip", "99 Problems", "Jay-Z"),
        ("/s/A-Lin - 给我一个理由忘记.mkv", "给我一个理由忘记", "A-Lin"),
        ("/s/Ob-La-Di.mp3", "Ob-La-Di", ""),
        ("/s/Adele - Hello---dQw4w9WgXcQ.mp4", "Hello", "Adele"),
        ("/s/Toto - Africa/song.opus", "Africa", "Toto"),
        ("/s/100234.mpg", "100234", ""),
        ("/s/U2 - One.mp3", "One", "U2"),
        ("/s/UB40 - Red Red Wine.mp3", "Red Red Wine", "UB40"),
        ("/s/12 - Some Band - Boats.mp3", "Boats", "Some Band"),
        ("/s/07. Some Band - Boats.mp3", "Boats", "Some Band"),
        ("/s/Some Band - 03 - Boats.mp3", "Boats", "Some Band"),
        ("/s/12 - Boats.mp3", "Boats", ""),
        ("/s/XY12-07 - Some Band - Lanterns.zip", "Lanterns", "Some Band"),
        ("/s/XY-1042 - Some Band - Morning.zip", "Morning", "Some Band"),
        ("/s/Some Band - Morning - XY-1042.zip", "Morning", "Some Band"),
        ("/s/Some Band - 22 - Pop.mp3", "22", "Some Band"),
        ("/s/311 - Amber.mp3", "Amber", "311"),
        ("/s/Some Band - Harbour - Part Two.mp3", "Some Band - Harbour - Part Two", ""),
        ("/Some Band/Some Band - Harbour - Part Two.mp3", "Harbour - Part Two", "Some Band"),
        ("/s/Some_Band_-_Boats.mp3", "Boats", "Some Band"),
        ("/s/某人-情歌-国语-流行.mkv", "情歌", "某人"),
        ("/s/某人-小路(MTV)-国语-网络.mkv", "小路", "某人"),
        ("/s/100234_國語_某人_小路.mpg", "小路", "某人"),
        ("/s/台語_男歌星_某人_小路_100234.mpg", "小路", "某人"),
        ("/s/[粤语]某人-小路.mpg", "小路", "某人"),
        ("/s/A-Lin-小路-国语.mpg", "小路", "A-Lin"),
        ("/s/某人《小路》.mp4", "小路", "某人"),
    ],
)
def test_a_file_name_gives_title_and_artist(path, title, artist):
    assert title_and_artist(Path(path)) == (title, artist)


@pytest.mark.parametrize(
    "pattern",
    [
        "{artist} - {title}",
        "{title} - {artist}",
        "{number} - {title} - {artist}",
        "{artist} - {number} - {title}",
        "国语-{title}-{artist}-流行-{number}",
    ],
)
def test_a_folder_is_read_by_the_pattern_that_its_names_share(pattern):
    songs = [("小路", "甲"), ("情歌", "甲"), ("1989", "甲"), ("远山", "5566"), ("河", "乙"), ("Rock", "乙")]
    paths = [
        Path("/s", pattern.format(title=title, artist=artist, number=100 + index) + ".mkv")
        for index, (title, artist) in enumerate(songs)
    ]
    assert names_in_folder(paths, {}) == songs


def test_a_title_keeps_its_hyphens_where_the_folder_knows_the_artist():
    paths = [Path("/s/Some Band - Harbour - Part Two.mp3"), Path("/s/12 - Some Band - Boats.mp3")]
    assert names_in_folder(paths, {}) == [("Harbour - Part Two", "Some Band"), ("Boats", "Some Band")]


def test_tags_outrank_what_recurs():
    covers = [Path(f"/s/{artist} - Boats.mp3") for artist in ("Ann", "Bob", "Cy")]
    assert names_in_folder(covers, {1: Names("Boats", "Bob")})[0] == ("Boats", "Ann")


def test_bare_hyphens_part_names_only_where_an_artist_recurs():
    assert names_in_folder([Path(f"/s/Ann-{title}.mp3") for title in "XYZ"], {})[0] == ("X", "Ann")
    assert names_in_folder([Path(f"/s/{title}.mp3") for title in ("Hi-Fi", "Re-Do", "X-Ray")], {})[0] == ("Hi-Fi", "")


def test_a_big5_name_reads_as_chinese():
    assert title_and_artist(Path(os.fsdecode("鄧麗君-甜蜜蜜.mpg".encode("big5")))) == ("甜蜜蜜", "鄧麗君")


def test_a_gbk_name_in_a_utf8_folder_reads_as_chinese():
    assert readable(os.fsdecode("/歌库/".encode() + "邓丽君-甜蜜蜜.mpg".encode("gbk"))) == "/歌库/邓丽君-甜蜜蜜.mpg"
