import os
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.prints import open_print_library
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.decisions.songs import Change, decide
from banwu.box.ear.learning.learnt_file import load_learnt, save_learnt
from banwu.box.ear.learning.learnt_songs import LearntSongs, note_played
from banwu.box.hub.messages import every_page
from banwu.box.live.dance_requests import DanceRequests
from banwu.box.songs.audio import sound_of
from banwu.box.songs.titles import Song
from banwu.box.state.settings_file import SettingsFile
from banwu.box.upkeep.recordings import learn_recordings
from banwu.box.workers import tasks
from banwu.box.workers.cache import Cache
from banwu.errors import BanwuError
from banwu.music.identity import song_id
from banwu.music.synth.instruments import RATE
from tests.box.ear.learnt import SIGNAL, follow, learn_from, stretches_of
from tests.songs import song_samples, write_song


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


def test_a_cleaner_hearing_replaces_the_first_and_keeps_its_name_labels_and_bar(state, song):
    clipped = np.clip(song[: 50 * RATE] * 8.0, -32768, 32767)
    learn_from(state, ("live", clipped), signal=replace(SIGNAL, clipping=True))
    LearntSongs(state, 0, lambda: "v1", lambda _: False).rename(follow(state)[0], "Band - Hymn")
    (first,) = follow(state)
    requests = DanceRequests(LiveSettings(SettingsFile(state), state), Catalogue(state), Cache(state / "cache", 1e9))
    requests.settings.change({"never_dance": [first.id]})
    decide(requests.settings.store, Change(first.id, {"style": "rap"}))
    learn_recordings(requests.settings.store, Catalogue(state), [first.id], 0)

    learn_from(state, ("known", song[: 50 * RATE], first.id))
    (state / "catalogue.sqlite").unlink()  # and with it all memory of the first file
    (cleaner,) = follow(state)
    assert (cleaner.id == first.id, cleaner.artist, cleaner.title) == (False, "Band", "Hymn")
    assert (requests.decided(cleaner.id).labels.style, requests.is_barred(cleaner)) == ("rap", True)

    learn_from(state, ("known", song[: 50 * RATE] // 2, cleaner.id))
    learn_from(state, ("known", clipped, cleaner.id), signal=replace(SIGNAL, clipping=True))
    assert follow(state) == [cleaner]


def test_a_hearing_without_the_singer_replaces_one_with(state, shared):
    def heard(path):
        return 32768 * np.concatenate(list(sound_of(shared / "data/music/mir1k" / path, RATE)), axis=1).T[: 50 * RATE]

    learn_from(state, ("live", heard("Ani_1.opus")))
    (sung,) = follow(state)
    learn_from(state, ("known", heard("backing/Ani_1.opus"), sung.id))
    (backing,) = follow(state)
    learn_from(state, ("known", heard("Ani_1.opus"), backing.id))
    assert [each.id for each in follow(state)] == [backing.id] != [sung.id]


def test_a_hearing_that_is_longer_because_somebody_sought_back_replaces_nothing(state, song):
    learn_from(state, ("live", song[: 50 * RATE]))
    (first,) = follow(state)
    learn_from(state, ("known", song[: 25 * RATE], first.id), ("known", song[: 50 * RATE], first.id))
    assert follow(state) == [first]


def test_a_worker_that_is_asked_to_hear_a_learnt_song_gives_what_was_learnt(state, song):
    learn_from(state, ("live", song[: 50 * RATE]))
    (listed,) = follow(state)
    assert tasks.hear(listed) == Catalogue(state).outcome(listed.id, "v1")._replace(version=tasks.version())
    save_learnt(msgspec.structs.replace(load_learnt(listed.path), hearing=b"garbled"), listed.path)
    assert tasks.hear(Song(song_id(listed.path), listed.path, "", "")).error == "is damaged"


def test_nothing_of_a_learnt_song_goes_to_a_room_or_into_an_export(state, song, songs, stock, catalogue):
    learn_from(state, ("live", song[: 50 * RATE]))
    follow(state)
    own = Song(song_id(write_song(songs / "a.wav", seconds=3)), songs / "a.wav", "", "")
    stock()
    catalogue.keep(tasks.hear(own))
    pages = list(every_page(catalogue))
    assert [hearing.song for page in pages for hearing in page.hearings] == [own.id]
    assert [sighting[-1] for page in pages for sighting in page.sightings] == [own.id]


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
