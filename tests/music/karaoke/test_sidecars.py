import pytest

from banwu.music.karaoke.sidecars import is_named_for, sidecars


def found(folder, song, *others):
    for name in (song, *others):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    named = [path for path in sidecars(folder / song) if is_named_for(path, folder / song)]
    return [str(path.relative_to(folder)) for path in named]


@pytest.mark.parametrize(
    "name",
    [
        "A - B.YRC",
        "A - B.en.vtt",
        "A - B.mp4.zh-Hans.srt",
        "A - B.eng.default.ass",
        "A - B - 215 - An Album_qm.qrc",
        f"A - B-{'0f' * 16}-1234-00000000.krc",
        "A - B (Lyrics).lrc",
        "Lyrics/A - B.lrc",
        "歌词/a - b.lrc",
    ],
)
def test_lyrics_are_found_under_the_names_that_downloaders_give(tmp_path, name):
    assert found(tmp_path, "A - B.mp4", name) == [name]


def test_another_songs_lyrics_and_a_translation_file_are_not_taken(tmp_path):
    others = ("A - B.de.mp4", "A - B.de.lrc", "A - B.live.lrc", "A - B - 215 - An Album_qmts.qrc")
    assert found(tmp_path, "A - B.mp4", *others) == []


def test_of_several_languages_the_original_comes_first_and_then_that_of_the_name(tmp_path):
    best_first = ["小路.lrc", "小路.ja-orig.vtt", "小路.zh-Hant.vtt", "小路.en.vtt"]
    assert found(tmp_path, "小路.mp4", *best_first) == best_first
