import pytest

from banwu.box.decisions.songs import Change, decide, decided_for
from banwu.box.decisions.store import Store
from banwu.box.decisions.twins import hand_on_labels
from banwu.box.labelling import decided_for_file, label_song
from banwu.box.songs.song_file import SongFile
from banwu.music.identity import song_id
from banwu.music.labels import Labels, Mark
from tests.command_line import invoke
from tests.running_box import running_box, until
from tests.songs import write_audio
from tests.tunes import as_track

MP3, VIDEO = "a" * 32, "b" * 32


@pytest.fixture
def store(state):
    return Store(state)


def labels(store, song):
    return decided_for(store, song).labels


def hand_on_both_ways(store):
    return hand_on_labels(store, MP3, VIDEO, 5), hand_on_labels(store, VIDEO, MP3, -5)


def test_times_move_by_the_offset_and_those_before_the_file_are_dropped(store):
    marks = (Mark(0, "intro"), Mark(3, "verse"), Mark(20, "chorus"))
    decide(store, Change(VIDEO, {"style": "rock", "downbeat": 1.0, "sections": marks}))
    assert hand_on_both_ways(store) == (False, True)
    assert labels(store, MP3) == Labels(style="rock", sections=(Mark(0, "verse"), Mark(15, "chorus")))
    assert hand_on_both_ways(store) == (False, False)


def test_a_correction_of_either_file_reaches_the_other_and_so_does_taking_it_back(store):
    decide(store, Change(MP3, {"downbeat": 1.0}))
    hand_on_both_ways(store)
    decide(store, Change(VIDEO, {"downbeat": 6.5}))
    hand_on_both_ways(store)
    assert labels(store, MP3) == Labels(downbeat=1.5)
    decide(store, Change(MP3, {"downbeat": None}))
    hand_on_both_ways(store)
    assert labels(store, VIDEO) == Labels()


def test_labels_that_each_file_was_given_apart_stay_apart(store):
    decide(store, Change(MP3, {"style": "rock"}))
    decide(store, Change(VIDEO, {"style": "rap"}))
    assert hand_on_both_ways(store) == (False, False)


def test_a_label_survives_encoding_again_when_the_old_file_is_deleted(tmp_path, songs):
    old = write_audio(songs / "a.mp3", as_track(1, 25))
    with running_box(tmp_path) as box:
        until(lambda: box.get("/api/songs?state=heard")["songs"])
        label_song(old, {"style": "rock", "downbeat": "1"}, box.state)
        old.unlink()
        stranger = write_audio(songs / "a.ogg", as_track(2, 25))
        new = song_id(write_audio(tmp_path / "b.m4a", as_track(1, 25, lead_in=2.3)).rename(songs / "b.m4a"))
        store = Store(box.state)
        until(lambda: labels(store, new).style == "rock")
        assert labels(store, new).downbeat == pytest.approx(3.3, abs=0.03)
        assert labels(store, song_id(stranger)) == Labels()


def test_with_no_box_running_precompute_carries_a_label_to_the_other_encoding(state, store, songs):
    label_song(write_audio(songs / "a.mp3", as_track(1, 25)), {"downbeat": "1"}, state)
    new = write_audio(songs / "b.m4a", as_track(1, 25, lead_in=2.3))
    assert invoke("precompute", songs, "--state", state, "--jobs", 1).exit_code == 0
    assert decided_for_file(SongFile(new), store).labels.downbeat == pytest.approx(3.3, abs=0.03)
