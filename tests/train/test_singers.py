import numpy as np

from banwu.music.hearing.spectrogram import BANDS
from models.train.clips import CLIP_FPS, Clip
from models.train.singers import repeats_of, without_singer


def test_a_band_that_repeats_is_kept_and_a_voice_that_does_not_is_taken_out():
    rng, bar, bars = np.random.default_rng(0), 2 * CLIP_FPS, 15
    band = np.tile(rng.random((bar, BANDS)) ** 8, (bars, 1))
    voice = np.zeros_like(band)
    for start in range(0, len(band), 25):
        voice[start : start + 25, rng.integers(20, 60)] = 2
    clip = Clip((band + voice).astype(np.float16))
    repeats = repeats_of(clip)
    assert not (repeats % bar).any()
    left = without_singer(clip, np.arange(len(band)), repeats)
    assert np.abs(left - band).sum() < 0.05 * voice.sum()
