"""Every song that can be heard can be danced, however it is labelled."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from banwu import Brief, analyze, choreograph
from banwu.music.hearing.hear import RANGES, Hearing, hear_samples
from banwu.music.hearing.spectrogram import FPS
from banwu.music.labels import FASTEST, MOST_SECTIONS, SLOWEST, Labels, Mark
from banwu.music.synth.instruments import RATE
from banwu.terms import LABELS, METERS, MOST_DANCERS, SELECTORS, STYLES
from tests.made_up import song
from tests.songs import song_samples

BLOCK = 160  # fine frames in which every array of a hearing has whole rows
BLOCKS = 6  # of each sound

briefs = st.builds(
    Brief,
    dancers=st.integers(1, MOST_DANCERS),
    seed=st.integers(0, 9),
    selector=st.none() | st.sampled_from(SELECTORS),
)
moments = st.floats(0, 40) | st.floats(0, 7200)
few_marks = st.lists(st.builds(Mark, moments, st.sampled_from(LABELS)), min_size=1, max_size=8).map(tuple)
most_marks = tuple(Mark(number / 25, LABELS[number % len(LABELS)]) for number in range(MOST_SECTIONS))
any_labels = st.builds(
    Labels,
    style=st.none() | st.sampled_from(STYLES),
    tempo=st.none() | st.floats(SLOWEST, FASTEST),
    meter=st.none() | st.sampled_from(METERS),
    downbeat=st.none() | moments,
    sections=st.none() | few_marks | st.just(most_marks),
)
cuts = st.tuples(st.integers(0, 4), st.integers(0, BLOCKS - 1), st.integers(1, BLOCKS))  # a sound, from where, how long


@cache
def sounds():
    """Three songs, noise and silence."""
    songs = [song_samples(bpm, 20, meter) for bpm, meter in ((70, "4/4"), (128, "4/4"), (170, "3/4"))]
    at_16_khz = [np.interp(np.arange(0, len(each), RATE / 16_000), np.arange(len(each)), each[:, 0]) for each in songs]
    noise = np.random.default_rng(0).normal(0, 3000, 20 * 16_000)
    return [hear_samples(samples / 32768) for samples in (*at_16_khz, noise, 0 * noise)]


def medley(chosen):
    arrays = {name: [] for name in RANGES}
    for sound, first, length in chosen:
        for name, parts in arrays.items():
            whole = getattr(sounds()[sound], name)
            rows = round(BLOCK * len(whole) / len(sounds()[sound].beat))
            parts.append(whole[first * rows : min(first + length, BLOCKS) * rows])
    joined = {name: np.concatenate(parts) for name, parts in arrays.items()}
    return Hearing(duration=(len(joined["beat"]) - 1) / FPS, **joined)


@st.composite
def odd_songs(draw):
    """Bars of any length, breaks on any beat, pickups, silences and sections of one bar."""
    meter = draw(st.sampled_from(METERS))
    parts = st.tuples(st.sampled_from(LABELS), st.integers(1, 5), st.sampled_from([0, 0, 1, 4]))
    form = " ".join(
        f"silence:{gap} {label}:{bars}" for label, bars, gap in draw(st.lists(parts, min_size=1, max_size=4))
    )
    odd_bars = draw(st.dictionaries(st.integers(0, 12), st.integers(1, 7)))
    analysis = song(form, draw(st.floats(SLOWEST, FASTEST)), meter, draw(st.sampled_from(STYLES)), odd_bars=odd_bars)
    rarely = st.sampled_from([False, False, False, True])
    bars = [
        replace(
            bar,
            steady=not draw(rarely),
            pickup=draw(rarely),
            break_at=draw(st.integers(0, len(bar.beats) - 1)) if draw(rarely) else None,
        )
        for bar in analysis.bars
    ]
    return replace(analysis, bars=tuple(bars))


def assert_danced(dance, brief):
    assert len(dance.dancers) == brief.dancers
    for dancer, track in enumerate(dance.dancers):
        assert len(track) > dance.duration * dance.fps
        assert np.isfinite(track.rotations).all()
        assert np.abs(track.hips).max() < 5
        counts = [count for choice in dance.plan if choice.dancer == dancer for count in choice.counts]
        assert all(a < b for a, b in pairwise(counts))


@settings(max_examples=40)
@given(odd_songs(), briefs, briefs, st.floats(0, 1.1))
def test_any_bars_are_danced_and_planned_again_from_any_moment(analysis, brief, new_brief, share):
    dance = choreograph(analysis, brief)
    assert_danced(dance, brief)
    assert_danced(choreograph(analysis, new_brief, keep=(dance, share * dance.duration)), new_brief)


@settings(max_examples=40)
@given(st.lists(cuts, min_size=1, max_size=4), any_labels, any_labels, briefs, st.floats(0, 1))
def test_any_medley_is_danced_under_any_labels_and_through_a_change_of_them(chosen, labels, new_labels, brief, share):
    hearing = medley(chosen)
    dance = choreograph(analyze("medley.mp3", hearing=hearing, labels=labels), brief)
    assert_danced(dance, brief)
    relabelled = analyze("medley.mp3", hearing=hearing, labels=new_labels)
    assert all(bar.break_at is None or bar.break_at < len(bar.beats) for bar in relabelled.bars)
    assert_danced(choreograph(relabelled, brief, keep=(dance, share * dance.duration)), brief)


def test_a_downbeat_that_leaves_a_short_bar_before_a_drop_is_danced(shared):
    path = shared / "data/music/songs/wasaru-seculaire-feat-nyme/song.opus"
    dance = choreograph(analyze(path, labels=Labels(downbeat=5.39)))
    assert_danced(dance, Brief())
    assert min(abs(each - 5.39) for each in dance.downbeats) < 0.3
