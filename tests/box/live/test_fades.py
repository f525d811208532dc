import numpy as np
import pytest

from banwu import choreograph
from banwu.box.live.clock import Reading
from banwu.box.live.fades import Fader
from banwu.box.live.now_playing import NowPlaying, PendingChange
from banwu.choreo.previews import idle, preview_move
from banwu.library.starter import starter_moves
from banwu.motion.rig import BALL_HEIGHT
from banwu.motion.track import Track
from tests.body import Body
from tests.box.made_up import angle, ramp, turning
from tests.made_up import song

FRAME = 1 / 60


def run(*acts):
    """Each act is seconds and a dance with its reading, or None to idle. Returns the lead's angles and places."""
    fader, now, poses = Fader(turning(np.zeros(60))), 0.0, []
    for seconds, dance, reading in acts:
        for _ in range(round(seconds / FRAME)):
            poses.append(fader.dance(now, dance, reading, 0) if dance else fader.idle(now, 1))
            now += FRAME
    return np.array([angle(pose)[0] for pose in poses]), np.array([pose.hips[0, 0] for pose in poses])


def test_a_song_is_joined_at_its_place_with_no_pop():
    angles, _ = run((1, None, None), (0.5, ramp(), Reading(1, 10, 1)))
    assert np.abs(np.diff(angles)).max() < 0.08
    assert angles[-1] == pytest.approx((10.5 - FRAME) / 10, abs=1e-3)


def test_a_seek_blends_and_is_on_time_within_half_a_second():
    dance = ramp()
    angles, _ = run((1, dance, Reading(0, 0, 1)), (0.5, dance, Reading(1, 15, 1, jumps=1)))
    assert np.abs(np.diff(angles)).max() < 0.1
    assert angles[-1] == pytest.approx((15.5 - FRAME) / 10, abs=1e-3)


def test_a_pause_eases_into_idle_where_the_dancer_stands():
    angles, places = run((3, ramp(start=1, x=1.5), Reading(0, 0, 1)), (2, None, None))
    assert np.abs(np.diff(angles[120:])).max() < 0.05
    assert (angles[-1], places[-1]) == pytest.approx((0, 1.5), abs=1e-4)


def test_a_dancer_crosses_to_a_far_place_at_a_walk():
    _, places = run((1, None, None), (3, ramp(x=3), Reading(1, 0, 1)))
    assert np.abs(np.diff(places)).max() / FRAME < 2
    assert places[-1] == pytest.approx(3)


def test_dragging_a_slider_neither_pops_nor_piles_up():
    dance = ramp()
    drag = [(FRAME, dance, Reading(step * FRAME, step % 7 * 3, 1, jumps=step)) for step in range(1500)]
    assert np.abs(np.diff(run(*drag)[0])).max() < 0.1


def test_dancers_come_and_go():
    fader = Fader(turning(np.zeros(60)))
    assert len(fader.dance(0, ramp(5), Reading(0, 0, 1), 0)) == 5
    assert len(fader.dance(0.1, ramp(2), Reading(0, 0, 1), 0)) == 2
    fader.idle(0.2, 7)
    assert len(np.unique(fader.idle(9, 7).hips, axis=0)) == 7


def test_a_change_waits_for_its_bar_line_unless_the_song_is_paused():
    now_playing = NowPlaying(reading=Reading(rate=1), dance=ramp())
    change = PendingChange(now_playing.next_bar(3.2), resting=True)
    waiting = NowPlaying(reading=Reading(rate=1), changes=(change,))
    assert (change.at, waiting.at(4.99).resting, waiting.at(5).resting) == (5, False, True)
    assert NowPlaying(changes=(change,)).at(3.2).resting


@pytest.mark.parametrize("rest", [0, 0.3])
def test_no_toe_dips_under_the_floor_in_a_change_of_song(rest):
    old, new = (choreograph(song("verse:4 chorus:4", style=style)) for style in ("energetic", "lyrical"))
    for position in np.arange(1, 12, 1.3):
        fader, reading = Fader(idle()), Reading(9, 13 - position, 1)
        fader.dance(0, old, Reading(9, position, 1), 0)
        poses = [
            fader.idle(now, 1) if now < 9 + rest else fader.dance(now, new, reading, 0)
            for now in np.arange(9, 10, FRAME * 2)
        ]
        assert Body(Track.joined(poses)).both("Toes")[..., 1].min() > BALL_HEIGHT - 0.003


def test_a_dancer_steps_into_a_dance_and_out_of_it():
    dance = preview_move(starter_moves(), "walk-strut")
    fader, reading = Fader(idle()), Reading(1, 2, 1)
    poses = [fader.dance(now, dance, reading, 0) if 1 <= now < 3 else fader.idle(now, 1) for now in np.arange(150) / 30]
    assert Body(Track.joined(poses)).faults() == []
