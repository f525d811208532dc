import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from banwu.music.hearing.spectrogram import FPS, SAMPLE_RATE, spectrogram
from banwu.music.live.recent import KEPT, RecentSound

NOISE = np.random.default_rng(0).normal(0, 0.1, SAMPLE_RATE).astype(np.float32)


@given(st.lists(st.integers(0, SAMPLE_RATE), max_size=8))
def test_sound_that_comes_in_blocks_has_the_frames_of_a_whole_song(cuts):
    sound = RecentSound()
    for block in np.split(NOISE, sorted(cuts)):
        sound.add(block)
    assert sound.frames == FPS - 1
    assert np.allclose(sound.bands, spectrogram([NOISE])[: sound.frames], atol=1e-6)


def test_only_the_last_seconds_are_kept():
    sound = RecentSound()
    for _ in range(20):
        sound.add(NOISE)
    assert (len(sound.bands), sound.frames) == (KEPT, pytest.approx(20 * FPS, abs=1))
