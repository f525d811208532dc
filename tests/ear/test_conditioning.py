import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from banwu.ear.conditioning import Conditioner
from banwu.ear.input_meter import InputMeter
from banwu.errors import BanwuError
from banwu.music.hearing.spectrogram import SAMPLE_RATE


def tone(hertz, seconds, rate=SAMPLE_RATE):
    return np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate).astype(np.float32)


def mono_of(channels, rate=SAMPLE_RATE):
    return np.concatenate([step.mono for step in Conditioner().steps(np.array(channels), rate)])


def reading_of(sound):
    meter = InputMeter()
    return [meter.measure(step) for step in Conditioner().steps(sound[None].astype(np.float32), SAMPLE_RATE)][-1]


@given(st.sampled_from([8000, 11_025, 16_000, 44_100, 96_000]), st.lists(st.integers(0, 30_000), max_size=5))
def test_the_steps_keep_time_at_any_rate_and_in_blocks_of_any_size(rate, cuts):
    conditioner, sound = Conditioner(), tone(440, 1, rate)[None]
    steps = [step for block in np.split(sound, sorted(cuts), axis=1) for step in conditioner.steps(block, rate)]
    mono = np.concatenate([step.mono for step in steps])
    assert len(steps) == 10
    assert 0 <= conditioner.held_back < 0.005
    assert mono[100:] == pytest.approx(tone(440, 1)[100 : len(mono)], abs=0.02)


def test_the_clock_goes_on_when_another_card_has_another_format():
    conditioner, steps = Conditioner(), []
    for channels, rate in [(2, 44_100), (1, 96_000)] * 10:
        steps += conditioner.steps(np.tile(tone(440, 0.25, rate), (channels, 1)), rate)
    assert len(steps) == 50
    assert sum(len(step.mono) for step in steps) / SAMPLE_RATE == pytest.approx(5, abs=0.002)


@pytest.mark.parametrize(("left", "right", "loudness"), [(1, 1, 1), (1, -1, 1), (0, 1, 0.5), (0.5, -1, 0.75)])
def test_no_wiring_of_the_channels_cancels_the_sound(left, right, loudness):
    sound = tone(440, 1)
    assert np.abs(mono_of([left * sound, right * sound])).max() == pytest.approx(loudness, abs=0.01)


def test_samples_that_are_no_numbers_do_not_spread():
    sound = tone(440, 1, 48_000)
    sound[[10, 20, 30]] = np.nan, np.inf, 1e30
    assert np.abs(mono_of([sound, sound], 48_000)[SAMPLE_RATE // 10 :]).max() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(("shape", "rate"), [((100,), 48_000), ((0, 100), 48_000), ((2, 100), 0)])
def test_what_cannot_be_sound_is_refused(shape, rate):
    with pytest.raises(BanwuError, match="must"):
        list(Conditioner().steps(np.zeros(shape, np.float32), rate))


@pytest.mark.parametrize(
    ("sound", "signs"),
    [
        (0 * tone(440, 3) + 0.2, {"silent"}),
        (np.random.default_rng(0).normal(0, 0.0005, 3 * SAMPLE_RATE), {"silent"}),
        (0.001 * tone(440, 3) * tone(1, 3), set()),
        (0.02 * tone(50, 3), {"humming"}),
        (0.02 * np.sign(tone(60.1, 3)), {"humming"}),
        (0.2 * tone(98, 3), set()),
        (np.clip(2 * tone(440, 3), -1, 1), {"clipping"}),
    ],
    ids=["offset", "hiss", "quiet notes", "hum", "buzz", "a bass note near the mains", "overdriven"],
)
def test_the_meter_names_what_is_wrong_with_the_cable(sound, signs):
    reading = reading_of(sound)
    assert {sign for sign in ("silent", "clipping", "humming") if getattr(reading, sign)} == signs


def test_the_level_is_in_decibels_of_full_scale():
    assert reading_of(0.1 * tone(440, 3)).level == -23.0
