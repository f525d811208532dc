from importlib.resources import files

import numpy as np
import pytest

from banwu.music.hearing.hear import hear, hear_samples
from banwu.music.hearing.spectrogram import SAMPLE_RATE
from banwu.music.style import embed, prototypes, style_scores
from banwu.terms import EMBEDDING_SIZE, STYLES
from tests.songs import write_song


@pytest.fixture(scope="module")
def band(tmp_path_factory):
    return hear(write_song(tmp_path_factory.mktemp("style") / "song.wav", bpm=128, seconds=40))


@pytest.fixture(scope="module")
def music_box():
    time = np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
    envelope = np.exp(-5 * time) * np.minimum(1, np.minimum(time, time[::-1]) / 0.01)  # a click would be a drum
    notes = [np.sin(2 * np.pi * hertz * time) * envelope for hertz in (262, 392, 523, 659)]
    return hear_samples(np.tile(np.concatenate(notes), 8))


def test_scores_cover_the_five_styles_likeliest_first(band):
    scores = style_scores(band)
    assert sorted(scores) == sorted(STYLES)
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    assert sum(scores.values()) == pytest.approx(1)


def test_gentle_notes_are_tender_and_a_dance_band_is_not(band, music_box):
    assert next(iter(style_scores(music_box))) == "tender"
    assert next(iter(style_scores(band))) != "tender"


def test_a_slow_tempo_or_a_six_eight_speaks_against_the_lively_styles(band):
    assert style_scores(band, 66)["energetic"] < style_scores(band)["energetic"] < style_scores(band, 126)["energetic"]
    assert style_scores(band, 198, "3/8") == style_scores(band, 66)


def test_any_span_has_a_unit_embedding(band):
    embeddings = embed(band, np.array([0, 10, 39.99, 45]), np.array([40, 10.01, 40, 47]))
    assert embeddings.shape == (4, EMBEDDING_SIZE)
    assert np.linalg.norm(embeddings, axis=1) == pytest.approx(1)


def test_bars_lie_nearest_to_like_music_and_to_their_own_prototypes(band, music_box):
    verse, more_verse = embed(band, np.array([10, 16]), np.array([12, 18]))
    (gentle,) = embed(music_box, np.array([6]), np.array([8]))
    assert verse @ more_verse > verse @ gentle
    assert STYLES[(prototypes().embeddings @ gentle).max(axis=1).argmax()] == "tender"


def test_the_models_that_hear_are_under_three_megabytes_together_and_so_is_the_generator():
    sizes = {file.name: len(file.read_bytes()) for file in files("banwu_models").iterdir() if file.is_file()}
    assert sizes.pop("generator.onnx") < 3_000_000
    assert sum(sizes.values()) < 3_000_000
