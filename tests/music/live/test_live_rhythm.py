"""The live rhythm network, as shipped."""

from itertools import pairwise

import numpy as np
import pytest

from banwu.music.hearing.decode import open_audio
from banwu.music.hearing.spectrogram import BANDS, FPS, SAMPLE_RATE, spectrogram
from banwu.music.live import past_features
from banwu.music.live.likelihoods import RecentRhythm
from banwu.music.live.recent import KEPT, RecentSound
from banwu.music.live.rhythm import BAR_PHASE, BEAT, DOWNBEAT, MUSIC, LiveRhythm
from banwu.music.pulse.beats import find_beats
from tests.songs import FIRST_BEAT, write_song

BPM, SECONDS = 120, 16
SETTLED = 8 * FPS  # frames


@pytest.fixture(scope="module")
def bands(tmp_path_factory):
    with open_audio(write_song(tmp_path_factory.mktemp("live") / "song.wav", BPM, SECONDS)) as audio:
        return spectrogram(audio.blocks(SAMPLE_RATE, mono=True))[: SECONDS * FPS]


@pytest.fixture(scope="module")
def answers(bands):
    return LiveRhythm().hear(bands)


@pytest.mark.parametrize("frames", [200, 201])
def test_no_answer_depends_on_sound_to_come(bands, answers, frames):
    noise = np.random.default_rng(0).random((20, BANDS), np.float32)
    other = LiveRhythm().hear(np.vstack([bands[:frames], noise]))
    assert np.array_equal(other[:frames], answers[:frames])
    assert not np.allclose(other[frames:], answers[frames : len(other)], atol=0.1)


@pytest.mark.parametrize(("measure", "time_axis"), [(past_features.planes, 1), (past_features.chord_changes, 0)])
def test_what_it_is_trained_on_is_what_it_measures_from_its_short_history(measure, time_axis):
    spectrum = 3 * np.random.default_rng(0).random((400, BANDS), np.float32)
    in_training = np.moveaxis(measure(spectrum), time_axis, 0)
    live = np.moveaxis(measure(spectrum[300 - past_features.HISTORY : 300]), time_axis, 0)
    np.testing.assert_allclose(live[-2:], in_training[298:300], atol=1e-4)


def test_answers_do_not_depend_on_how_frames_are_grouped(bands, answers):
    network = LiveRhythm()
    pieces = [network.hear(bands[start:end]) for start, end in pairwise([0, 0, 1, 4, 9, 100])]
    assert np.array_equal(np.concatenate(pieces), answers[:100])


def test_after_a_rest_the_network_catches_up_on_the_kept_sound(bands, answers):
    sound, rhythm = RecentSound(), RecentRhythm(since=0)
    for end in (50, len(bands)):
        sound.bands, sound.frames = bands[:end][-KEPT:], end
        heard = rhythm.hear(sound)
    assert (heard.end, len(heard.beat)) == (pytest.approx(SECONDS), KEPT)
    assert np.abs(heard.beat[-2 * FPS :] - answers[-2 * FPS :, BEAT]).mean() < 0.03


def test_beats_and_bars_are_heard_as_they_come(answers):
    frames = find_beats(answers[:, BEAT])
    frames = frames[frames > SETTLED]
    counts = (frames / FPS - FIRST_BEAT) * BPM / 60
    assert np.diff(np.rint(counts)).tolist() == [1] * (len(counts) - 1)
    assert counts == pytest.approx(np.rint(counts), abs=0.1)
    places = np.rint(counts) % 4
    assert np.argmax([answers[frames[places == place], DOWNBEAT].mean() for place in range(4)]) == 0
    assert np.median(answers[frames[places == 1], BAR_PHASE]) == pytest.approx(0.25, abs=0.1)


def test_forty_decibels_quieter_gives_the_same_answers(bands, answers):
    quiet = LiveRhythm().hear(bands[:300] / 100)
    assert np.abs(quiet[:, BEAT] - answers[:300, BEAT]).mean() < 0.02


def test_silence_is_not_music_and_has_no_beat(answers):
    silent = LiveRhythm().hear(np.zeros((4 * FPS, BANDS), np.float32))
    assert silent[FPS:, [BEAT, MUSIC]].max() < 0.3
    assert answers[SETTLED:, MUSIC].mean() > 0.8
