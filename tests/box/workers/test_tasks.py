"""What a worker makes of a song, beyond its sound."""

import pytest
from msgspec.structs import replace

from banwu.box.catalogue.catalogue import Outcome
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.decisions.songs import decided_for
from banwu.box.decisions.store import Store
from banwu.box.live.dance_requests import DanceRequests
from banwu.box.songs.locator import Locator, Name
from banwu.box.songs.song_numbers import load_numbers
from banwu.box.state.settings_file import SettingsFile
from banwu.box.upkeep.recordings import learn_recordings
from banwu.box.workers import tasks
from banwu.box.workers.cache import Cache
from banwu.music.prints.song_files import print_song
from banwu.music.recording import read_recording
from banwu.music.song import listen
from tests.scores import write_score
from tests.songs import write_song


@pytest.fixture
def request_for(state, catalogue):
    requests = DanceRequests(LiveSettings(SettingsFile(state), state), catalogue, Cache(state / "cache", 1e9))
    return lambda path: requests.for_song(Locator(catalogue, {}).locate(Name(path=str(path))))


def test_a_song_is_danced_from_its_earlier_hearing_until_it_is_heard_again(
    catalogue, songs, stock, request_for, monkeypatch
):
    monkeypatch.setattr("banwu.box.catalogue.hearings.EARLIER_VERSIONS", ("earlier",))
    request = request_for(write_song(songs / "a.wav", seconds=8))
    stock()
    earlier = listen(write_song(songs.parent / "other.wav", seconds=6))
    catalogue.keep_note("hearing", tasks.version())
    assert catalogue.keep_page([Outcome(request.song.id, "earlier", None, earlier.to_bytes())], [], tasks.version())
    assert tasks.prepare_dance(request, deliver=True).dance.duration == pytest.approx(6, abs=0.1)
    assert catalogue.count_unheard() == 1

    catalogue.keep(tasks.hear(request.song))
    catalogue.keep_page([Outcome(request.song.id, "earlier", None, earlier.to_bytes())], [], tasks.version())
    assert tasks.prepare_dance(request, deliver=True).dance.duration == pytest.approx(8, abs=0.1)


def test_the_genres_in_a_players_list_reach_the_dance(catalogue, songs, state, stock, request_for, monkeypatch):
    in_doubt = {"lyrical": 0.3, "tender": 0.2, "energetic": 0.2, "rock": 0.2, "rap": 0.1}
    monkeypatch.setattr("banwu.music.song.style_scores", lambda *_: in_doubt)
    song = write_song(songs / "1.wav", seconds=8)
    stock()
    assert tasks.prepare_dance(request_for(song), deliver=True).dance.style == "lyrical"
    (state / "list.csv").write_text("编号,文件名,类型,曲风\n1,1.WAV,合唱,说唱\n")
    load_numbers(catalogue, replace(SettingsFile(state).config.player, numbers=str(state / "list.csv")))
    assert tasks.prepare_dance(request_for(song), deliver=True).dance.style == "rap"


def test_a_heard_songs_recording_is_noted_without_reading_its_file_again(state, catalogue, songs, stock, request_for):
    song = request_for(write_song(songs / "a.mp3", seconds=4)).song
    stock()
    catalogue.keep_note("hearing", tasks.version())
    catalogue.keep(tasks.hear(song))
    recording = read_recording(song.path)
    song.path.unlink()
    learn_recordings(Store(state), catalogue, [song.id], 0)
    decided = decided_for(Store(state), song.id)
    assert (decided.recording, decided.seconds) == (recording.id, pytest.approx(recording.seconds, abs=0.1))


def test_a_score_is_heard_and_printed_as_if_it_were_played_for_each(songs, request_for):
    song = request_for(write_score(songs / "a.mid", bpm=120, bars=3)).song
    outcome = tasks.hear(song)
    assert (outcome.data, outcome.printed) == (listen(song.path).to_bytes(), print_song(song.path).to_stored())
