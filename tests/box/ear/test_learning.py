import os

import numpy as np
import pytest

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.prints import open_print_library
from banwu.box.ear.learning.learnt_file import load_learnt
from banwu.box.ear.learning.learnt_songs import LearntSongs, note_played
from banwu.box.songs.titles import Song
from banwu.errors import BanwuError
from banwu.music.synth.instruments import RATE
from tests.box.ear.learnt import follow, learn_from, stretches_of
from tests.songs import song_samples


@pytest.fixture(scope="module")
def song():
    return song_samples(seconds=70)


def noise(seconds):
    return np.random.default_rng(0).normal(0, 3000, (seconds * RATE, 2))


def test_talk_short_clips_and_library_songs_are_not_learnt(state, song):
    learn_from(state, ("idle", noise(50)), ("live", song[: 30 * RATE]), ("idle", noise(3)), ("known", song, "a file"))
    assert follow(state) == []


def test_noise_that_was_taken_for_music_is_not_learnt(state):
    learn_from(state, ("live", noise(50)))
    assert follow(state) == []


def test_a_song_of_which_the_card_lost_a_piece_is_not_learnt(song):
    assert stretches_of(("live", song[: 2 * RATE]), ("lost", None), ("live", song[3 * RATE : 55 * RATE])) == []


def test_what_is_said_in_a_break_of_the_music_leaves_no_trace(song):
    before, after = ("live", song[: 25 * RATE]), ("live", song[27 * RATE : 50 * RATE])
    (with_talk,) = stretches_of(before, ("idle", noise(2) * np.hanning(2 * RATE)[:, None]), after)
    (with_silence,) = stretches_of(before, ("idle", 0 * noise(2)), after)
    assert np.allclose(with_talk.bands, with_silence.bands, atol=1e-3)
    assert not with_talk.bands[round(25.1 * 50) : round(26.9 * 50)].any()


def test_a_learnt_song_outlives_the_catalogue_and_new_models_until_it_is_forgotten(state, song):
    learn_from(state, ("live", song[: 50 * RATE]))
    learnt = LearntSongs(state, 0, lambda: "v2", lambda _: False)
    learnt.rename(follow(state)[0], "周杰伦 - 晴天/雨天")
    (state / "catalogue.sqlite").unlink()
    follow(state)
    (listed,) = follow(state, version="v2")
    assert (listed.artist, listed.title, listed.state) == ("周杰伦", "晴天／雨天", "heard")
    assert open_print_library(state).prints_of([listed.id])[listed.id].duration == pytest.approx(48.5, abs=0.3)

    learnt.forget(listed)
    assert list(learnt.folder.iterdir()) == []
    outcome = Catalogue(state).outcome(listed.id, "v2")
    assert (outcome.data, outcome.printed.landmarks) == (None, b"")


def test_a_fuller_hearing_replaces_the_first_as_the_same_recording(state, song):
    learn_from(state, ("live", song[: 50 * RATE]))
    (first,) = follow(state)
    learn_from(state, ("known", song[: 48 * RATE], first.id), ("live", song[48 * RATE :]))
    (fuller,) = follow(state)
    assert load_learnt(fuller.path).seconds == pytest.approx(68.5, abs=0.2)
    catalogue = Catalogue(state)
    assert set(catalogue.songs_of(catalogue.recording_of(fuller.id))) >= {first.id, fuller.id}


def test_over_budget_the_song_played_longest_ago_goes_unless_it_is_barred(state, song):
    for start in range(3):
        learn_from(state, ("live", song[start * RATE : (start + 48) * RATE]))
    barred, old, recent = songs = follow(state)
    for age, each in enumerate(reversed(songs)):
        os.utime(each.path.parent, (0, age))
    note_played(recent)
    left = follow(state, budget=2.5 * old.path.stat().st_size, barred=[barred.id])
    assert {each.id for each in left} == {barred.id, recent.id}
    assert [each.id for each in follow(state, budget=1, barred=[barred.id])] == [barred.id]


def test_a_song_of_the_library_is_neither_renamed_nor_deleted(state, songs):
    (path := songs / "a.mp3").write_text("a song")
    learnt, song = LearntSongs(state, 0, lambda: "v1", lambda _: False), Song("a", path, "a", "")
    with pytest.raises(BanwuError, match="not learnt by ear"):
        learnt.forget(song)
    with pytest.raises(BanwuError, match="not learnt by ear"):
        learnt.rename(song, "b")
    assert path.exists()
