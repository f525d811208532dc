import numpy as np
import pytest

from banwu.box.ear.sample_clock import SampleClock

BLOCK = 0.02


@pytest.mark.parametrize("drift", [-1e-3, 0, 1e-3])
def test_the_time_of_a_sample_stays_right_through_drift_and_late_blocks(drift):
    clock, random = SampleClock(), np.random.default_rng(0)
    sound = np.arange(1, 10_000) * BLOCK
    heard = 500 + sound * (1 + drift)
    lateness = random.exponential(0.01, len(sound)) + 0.3 * (random.random(len(sound)) < 0.02)
    errors = []
    for seconds, truth, late in zip(sound, heard, lateness, strict=True):
        clock.note(seconds, truth + late)
        errors.append(clock.origin + seconds - truth)
    assert np.abs(errors[50:]).max() < 0.003


def test_lost_sound_moves_the_clock_at_once():
    clock = SampleClock()
    clock.note(1.0, 101.0)
    clock.note(1.02, 101.52, after_gap=True)
    assert clock.origin == pytest.approx(100.5)
