from dataclasses import replace

import msgpack
import numpy as np
import pytest

from banwu.stage import wire
from banwu.stage.beats import beat_at
from banwu.stage.lights import IDLE_LIGHTS
from banwu.terms import LABELS, STYLES, Section
from tests.box.made_up import angle, ramp


@pytest.mark.parametrize(("time", "expected"), [(3.21, 0.321), (-4, 0), (20, 2), (99, 2)])
def test_poses_lie_between_frames_and_hold_at_the_ends(time, expected):
    poses = wire.poses_at(ramp(3), time)
    assert angle(poses) == pytest.approx([expected] * 3, abs=1e-4)
    assert poses.hips[:, 0].tolist() == [0, 1, 2]


def test_a_frame_reads_with_any_messagepack_library():
    frame = msgpack.unpackb(wire.encode(wire.frame_at(ramp(2), 1.125, "song")))
    assert {"type": "frame", "v": 1, "song": "song", "time": 1.125, "beat": 1.25}.items() <= frame.items()
    assert [len(dancer["rotations"]) for dancer in frame["dancers"]] == [88, 88]


@pytest.mark.parametrize(
    ("time", "expected"),
    [(0.2, (None, None, None)), (0.7, (0, None, None)), (1, (1, 0, 1)), (2.9, (4, 0, 4)), (9.6, (18, 4, 2))],
)
def test_the_state_counts_beats_and_bars(time, expected):
    state = wire.state_at(ramp(), time, wire.State(mode="dancing"))
    assert (state.beat, state.bar, state.beat_in_bar) == expected
    assert state.section.label == ("chorus" if time > 9 else "verse")


def test_free_time_has_no_beat():
    assert [beat_at([0, 1, 11, 12], time) for time in (0.5, 5, 11.5)] == [0.5, None, 2.5]


def lights(dance, time, mode="dancing"):
    return wire.state_at(dance, time, wire.State(mode=mode)).lights


def flashes(dance, step=0.01):
    """The times at which a renderer that follows the state sees `pulse` take a new number."""
    times = np.arange(-step, dance.duration, step)
    pulses = [lights(dance, time).pulse for time in times]
    return times[1:][np.not_equal(pulses[1:], pulses[:-1])]


def test_a_chorus_swaps_the_colours_and_is_the_brightest_section():
    dance = replace(ramp(), sections=tuple(Section(at, at + 1, label, 0) for at, label in enumerate(LABELS)))
    others = {label: lights(dance, at) for at, label in enumerate(LABELS)}
    chorus = others.pop("chorus")
    assert {(other.secondary, other.primary) for other in others.values()} == {(chorus.primary, chorus.secondary)}
    assert chorus.energy > max(other.energy for other in others.values())


def test_each_style_has_colours_of_its_own():
    backgrounds = {lights(replace(ramp(), style=style), 1).background for style in STYLES}
    assert len(backgrounds | {wire.State().lights.background}) == len(STYLES) + 1


def test_a_paused_song_keeps_its_colours_and_does_not_pulse():
    dancing, paused = lights(ramp(), 3), lights(ramp(), 3, "paused")
    assert (dancing.pulse, paused.pulse) == (5, None)
    assert paused.primary == dancing.primary != IDLE_LIGHTS.primary


def test_a_frame_of_a_preview_has_the_lights_of_the_show():
    assert wire.frame_at(ramp(), 9.6).lights == lights(ramp(), 9.6)


@pytest.mark.parametrize(("tempo", "gap"), [(120, 0.5), (160, 0.375), (200, 0.6)])
def test_lights_pulse_on_each_beat_or_on_every_other_in_a_fast_song(tempo, gap):
    dance = replace(ramp(seconds=10), tempo=tempo, beats=tuple(np.arange(0, 10, 60 / tempo)))
    assert np.diff(flashes(dance)) == pytest.approx(gap, abs=0.011)


def test_lights_do_not_pulse_in_free_time():
    dance = replace(ramp(seconds=10), beats=(0.5, 1, 1.5, 8, 8.5, 9))
    assert flashes(dance) == pytest.approx([0.5, 1, 8, 8.5], abs=0.011)


@pytest.mark.parametrize("seed", range(5))
def test_no_beats_make_three_flashes_a_second(seed):
    random = np.random.default_rng(seed)
    beats = tuple(np.cumsum(random.uniform(0.02, 0.5, 60)))
    dance = replace(ramp(seconds=10), tempo=random.uniform(60, 300), beats=beats)
    assert 1 / 3 < np.diff(flashes(dance)).min() < 0.6
