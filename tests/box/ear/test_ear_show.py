"""The ear's show beside a player's, with dances that arrive when the test says so."""

import time
from concurrent.futures import Future
from pathlib import Path

import pytest
from msgspec.structs import replace

from banwu.box.ear.ear_show import STAYS_BARRED, EarShow
from banwu.box.live.on_stage import HANDOVER, OnStage
from banwu.box.live.show import Show
from banwu.box.songs.titles import Song
from banwu.box.state.settings_file import SettingsFile
from banwu.box.workers.requests import DanceRequest, Findings, PreparedDance
from banwu.ear.moments import LiveDance, Moment
from banwu.errors import BanwuError
from banwu.music.labels import Labels
from banwu.stage.beats import beat_at
from tests.box.ear.learnt import SIGNAL
from tests.box.made_up import ramp
from tests.running_box import until

SONG, ANTHEM = Song("a", Path("/a.mp3"), "晴天", ""), Song("b", Path("/b.mp3"), "国歌", "")


class Room:
    """Its times are on the ear's clock."""

    def __init__(self, state):
        self.settings = replace(SettingsFile(state).settings, never_dance=("国歌",))
        self.origin, self.orders = time.monotonic(), []
        self.player = Show(self, lambda: self.settings, self.request_for)
        self.ear = EarShow(Show(self, lambda: self.settings, self.request_for), lambda: self.settings)
        self.on_stage = OnStage(self.player, self.ear)

    def request_for(self, song):
        return DanceRequest(song, self.settings.brief(0, song.id), Labels(), None, Path(), None)

    def dance(self, priority, request, deliver):
        self.orders.append(Future())
        return self.orders[-1]

    def hear_live(self, now, barred=False):
        live_dance = LiveDance(now - 1.25, ramp(seconds=5))
        self.ear.follow(Moment(now, "live", SIGNAL, live_dance=live_dance, barred=barred), self.origin, None)

    def hear(self, now, song, position, barred=False):
        self.ear.follow(Moment(now, "known", SIGNAL, song.id, position, 1.0, barred=barred), self.origin, song)

    def deliver(self):
        self.orders[-1].set_result(PreparedDance(None, ramp(), Findings()))
        until(lambda: self.ear.show.now_playing.dance)

    def scene(self, now):
        return self.on_stage.next_scene(self.origin + now)

    def seen(self, now):
        scene = self.scene(now)
        return scene.mode, scene.by_ear, scene.song


@pytest.fixture
def room(state):
    return Room(state)


def test_the_live_dance_goes_on_until_the_songs_own_is_ready_and_a_bar_begins(room):
    room.hear_live(0)
    room.hear(0.1, SONG, 5.1)
    assert room.seen(0.2) == ("dancing", "live", None)
    room.deliver()
    room.hear(0.5, SONG, 5.5)
    before = room.scene(1.95)
    after = room.scene(2.05)  # a bar of the song starts at 7 s
    assert (before.by_ear, after.by_ear, after.song) == ("live", "known", SONG)
    assert after.reading(room.origin + 2.05) == pytest.approx(7.05)
    assert after.revision > before.revision


def test_beats_are_counted_on_from_one_live_dance_to_the_next(room):
    counts = []
    for now in range(6):
        room.hear_live(now)
        scene = room.scene(now)
        counts.append(beat_at(scene.dance.beats, scene.reading(room.origin + now)))
    assert counts == pytest.approx([1.5 + 2 * now for now in range(6)])


def test_with_dancing_off_nothing_is_danced_live(room):
    room.settings = replace(room.settings, dancing=False)
    room.hear_live(0)
    assert room.seen(0) == ("resting", "live", None)


def test_a_barred_song_rests_at_once_and_also_while_it_is_lost(room):
    room.hear_live(0)
    room.hear(0.1, ANTHEM, 3)
    assert room.seen(0.1) == ("resting", "known", ANTHEM)
    room.hear_live(1)
    assert room.seen(1) == ("resting", "live", None)
    room.hear_live(STAYS_BARRED + 1)
    assert room.seen(STAYS_BARRED + 1) == ("dancing", "live", None)


def test_a_barred_recording_rests_her_whichever_song_it_is_taken_for_and_no_longer_than_it_plays(room):
    room.hear_live(0, barred=True)
    assert room.seen(0) == ("resting", "live", None)
    room.hear(0.1, SONG, 3, barred=True)
    room.deliver()
    assert room.seen(0.1) == ("resting", "known", SONG)
    room.hear(0.2, ANTHEM, 3, barred=True)
    room.hear_live(1)
    assert room.seen(1) == ("dancing", "live", None)


def test_the_ear_takes_over_from_a_player_whose_song_cannot_be_read(room):
    room.player.report(room.origin, SONG, 0, True)
    room.hear_live(0)
    assert room.seen(0) == ("preparing", None, SONG)
    room.orders[0].set_exception(BanwuError("is encrypted"))
    until(lambda: room.player.now_playing.error)
    assert room.seen(HANDOVER + 0.1) == ("dancing", "live", None)
    room.ear.stop()
    assert room.seen(HANDOVER + 0.2) == ("failed", None, SONG)


def test_a_missing_song_whose_name_is_barred_is_not_danced_by_ear(room):
    room.hear_live(0)
    room.player.stop_for(ANTHEM)
    assert room.seen(0) == ("idle", None, None)
    room.player.stop_for(SONG)
    assert room.seen(HANDOVER + 0.1) == ("dancing", "live", None)
