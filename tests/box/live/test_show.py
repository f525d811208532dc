"""The show with its workers' tasks run in a thread, so that a test can break them or hold them up."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.live.show import Show
from banwu.box.songs.locator import Locator, Name
from banwu.box.state.settings_file import SettingsFile
from banwu.box.workers import tasks
from banwu.box.workers.cache import Cache
from banwu.box.workers.requests import DanceRequest
from banwu.music.labels import Labels
from tests.running_box import until
from tests.songs import write_song


class WatchedShow(Show):
    """It notes every turn that the frame loop could have read."""

    def __setattr__(self, name, value):
        if name == "now_playing":
            self.__dict__.setdefault("published", []).append(value)
        super().__setattr__(name, value)


class Room:
    """A song has the style `tender`, and the alias `old id`, once its recording is known."""

    def __init__(self, state, songs, worker):
        self.state, self.worker = state, worker
        self.settings, self.catalogue = SettingsFile(state).settings, Catalogue(state, [songs])
        self.show = WatchedShow(self, lambda: self.settings, self.request_for)
        write_song(songs / "1.mp3", seconds=8, tags={"title": "國歌"})
        self.song = Locator(self.catalogue, {}).locate(Name(path="1.mp3"))

    def on_song(self, need, song, task, *args):
        return self.worker.submit(task, *args)

    def dance(self, need, request, deliver):
        return self.worker.submit(tasks.prepare_dance, request, deliver)

    def request_for(self, song):
        brief, labels = self.settings.brief(0, song.id), Labels()
        if self.catalogue.recording_of(song.id):
            brief, labels = replace(brief, aliases=("old id",)), Labels(style="tender")
        return DanceRequest(song, brief, labels, None, self.state, Cache(self.state / "cache", 1e9))

    def play(self):
        self.show.report(time.monotonic(), self.song, 0.0, False)
        return until(lambda: self.show.now_playing.dance)


@pytest.fixture
def room(state, songs):
    with ThreadPoolExecutor(1) as worker:
        yield Room(state, songs, worker)


def test_the_first_dance_on_stage_has_the_labels_that_the_hearing_led_to(room):
    room.play()
    assert {now_playing.dance.style for now_playing in room.show.published if now_playing.dance} == {"tender"}


def test_a_queued_song_is_ordered_anew_once_it_is_heard(room):
    room.show.enqueue(room.song)
    until(lambda: room.show.queue.get(room.song.id).request.labels.style == "tender")
    assert room.show.latest_preparation(room.song.id).future.result().file.exists()


@pytest.mark.parametrize("entry", ["国歌", "old id"])
def test_a_song_forbidden_by_what_its_hearing_tells_is_not_danced_for_one_frame(room, entry):
    room.settings = replace(room.settings, never_dance=(entry,))
    room.show.report(time.monotonic(), room.song, 0.0, True)
    until(lambda: room.show.now_playing.dance)
    assert {now_playing.mode(1.0) for now_playing in room.show.published if now_playing.song} == {
        "preparing",
        "resting",
    }


@pytest.mark.parametrize("step", ["analyze", "choreograph", "gather"])
def test_a_song_whose_dance_fails_gets_the_plain_one_until_the_fault_is_gone(room, monkeypatch, caplog, step):
    with monkeypatch.context() as broken:
        broken.setattr(tasks, step, lambda *_, **__: [][0])
        if step == "gather":
            broken.setattr("banwu.music.song.gather", tasks.gather)
        assert {choice.reason for choice in room.play().plan} == {"plain dance"}
    assert room.show.faults == {room.song.path: "IndexError: list index out of range"}
    assert "1.mp3: its own dance has failed" in caplog.text
    room.show.stop()
    assert "plain dance" not in {choice.reason for choice in room.play().plan}
    assert room.show.faults == {}
