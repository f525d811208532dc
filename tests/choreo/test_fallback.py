import numpy as np
import pytest

from banwu import Brief, export, load_dance
from banwu.choreo.fallback import plain_dance
from banwu.library.starter import starter_moves
from banwu.music.hearing.hear import hear_samples
from banwu.music.labels import Labels, Mark
from banwu.music.song import analyze, listen
from banwu.terms import METERS
from tests.body import Body, norm
from tests.songs import write_song


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return write_song(tmp_path_factory.mktemp("song") / "song.wav", seconds=30)


@pytest.fixture(scope="module")
def hearing(path):
    return listen(path)


def test_a_plain_dance_is_on_the_beat_and_clean_and_can_be_stored(path, hearing, tmp_path):
    dance = plain_dance(hearing, Brief(), Labels())
    counts = np.array([count for choice in dance.plan for count in choice.counts])
    beats = np.array(analyze(path, hearing=hearing).beats)
    assert len(counts) > 20
    assert np.median(np.abs(counts[:, None] - beats).min(1)) < 0.02
    body = Body(dance.dancers[0])
    assert body.faults() == []
    assert body.speed() > 0.1
    export(dance, tmp_path / "plain.dance")
    assert load_dance(tmp_path / "plain.dance").plan == dance.plan


def test_seven_dancers_keep_their_distance(hearing):
    hips = np.stack([track.hips for track in plain_dance(hearing, Brief(dancers=7), Labels()).dancers], 1)
    gaps = norm(hips[:, :, None] - hips[:, None]) + 9 * np.eye(7)
    assert gaps.min() > 0.8


@pytest.mark.parametrize("meter", METERS)
@pytest.mark.parametrize("tempo", [30, 110, 300])
def test_it_follows_any_labels(hearing, meter, tempo):
    labels = Labels(style="rap", tempo=tempo, meter=meter, downbeat=7, sections=(Mark(7000, "outro"),))
    dance = plain_dance(hearing, Brief(), labels)
    assert (dance.style, dance.meter) == ("rap", meter)
    assert dance.tempo == pytest.approx(tempo, rel=0.3)
    assert min(dance.beats, key=lambda beat: abs(beat - 7)) in dance.downbeats
    assert Body(dance.dancers[0]).faults() == []


def test_it_dances_no_banned_move(hearing):
    banned = tuple(move.name for move in starter_moves().moves if move.role == "dance")
    assert {choice.move for choice in plain_dance(hearing, Brief(banned=banned), Labels()).plan} == {"idle"}


@pytest.mark.parametrize("seconds", [0.01, 0.3, 1, 3])
def test_even_an_instant_of_noise_is_danced(seconds):
    hearing = hear_samples(np.random.default_rng(0).normal(0, 0.1, round(16_000 * seconds)))
    for labels in (Labels(), Labels(tempo=30, downbeat=99)):
        (track,) = plain_dance(hearing, Brief(), labels).dancers
        assert np.isfinite(track.rotations).all()
