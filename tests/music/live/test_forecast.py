import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from banwu.music.hearing.spectrogram import FPS
from banwu.music.live.forecast import Forecast, forecast
from banwu.music.live.likelihoods import Likelihoods
from banwu.music.live.steady_pulse import SteadyPulse


@given(st.floats(60, 200), st.floats(0, 1), st.sampled_from([3, 4]))
def test_an_even_pulse_is_carried_on_with_its_downbeats(tempo, phase, beats_per_bar):
    period, times = 60 / tempo, 100 + np.arange(10 * FPS) / FPS
    numbers = (times - 100) / period - phase
    beat = 0.9 * np.exp(-(((numbers - np.rint(numbers)) * period / 0.025) ** 2))
    downbeat = np.where(np.rint(numbers) % beats_per_bar == 0, 0.9, 0.05)
    pulse = forecast(Likelihoods(100, beat, downbeat, np.ones(len(times))))
    number = int(numbers[-1]) + 2
    time = 100 + (number + phase) * period
    assert pulse.time(pulse.nearest(time)) == pytest.approx(time, abs=0.02)
    assert pulse.count(pulse.nearest(time)) == number % beats_per_bar + 1
    assert pulse.sureness > 0.5


def test_a_slip_is_passed_over_and_a_lasting_change_is_followed():
    steady, on_beat, off_beat = SteadyPulse(), Forecast(0, 0.5, 4, 0.9), Forecast(0.25, 0.5, 4, 0.9)
    followed = []
    for step, heard in enumerate([on_beat, off_beat, on_beat, off_beat, off_beat, off_beat]):
        steady.consider(heard, 0.2 * step)
        followed.append(steady.pulse)
    assert followed == [on_beat] * 5 + [off_beat]


def test_a_faint_beat_keeps_a_pulse_going_but_starts_none():
    steady, faint = SteadyPulse(), Forecast(0, 0.5, 4, 0.2)
    steady.consider(faint, 0)
    assert steady.pulse is None
    steady.consider(Forecast(0, 0.5, 4, 0.9), 0.2)
    steady.consider(faint, 0.4)
    assert steady.pulse == faint
