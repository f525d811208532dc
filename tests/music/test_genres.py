from pathlib import PurePath

import pytest

from banwu import analyze
from banwu.music.genres import genres_in_path, weighed
from banwu.music.hearing.hear import Hearing
from banwu.music.labels import Labels
from banwu.music.song import listen
from tests.songs import write_song

IN_DOUBT = {"lyrical": 0.4, "tender": 0.2, "energetic": 0.15, "rock": 0.15, "rap": 0.1}


def likeliest(likelihoods, genres):
    return next(iter(weighed(likelihoods, genres)))


@pytest.mark.parametrize(
    ("path", "style"),
    [
        ("/songs/伍佰-突然的自我-国语-摇滚.mkv", "rock"),
        ("/songs/00123_歌手_歌名_粵語_舞曲.mpg", "energetic"),
        ("/songs/Artist - Title (DJ版).mp3", "energetic"),
        ("/songs/Artist - Title - Hip-Hop.mp3", "rap"),
        ("/songs/说唱歌曲/a.mp3", "rap"),
        ("/songs/Bill Haley - Rock Around the Clock.mp3", "lyrical"),
        ("/songs/Kid Rock/Artist - Disco.mp3", "lyrical"),
        ("/songs/歌手-摇滚-国语.mp3", "lyrical"),
    ],
)
def test_a_genre_in_a_name_counts_and_a_title_or_an_artist_does_not(path, style):
    assert likeliest(IN_DOUBT, genres_in_path(PurePath(path))) == style


@pytest.mark.parametrize("genre", ["Hip-Hop/Rap", "HIP HOP", "國語 饒舌", "流行、嘻哈"])
def test_a_genre_is_read_however_it_is_written(genre):
    assert likeliest(IN_DOUBT, [genre]) == "rap"


def test_pop_settles_only_a_close_call_and_no_genre_overrules_a_network_that_is_sure():
    close_call = {"rock": 0.45, "energetic": 0.4, "lyrical": 0.1, "tender": 0.05, "rap": 0.0}
    sure = dict.fromkeys(IN_DOUBT, 0.0) | {"rock": 1.0}
    assert [likeliest(close_call, genres) for genres in ([], ["流行"])] == ["rock", "energetic"]
    assert [likeliest(sure, [genre]) for genre in ("流行", "抒情")] == ["rock", "rock"]


def test_a_genre_raises_its_style_in_an_analysis_and_a_label_outranks_it(tmp_path):
    hearing = listen(song := write_song(tmp_path / "a.wav", seconds=10))
    unlikeliest = analyze(song, hearing=hearing).styles[-1]
    assert analyze(song, hearing=hearing, genres=[unlikeliest]).styles.index(unlikeliest) < 3
    assert analyze(song, hearing=hearing, genres=["rap"], labels=Labels("tender")).style == "tender"


def test_the_likelihoods_follow_the_order_of_the_styles_and_a_label_leaves_no_doubt(tmp_path):
    hearing = listen(song := write_song(tmp_path / "a.wav", seconds=10))
    heard = analyze(song, hearing=hearing)
    likelihoods = [heard.likelihoods[style] for style in heard.styles]
    assert likelihoods == sorted(likelihoods, reverse=True)
    assert sum(likelihoods) == pytest.approx(1)
    assert likelihoods[1] > 0
    assert analyze(song, hearing=hearing, labels=Labels("tender")).likelihoods["tender"] == 1


@pytest.mark.parametrize("genre", ["Hip-Hop", "说唱".encode("gbk").decode("latin-1")])
def test_a_genre_in_the_tags_counts_and_stays_with_the_stored_hearing(tmp_path, monkeypatch, genre):
    monkeypatch.setattr("banwu.music.song.style_scores", lambda *_: IN_DOUBT)
    stored = listen(write_song(tmp_path / "a.mp3", seconds=8, tags={"genre": genre})).to_bytes()
    assert analyze(tmp_path / "gone.mp3", hearing=Hearing.from_bytes(stored)).style == "rap"
