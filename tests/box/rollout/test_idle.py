from pathlib import Path

import pytest

from banwu.box.ear.input_meter import InputMeter, InputStatus
from banwu.box.live.show import Show
from banwu.box.rollout.idle import IdleWatch, has_unseen_song
from banwu.box.songs.titles import Song
from banwu.box.state.config import parse
from banwu.stage import wire
from banwu.stage.outputs import Tick


def show_frame(watch, seconds, song=None, rate=0.0, **state):
    frame = wire.Frame(seq=0, clock=seconds, unix=0.0, song=song, time=None, rate=rate, beat=None, dancers=[])
    watch.publish(Tick(frame, wire.State(**state), None, seconds, ()))
    return watch.seconds()


@pytest.mark.parametrize(
    "use",
    [
        *({"mode": mode, "song": "a", "rate": 1.0} for mode in ("preparing", "dancing", "resting", "failed")),
        {"mode": "paused", "song": "a"},
        {"mode": "dancing", "by_ear": "live", "rate": 1.0},
        {"mode": "resting", "by_ear": "live"},
        {"taps": (wire.Tap(0, "cheer", None),)},
    ],
)
def test_any_song_or_tap_starts_the_idle_time_anew(use, clock):
    watch = IdleWatch(lambda: False, clock)
    assert [watch.seconds(), show_frame(watch, 500), show_frame(watch, 501, **use)] == [0, 500, 0]
    assert show_frame(watch, 511) == 10


def test_a_song_that_stays_paused_for_an_hour_has_been_left_behind(clock):
    watch = IdleWatch(lambda: False, clock)
    assert [show_frame(watch, at, "a", mode="paused") for at in (1, 3599, 3699)] == [0, 0, 100]
    assert show_frame(watch, 3700, "a", 1.0, mode="dancing") == 0


def test_music_counts_even_where_the_stage_shows_none(clock, tmp_path):
    show, meter = Show(None, lambda: parse({}, tmp_path)[0], None), InputMeter("card")
    watch = IdleWatch(lambda: has_unseen_song(show, meter), clock)
    show.stop_for(Song("", Path("not in the library.mp4"), "", ""))
    assert show_frame(watch, 100) == 0
    show.stop()
    assert show_frame(watch, 200) == 100
    meter.status = InputStatus("card", connected=True, mode="live")
    assert show_frame(watch, 300) == 0
