from pathlib import Path

import pytest
from msgspec.structs import replace

from banwu.box.live.never_dance import never_danced
from banwu.box.songs.titles import Song
from banwu.box.state.settings_file import SettingsFile


@pytest.fixture
def rests(state):
    def rests(entry, name, **known):
        settings = replace(SettingsFile(state).settings, never_dance=(entry,))
        return never_danced(Song("a" * 32, Path("/songs", name), "listed title", ""), settings, **known)

    return rests


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        ("国歌", "中華人民共和國國歌.mp3"),
        ("國歌", "中华人民共和国国歌.mp3"),
        ("为什么", "為什麼.mp3"),
        ("跟着", "跟著感覺走.mp3"),
        ("乾", "乾隆.mp3"),
        ("/纪念/", "紀念/1.mp3"),
        ("国歌", "國歌/song.mp3"),
        ("ＡＮＴＨＥＭ", "The Anthem.mp3"),
    ],
)
def test_an_entry_holds_in_either_script_and_any_case(rests, entry, name):
    assert rests(entry, name)


@pytest.mark.parametrize(("entry", "name"), [("国歌", "过客.mp3"), ("国歌", "果哥.mp3"), ("songs", "1.mp3")])
def test_a_song_that_only_sounds_alike_or_lies_in_such_a_folder_is_danced(rests, entry, name):
    assert not rests(entry, name)


def test_an_entry_holds_by_tags_and_by_any_of_a_songs_ids(rests):
    assert rests("国歌", "1.mp3", tags=("國歌", ""))
    assert rests("a" * 32, "1.mp3")
    assert rests("b" * 32, "1.mp3", aliases=("b" * 32,))
    assert not rests("b" * 32, "1.mp3")
