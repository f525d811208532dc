import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from banwu.stage.dmx.levels import Levels
from banwu.stage.dmx.patch import read_fixtures
from banwu.stage.lights import SHORTEST_GAP, Lights
from banwu.stage.wire import State

RATE = 30


def dancing(pulse=None, energy=1.0, primary="#ff0000", mode="dancing"):
    return State(mode=mode, lights=Lights("#000000", primary, "#0000ff", energy, 1.0, pulse, SHORTEST_GAP))


def shown(states, *fixtures):
    levels = Levels(read_fixtures(fixtures))
    return np.array([list(levels.at(index / RATE, state)) for index, state in enumerate(states)])


def test_lamps_take_the_two_colours_in_turn_and_leave_other_channels_dark():
    last = shown([dancing()] * 120, "rgb at 1 x2", "drgb0 at 11")[-1]
    assert np.flatnonzero(last).tolist() == [0, 5, 10, 11]
    assert last[10] == 255


def test_a_chorus_is_brighter_than_a_verse():
    verse, chorus = (shown([dancing(energy=energy)] * 120, "dimmer at 1")[-1, 0] for energy in (0.45, 1))
    assert 0 < verse < 0.8 * chorus


def test_each_pulse_is_a_flash():
    red = shown([dancing(pulse=index // 15) for index in range(120)], "rgb at 1")[:, 0]
    assert (np.flatnonzero(np.diff(red) > 50) + 1).tolist() == list(range(15, 120, 15))


def test_the_light_turns_warm_and_steady_when_the_dance_pauses():
    after = shown([dancing(pulse=1)] * 60 + [dancing(mode="paused")] * 180, "rgb at 1 x2", "rgbw at 7")[-60:]
    red, green, blue = after[-1, 3:6]
    assert red > green > blue > 0
    assert np.ptp(after, axis=0).max() <= 1
    assert after[-1, 6:10].tolist() == [red - blue, green - blue, 0, blue]


STATES = st.builds(
    dancing,
    pulse=st.none() | st.integers(0, 5),
    energy=st.floats(0, 1),
    primary=st.sampled_from(["#ff0000", "#00ffff"]),
    mode=st.sampled_from(["dancing", "idle"]),
)


@given(st.lists(STATES, min_size=40, max_size=90))
def test_whatever_the_states_do_no_second_has_more_than_three_flashes(states):
    lamps = shown(states, "rgb at 1 x2", "dimmer at 7")
    leaps = np.diff(lamps, axis=0).max(axis=1) > 25  # a tenth of full light, from which a change counts as a flash
    assert np.convolve(leaps, np.ones(RATE), "valid").max() <= 3
