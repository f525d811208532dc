import os
from pathlib import Path

import pytest

from banwu.box.songs.titles import readable, title_and_artist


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
    ],
)
def test_a_file_name_gives_title_and_artist(path, title, artist):
    assert title_and_artist(Path(path)) == (title, artist)


def test_a_gbk_name_in_a_utf8_folder_reads_as_chinese():
    assert readable(os.fsdecode("/歌库/".encode() + "邓丽君-甜蜜蜜.mpg".encode("gbk"))) == "/歌库/邓丽君-甜蜜蜜.mpg"
