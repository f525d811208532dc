from pathlib import PurePath

import pytest

from banwu.music.dance_genres import dance_genres
from banwu.music.genres import genres_in_path
from banwu.terms import LyricLine, Syllable

CLASSICAL = ("煙雨江南 一葉孤舟", "紅塵裡 誰人撫琴", "提筆寫盡相思")


def lyrics(*lines):
    return [LyricLine((Syllable(4 * number, 4 * number + 3, line),)) for number, line in enumerate(lines)]


@pytest.mark.parametrize(
    ("path", "genres"),
    [
        ("古风/歌手-歌名.mkv", ("classical-chinese",)),
        ("songs/歌手-歌名-國語-中國風.mkv", ("classical-chinese",)),
        ("songs/歌手-歌名(广场舞版).mp4", ("square-dance",)),
        ("古風歌曲/歌手-歌名【DJ版】.mp4", ("classical-chinese", "slow-disco")),
        ("K-Pop/Band - Song.mp3", ("idol",)),
        ("songs/Band - Song [Cha-Cha].mp3", ("latin",)),
        ("songs/Billy Idol - Latin Lover.mp3", ()),
        ("摇滚/歌手-草原.mkv", ()),
    ],
)
def test_a_folder_or_a_name_states_a_genre_and_a_title_does_not(path, genres):
    assert dance_genres(genres_in_path(PurePath(path)), ()) == genres


def test_lyrics_full_of_classical_images_mark_a_song_that_states_no_genre():
    assert dance_genres(["流行"], lyrics(*CLASSICAL)) == ("classical-chinese",)
    assert dance_genres(["广场舞"], lyrics(*CLASSICAL)) == ("square-dance",)
    assert dance_genres([], lyrics(*["陪你走到天涯", "明月照着我的相思"] * 10)) == ()
