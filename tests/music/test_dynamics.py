from dataclasses import replace

import numpy as np

from banwu.music.dynamics import breaks
from banwu.music.hearing.hear import hear_samples
from banwu.music.hearing.spectrogram import FPS, SAMPLE_RATE
from banwu.music.pulse.bars import Grid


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
