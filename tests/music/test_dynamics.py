from dataclasses import replace

import numpy as np

from banwu.music.analysis import DRIVING
from banwu.music.dynamics import breaks, drives
from banwu.music.hearing.hear import hear_samples
from banwu.music.hearing.spectrogram import FPS, SAMPLE_RATE
from banwu.music.pulse.bars import Grid
from banwu.music.synth import instruments


def ballad(seconds, drums_from):
    """A chord on each second, and from some time on a drum kit as well."""
    rate = instruments.RATE
    sound = np.zeros((seconds + 2) * rate)

    def add(note, time, gain):
        first = round(time * rate)
        sound[first : first + len(note)] += gain * note

    for second in range(seconds):
        for pitch in (48, 60, 64, 67):
            add(instruments.pluck(pitch, 1), second, 0.1)
        if second >= drums_from:
            add(instruments.kick(), second, 0.5)
            add(instruments.snare(), second + 0.5, 0.3)
            for quaver in range(4):
                add(instruments.cymbal(0.1), second + quaver / 4, 0.1)
    return np.interp(np.arange(seconds * SAMPLE_RATE) * rate / SAMPLE_RATE, np.arange(len(sound)), sound)


def test_drums_make_a_bar_driving_at_any_volume_and_whatever_else_was_heard():
    sound, starts = ballad(16, drums_from=8), np.array([2.0, 10.0])
    calm, with_drums = drives(hear_samples(sound), starts, starts + 4)
    assert calm < DRIVING < with_drums
    np.testing.assert_allclose(drives(hear_samples(sound / 30), starts, starts + 4), [calm, with_drums], atol=0.02)
    for start, drive in zip(starts, (calm, with_drums), strict=True):
        alone = hear_samples(sound[int(start) * SAMPLE_RATE : int(start + 4) * SAMPLE_RATE])
        np.testing.assert_allclose(drives(alone, np.array([0.0]), np.array([4.0])), drive, atol=0.15)


def test_a_break_starts_on_a_beat_that_its_bar_has_however_odd_the_bars():
    hearing, rng = hear_samples(np.zeros(SAMPLE_RATE)), np.random.default_rng(0)
    found = 0
    for _ in range(300):
        sizes = rng.choice([1, 2, 3, 4, 4, 4, 4], 24)
        beats = np.arange(sizes.sum())  # one a second
        grid = Grid(beats * 1.0, beats + 1.0, beats >= 0, np.r_[0, sizes.cumsum()], sizes == 0)
        loudness = np.repeat(rng.choice([0, 0, 0, 0, -30.0], len(beats)), FPS)
        for beat, size in zip(breaks(replace(hearing, loudness=loudness), grid), sizes, strict=True):
            if beat is not None:
                assert 0 <= beat < size
                found += 1
    assert found > 100
