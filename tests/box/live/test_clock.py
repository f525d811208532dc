import numpy as np
import pytest

from banwu.box.live.clock import Clock


def errors(truth, every, *, late=0.0, seconds=30, rate=1.0):
    """When each frame was, and how far the clock was out, with reports held up by as much as `late`."""
    clock, random, found = Clock(), np.random.default_rng(0), []
    for sent in np.arange(0, seconds, every):
        arrived = sent + random.uniform(0, late)
        clock.report(arrived, truth(sent), True, rate)
        found += [(now, clock.reading(now) - truth(now)) for now in np.arange(arrived, sent + every - 1e-6, 1 / 60)]
    return np.abs(found).T


def test_one_report_is_enough_to_run_on():
    clock = Clock()
    clock.report(100, 7, True, 1.5)
    assert clock.reading(110) == pytest.approx(22)


def test_a_pause_with_no_position_holds_where_the_song_had_got_to():
    clock = Clock()
    clock.report(0, 0, True)
    clock.report(12, None, False)
    assert clock.reading(50) == pytest.approx(12)
    clock.report(60, None, True)
    assert clock.reading(61) == pytest.approx(13)


def test_a_change_of_rate_keeps_the_position():
    clock = Clock()
    clock.report(0, 0, True)
    clock.report(10, None, True, 2)
    assert clock.reading(11) == pytest.approx(12)


@pytest.mark.parametrize("every", [0.1, 0.25, 1])
def test_jitter_never_breaks_the_song_off(every):
    clock, random, times = Clock(), np.random.default_rng(1), []
    for now in np.arange(0, 60, every):
        before = clock.reading(now)
        clock.report(now, now + random.uniform(-0.02, 0.02), True)
        times.append((clock.reading(now) - before, clock.reading(now + every / 2) - now - every / 2))
    steps, off = np.abs(times[1:]).T
    assert steps.max() < 1e-9
    assert off.max() < 0.025
    assert off.mean() < 0.01


@pytest.mark.parametrize("leap", [60, -5, 0.3, -0.15, 0.1, 0.06])
def test_a_seek_of_any_size_is_followed_within_half_a_second(leap):
    now, off = errors(lambda time: 10 + time + leap * (time >= 10), 0.1, late=0.005)
    assert off[(now < 9.9) | (now > 10.5)].max() < 0.02


def test_a_seek_that_is_announced_is_believed_at_once():
    clock = Clock()
    clock.report(0, 0, True)
    clock.forget()
    clock.report(1, 1.1, True)
    assert clock.reading(1) == pytest.approx(1.1)


def test_one_report_that_was_held_up_moves_nothing():
    clock = Clock()
    for now in np.arange(0, 5, 0.5):
        clock.report(now, now, True)
    clock.report(5.15, 5, True)
    assert clock.reading(5.4) == pytest.approx(5.4)


@pytest.mark.parametrize("every", [0.1, 1])
def test_a_sound_card_that_drifts_is_followed(every):
    assert errors(lambda time: 1.002 * time, every, late=0.004, seconds=240)[1].max() < 0.012


@pytest.mark.parametrize("every", [0.1, 1])
def test_positions_outrank_a_rate_that_a_change_of_key_misstates(every):
    now, off = errors(lambda time: time, every, late=0.004, rate=2 ** (2 / 12))
    assert off[now > 5].max() < 0.02
