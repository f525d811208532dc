import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from banwu.music.pulse.bars import SHORTEST_FREE, lay_bars, means_between, with_downbeat
from banwu.music.pulse.tracking import Pulse


def pulse(first, positions, music, period=0.5):
    beats = first + period * np.arange(len(positions))
    steady = ((first, first + period * len(beats)),) if len(beats) else ()
    return Pulse(beats, np.array(positions, int), "4/4", 60 / period, steady, music)


def test_a_pickup_and_a_half_bar_are_bars_of_their_own():
    grid = lay_bars(pulse(0, [4, 1, 2, 3, 4, 1, 2, 1, 2, 3, 4], ((0, 5.5),)))
    assert np.diff(grid.lines).tolist() == [1, 4, 2, 4]
    assert grid.pickups.tolist() == [True, False, False, False]


def test_a_rubato_intro_and_a_ringing_end_are_counted_and_talk_is_not():
    grid = lay_bars(pulse(20, [1, 2, 3, 4] * 2, ((2, 6), (13, 27))))
    assert grid.steady[grid.lines[:-1]].tolist() == [False, False, False, True, True, False]
    assert (grid.starts[0], grid.ends[-1]) == (2, 27)
    gaps = grid.ends[:-1] != grid.starts[1:]
    assert (grid.ends[:-1][gaps].tolist(), grid.starts[1:][gaps].tolist()) == ([6], [13])


@pytest.mark.parametrize("seconds", [0.1, 2, 61])
def test_a_song_with_no_beat_gets_slow_even_counts(seconds):
    grid = lay_bars(pulse(0, [], ((0, seconds),)))
    assert not grid.steady.any()
    assert grid.ends - grid.starts == pytest.approx(min(seconds, 0.85), rel=0.2)


@given(st.floats(0, 20), st.integers(1, 30), st.integers(0, 3), st.floats(0, 20))
def test_bars_cover_the_music_and_keep_every_beat(lead, beats, phase, tail):
    end = lead + beats / 2 + tail
    heard = pulse(lead, (np.arange(beats) + phase) % 4 + 1, ((0, end),))
    grid = lay_bars(heard)
    assert grid.starts[grid.steady].tolist() == heard.beats.tolist()
    assert (grid.starts[0] < SHORTEST_FREE, grid.ends[-1]) == (True, end)
    assert grid.ends[:-1].tolist() == grid.starts[1:].tolist()
    assert set(np.diff(grid.lines)) <= {1, 2, 3, 4}


def test_a_marked_downbeat_moves_every_bar_line_and_keeps_a_half_bar():
    moved = with_downbeat(pulse(0, [1, 2, 3, 4, 1, 2, 1, 2, 3, 4, 1], ((0, 6),)), 3.6)
    assert moved.positions.tolist() == [4, 1, 2, 3, 4, 1, 2, 1, 2, 3, 4]


def test_means_count_parts_of_frames():
    means = means_between(np.array([0.0, 10, 20]), 2, np.array([0, 0.25, 9]), np.array([1, 0.75, 10]))
    assert means == pytest.approx([5, 5, 20])
