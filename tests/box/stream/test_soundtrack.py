from concurrent.futures import Executor, Future

import numpy as np
import pytest

from banwu.box.stream.soundtrack import PIECE, SAMPLE_RATE, Soundtrack
from banwu.stage.wire import Frame, State

STEP = SAMPLE_RATE // 30


class AtOnce(Executor):
    def submit(self, work, *arguments):
        future = Future()
        future.set_result(work(*arguments))
        return future


class Never(Executor):
    def submit(self, *_):
        return Future()


def seconds_as_sound(_song, number):
    return np.tile((number * PIECE + np.arange(PIECE)) / SAMPLE_RATE, (2, 1))


def heard(times, rate=1.0, song="a", executor=AtOnce, **state):
    """The song's own time at each sample of the stream."""
    soundtrack = Soundtrack(seconds_as_sound, executor())
    frames = [Frame(seq=0, clock=0, unix=0, song=song, time=time, rate=rate, beat=None, dancers=[]) for time in times]
    return np.concatenate([soundtrack.leading_up_to(frame, State(**state), STEP)[0] for frame in frames])


@pytest.mark.parametrize("rate", [1, 0.8, 1.25])
def test_the_sound_runs_on_unbroken_while_the_players_clock_wavers(rate):
    times = 3 + rate * np.arange(1, 200) / 30
    sound = heard(times + np.random.default_rng(0).uniform(-0.02, 0.02, len(times)), rate)
    assert np.diff(sound) == pytest.approx(rate / SAMPLE_RATE, abs=2e-6)
    assert sound[-1] == pytest.approx(times[-1], abs=0.021)


def test_the_sound_follows_a_seek_at_once():
    assert heard([10, 90, 20])[STEP - 1 :: STEP] == pytest.approx([10, 90, 20], abs=1e-3)


@pytest.mark.parametrize(
    "case", [{"rate": 0.0}, {"song": None}, {"by_ear": "known"}, {"by_ear": "live"}, {"executor": Never}], ids=str
)
def test_it_is_silent_unless_a_players_song_is_playing_and_has_been_read(case):
    assert not heard([5, 5.03], **case).any()


def test_a_count_in_before_the_song_is_silent():
    assert not heard([-5, -0.01]).any()
