import numpy as np
import pytest

from banwu.music.hearing.spectrogram import SAMPLE_RATE
from banwu.music.prints.compare import may_be_one_recording, offset_between
from banwu.music.prints.songprint import NO_PRINT, print_sound
from tests.tunes import between, tune

SONG = tune(1, 60)


def printed(*parts):
    return print_sound([np.concatenate(parts)])


@pytest.mark.parametrize("seconds", np.random.default_rng(0).uniform(0, 9, 6).round(3))
def test_the_offset_of_a_recording_behind_titles_is_found_either_way_round(seconds):
    plain, video = printed(SONG), printed(between(tune(2), 0, seconds), SONG / 3)
    assert offset_between(plain, video) == pytest.approx(seconds, abs=0.02)
    assert offset_between(video, plain) == pytest.approx(-seconds, abs=0.02)
    assert may_be_one_recording(plain, video)


def test_any_track_may_be_the_one_that_is_shared():
    assert offset_between(printed(SONG), print_sound([tune(2, 60)], [SONG])) == pytest.approx(0, abs=0.005)


@pytest.mark.parametrize(
    "other",
    [
        lambda: [tune(2, 60)],
        lambda: [tune(1, 60, key=1)],
        lambda: [tune(1, 60, rate=1.01)],
        lambda: [between(SONG, 0, 45), between(SONG, 47, 60)],
        lambda: [between(SONG, 0, 20), between(tune(2), 0, 6), between(SONG, 26, 60)],
        lambda: [between(SONG, 0, 30)],
        lambda: [SONG, tune(2)],
        lambda: [np.zeros(60 * SAMPLE_RATE)],
    ],
    ids=["stranger", "other key", "other tempo", "a bar cut", "other verse", "excerpt", "medley", "silence"],
)
def test_anything_else_is_another_recording(other):
    assert offset_between(printed(SONG), printed(*other())) is None


def test_a_jingle_is_too_short_to_be_linked():
    assert offset_between(printed(tune(1, 10)), printed(tune(1, 10))) is None
    assert offset_between(NO_PRINT, NO_PRINT) is None
