"""The decoder, on hearings drawn by hand, so that these facts hold whichever networks are shipped."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from banwu.music.hearing.hear import COARSE_FPS, Hearing
from banwu.music.hearing.spectrogram import FPS
from banwu.music.pulse.tracking import track
from banwu.terms import BEATS_PER_BAR, METERS


def peaks(times, seconds, heights=0.9):
    distance = np.arange(round(seconds * FPS) + 1)[:, None] - np.asarray(times) * FPS
    return (heights * np.exp(-0.5 * (distance / 1.3) ** 2)).max(axis=1, initial=0.005).astype(np.float32)


def hearing_of(beats, seconds, positions=None, heights=0.9, compound=0.0):
    positions = np.arange(len(beats)) % 4 + 1 if positions is None else np.asarray(positions)
    beat = peaks(beats, seconds, heights)
    coarse = np.ones(-(-len(beat) // (FPS // COARSE_FPS)), np.float32)
    downbeat = peaks(np.asarray(beats)[positions == 1], seconds)
    return Hearing(seconds, beat, downbeat, beat, 0 * beat, None, None, coarse, coarse, compound * coarse, None, None)


@pytest.mark.parametrize("bpm", [52, 67, 93.7, 128, 171, 205])
def test_every_beat_is_found_from_the_first_to_the_last(bpm):
    beats = np.arange(0.02, 39.95, 60 / bpm)
    pulse = track(hearing_of(beats, 40))
    assert pulse.beats == pytest.approx(beats, abs=0.012)
    assert pulse.tempo == pytest.approx(bpm, rel=0.002)
    assert list(pulse.positions[:5]) == [1, 2, 3, 4, 1]


def test_a_drifting_band_is_followed():
    beats = np.cumsum(np.linspace(0.62, 0.48, 100) + 0.01 * np.sin(np.arange(100) / 3))
    assert track(hearing_of(beats, 57)).beats == pytest.approx(beats, abs=0.015)


@pytest.mark.parametrize(("before", "after"), [(0.7, 0.45), (0.5, 0.55), (0.4, 0.95)])
def test_a_real_change_of_tempo_is_followed(before, after):
    beats = np.cumsum([before] * 48 + [after] * 48)
    assert track(hearing_of(beats, round(beats[-1] + 1))).beats == pytest.approx(beats, abs=0.03)


def test_a_double_time_passage_keeps_the_level_of_the_song():
    beats = np.arange(1, 100, 0.8)
    pulse = track(hearing_of(np.sort(np.concatenate([beats, beats[40:70] + 0.4])), 101))
    assert pulse.beats == pytest.approx(beats, abs=0.015)


def test_a_half_time_passage_keeps_the_level_of_the_song():
    beats = np.arange(1, 100, 0.44)
    pulse = track(hearing_of(np.delete(beats, np.arange(81, 141, 2)), 101))
    assert pulse.beats == pytest.approx(beats, abs=0.03)


def test_doubtful_off_beats_are_not_counted():
    eighths = np.arange(1, 41, 0.4)
    pulse = track(hearing_of(eighths, 41, heights=np.tile([0.9, 0.3], 50)))
    assert pulse.beats == pytest.approx(eighths[::2], abs=0.015)


def test_an_added_half_bar_shifts_the_count():
    positions = [1, 2, 3, 4] * 8 + [1, 2] + [1, 2, 3, 4] * 8
    assert list(track(hearing_of(1 + np.arange(66) / 2, 35, positions)).positions) == positions


def test_a_waltz_within_a_song_in_four_is_counted_in_threes():
    positions = [1, 2, 3, 4] * 20 + [1, 2, 3] * 24 + [1, 2, 3, 4] * 20
    pulse = track(hearing_of(1 + np.arange(len(positions)) / 2, 118, positions))
    assert (pulse.meter, list(pulse.positions)) == ("4/4", positions)


def test_one_false_downbeat_does_not_shift_the_count():
    positions = np.arange(64) % 4 + 1
    misheard = np.concatenate([positions[:32], [3, 4, 1, 2], positions[36:]])
    assert list(track(hearing_of(1 + np.arange(64) / 2, 34, misheard)).positions) == list(positions)


@pytest.mark.parametrize(("compound", "meter"), [(0.1, "3/4"), (0.9, "3/8")])
def test_triple_meters_are_told_apart(compound, meter):
    positions = np.arange(90) % 3 + 1
    pulse = track(hearing_of(1 + np.arange(90) / 3, 32, positions, compound=compound))
    assert (pulse.meter, list(pulse.positions)) == (meter, list(positions))


def test_dotted_quarters_in_compound_time_become_groups_of_three():
    pulse = track(hearing_of(1 + np.arange(30), 32, compound=0.9))
    assert (pulse.meter, round(pulse.tempo)) == ("3/8", 180)
    assert pulse.beats[pulse.positions == 1] == pytest.approx(1 + np.arange(30), abs=0.02)


@pytest.mark.parametrize("tempo", [60, 240])
def test_a_given_tempo_picks_the_level(tempo):
    assert track(hearing_of(np.arange(1, 40, 0.5), 40), tempo=tempo).tempo == pytest.approx(tempo, rel=0.02)


def test_a_given_meter_is_kept():
    pulse = track(hearing_of(np.arange(1, 40, 0.5), 40), meter="3/4")
    assert pulse.meter == "3/4"
    assert (pulse.positions[1:] == pulse.positions[:-1] % 3 + 1).all()


def test_a_short_break_is_counted_through_and_a_long_one_is_not():
    beats = np.arange(1, 100, 0.5)
    pulse = track(hearing_of(np.delete(beats, np.r_[32:40, 100:140]), 101))
    assert pulse.beats == pytest.approx(np.delete(beats, np.r_[100:140]), abs=0.03)
    assert np.ravel(pulse.steady) == pytest.approx([1, 51, 71, 100], abs=0.05)
    assert pulse.music == ((0, 101),)


def test_talk_before_the_song_is_neither_beat_nor_music():
    hearing = hearing_of(np.arange(20, 60, 0.5), 60)
    pulse = track(replace(hearing, music=(np.arange(len(hearing.music)) >= 15 * COARSE_FPS) * 1.0))
    assert pulse.music == ((15, 60),)
    assert pulse.beats[0] == pytest.approx(20, abs=0.01)


def test_music_in_free_time_has_no_beats():
    pulse = track(hearing_of([3.0, 11.3, 12.1, 25.9], 30))
    assert (len(pulse.beats), pulse.tempo, pulse.steady, pulse.music) == (0, 0, (), ((0, 30),))


@settings(max_examples=60)
@given(st.integers(1, 1500), st.integers(0, 9), st.sampled_from([None, 30, 100, 400]), st.sampled_from([None, *METERS]))
def test_any_hearing_gives_a_well_formed_pulse(frames, seed, tempo, meter):
    rng = np.random.default_rng(seed)
    hearing = hearing_of([], frames / FPS, compound=rng.random())
    noise = {name: rng.random(len(getattr(hearing, name))) ** (1 + seed**2) for name in ("beat", "downbeat", "music")}
    pulse = track(replace(hearing, **noise), tempo=tempo, meter=meter)
    assert (np.diff(pulse.beats) > 0).all()
    assert set(pulse.positions) <= set(range(1, BEATS_PER_BAR[pulse.meter] + 1))
    assert all(any(start <= beat <= end for start, end in pulse.steady) for beat in pulse.beats)
    assert all(any(low <= start and end <= high for low, high in pulse.music) for start, end in pulse.steady)
    assert (np.diff([0, *np.ravel(pulse.music), hearing.duration]) >= 0).all()
