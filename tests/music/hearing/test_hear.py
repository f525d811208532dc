"""From a file to beats, through the shipped networks."""

from dataclasses import fields, replace

import msgspec
import numpy as np
import pytest

from banwu.errors import BanwuError, FileError
from banwu.music.hearing import networks
from banwu.music.hearing.hear import RANGES, Hearing, hear, hear_samples
from banwu.music.hearing.spectrogram import BANDS, SAMPLE_RATE, spectrogram
from banwu.music.pulse.tracking import track
from banwu.music.song import analyze
from banwu.music.synth.instruments import RATE
from tests.songs import FIRST_BEAT, song_samples, write_audio, write_song


@pytest.fixture(scope="module")
def hearing(tmp_path_factory):
    return hear(write_song(tmp_path_factory.mktemp("hearing") / "song.flac", seconds=24))


def same_bars(one, other):
    """Leaves out the last second, where a codec's padding can add a beat."""
    downbeats = [pulse.beats[(pulse.positions == 1) & (pulse.beats < 23)] for pulse in (track(one), track(other))]
    return len(downbeats[0]) > 8 and downbeats[0] == pytest.approx(downbeats[1], abs=0.04)


@pytest.mark.parametrize(("bpm", "meter", "size"), [(92, "4/4", 4), (128, "4/4", 4), (110, "3/4", 3)])
def test_beats_bars_and_meter_are_heard(tmp_path, bpm, meter, size):
    pulse = track(hear(write_song(tmp_path / "song.wav", bpm, 24, meter)))
    count = len(pulse.beats)
    assert pulse.beats[-1] > 23
    assert pulse.beats == pytest.approx(FIRST_BEAT + np.arange(count) * 60 / bpm, abs=0.04)
    assert (pulse.meter, list(pulse.positions)) == (meter, list(np.arange(count) % size + 1))


def test_forty_decibels_quieter_gives_the_same_beats(tmp_path, hearing):
    quiet = hear(write_audio(tmp_path / "quiet.wav", np.rint(song_samples(seconds=24) / 100).astype(np.int16)))
    assert track(quiet).beats == pytest.approx(track(hearing).beats, abs=0.01)


def test_channels_in_antiphase_give_the_same_bars(tmp_path, hearing):
    samples = song_samples(seconds=24)[:, :1] * np.array([1, -1], np.int16)
    assert same_bars(hear(write_audio(tmp_path / "song.wav", samples)), hearing)


def test_a_silent_first_track_gives_way_to_the_second(tmp_path, hearing):
    samples = song_samples(seconds=24)
    assert same_bars(hear(write_audio(tmp_path / "song.mkv", 0 * samples, samples)), hearing)


@pytest.mark.parametrize("offset", [0, 300], ids=["zeros", "a constant"])
@pytest.mark.parametrize("suffix", [".wav", ".mp3"])
def test_silence_is_refused(tmp_path, offset, suffix):
    with pytest.raises(FileError, match="is silent"):
        hear(write_audio(tmp_path / f"song{suffix}", np.full((3 * RATE, 2), offset, np.int16)))


def test_a_hiss_before_the_song_is_not_music(tmp_path):
    hiss = np.random.default_rng(0).normal(0, 1500, (12 * RATE, 2)).astype(np.int16)
    pulse = track(hear(write_audio(tmp_path / "song.wav", np.vstack([hiss, song_samples(seconds=20)]))))
    assert pulse.music[0][0] == pytest.approx(12 + FIRST_BEAT, abs=1)
    assert pulse.beats[0] == pytest.approx(12 + FIRST_BEAT, abs=0.04)


def test_a_held_chord_has_no_beat():
    time = np.arange(20 * SAMPLE_RATE) / SAMPLE_RATE
    assert track(hear_samples(np.sin(2 * np.pi * np.outer(time, [220, 277, 330])).mean(axis=1))).tempo == 0


@pytest.mark.parametrize("samples", [200, 700, 5000])
def test_a_moment_of_sound_is_heard_as_having_no_beat(samples):
    assert track(hear_samples(np.random.default_rng(0).normal(0, 0.1, samples))).tempo == 0


def test_a_stored_hearing_is_exactly_the_fresh_one_and_small(hearing):
    hearing = replace(hearing, warnings=("is odd",), enclosed=(b"[00:01.00]la",))
    stored = Hearing.from_bytes(hearing.to_bytes())
    assert all(np.array_equal(getattr(stored, field.name), getattr(hearing, field.name)) for field in fields(Hearing))
    assert sum(getattr(hearing, name).size for name in RANGES) / hearing.duration * 240 < 100_000


def test_a_newer_or_damaged_stored_hearing_is_refused(hearing):
    with pytest.raises(BanwuError, match="has format 99"):
        Hearing.from_bytes(msgspec.msgpack.encode([99, "anything"]))
    with pytest.raises(BanwuError, match="damaged"):
        Hearing.from_bytes(hearing.to_bytes()[:-9])


def test_a_hearing_that_names_no_style_network_is_analysed_with_the_first_ones_prototypes(hearing, tmp_path):
    as_first_released = msgspec.msgpack.decode(hearing.to_bytes())[:5]  # its fields ended with the arrays
    old = Hearing.from_bytes(msgspec.msgpack.encode(as_first_released))
    assert analyze(tmp_path / "song.flac", hearing=old).prototypes.model == networks.FIRST_STYLE_MODEL
    assert analyze(tmp_path / "song.flac", hearing=hearing).prototypes.model == networks.model_id(networks.STYLE)


def test_a_stored_hearing_from_an_unknown_style_network_is_refused(hearing):
    with pytest.raises(BanwuError, match="style network 0123456789ab"):
        Hearing.from_bytes(replace(hearing, style_model="0123456789ab").to_bytes())


def test_the_spectrogram_does_not_depend_on_how_sound_is_cut_into_blocks():
    sound = np.random.default_rng(0).normal(size=SAMPLE_RATE).astype(np.float32)
    assert spectrogram(np.split(sound, [1, 50, 900, 7001])) == pytest.approx(spectrogram([sound]), rel=1e-4)


def test_a_long_song_run_in_chunks_has_no_seams(monkeypatch):
    spectrum, models = np.random.default_rng(0).random((2001, BANDS), np.float32), networks.shipped()
    whole = [models.rhythm(spectrum), *models.style(spectrum)]
    monkeypatch.setattr(networks, "CHUNK", 20 * networks.STYLE_STRIDE)
    for chunked, expected in zip([models.rhythm(spectrum), *models.style(spectrum)], whole, strict=True):
        np.testing.assert_allclose(chunked, expected, atol=1e-3)
