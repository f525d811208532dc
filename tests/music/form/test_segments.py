from itertools import pairwise

import numpy as np
import pytest

from banwu.music.form.segments import SHORTEST_SECONDS, Segment, best_segments

TIMES = np.arange(41) * 2.5


def odds_with_boundaries_at(*lines, odds=2.0):
    boundary = np.full(len(TIMES), -6.0)
    boundary[list(lines)] = odds
    return boundary


def likelihood_in(*spans):
    likelihood = np.zeros(len(TIMES) - 1)
    for first, last in spans:
        likelihood[first:last] = 1
    return likelihood


def choruses(segments):
    return [(each.first, each.last) for each in segments if each.chorus]


def test_each_edge_of_a_chorus_moves_to_the_clear_boundary_beside_it():
    segments = best_segments(TIMES, odds_with_boundaries_at(8, 16, 24, 32), likelihood_in((7, 16), (25, 33)))
    assert choruses(segments) == [(8, 16), (24, 32)]


def test_a_chorus_that_is_sung_twice_running_is_one_segment():
    segments = best_segments(TIMES, odds_with_boundaries_at(8, 16, 24, 32), likelihood_in((8, 24)))
    assert choruses(segments) == [(8, 24)]


def test_a_short_link_between_clear_boundaries_is_no_chorus():
    segments = best_segments(TIMES, odds_with_boundaries_at(8, 11, 20, 30, odds=4), likelihood_in())
    assert Segment(8, 11, chorus=False) in segments
    assert choruses(segments) == []


def test_a_song_shorter_than_any_section_is_one_segment():
    assert best_segments(np.array([0, 1.0, 2.0]), np.array([0, 9.0, 0]), np.zeros(2)) == [Segment(0, 2, chorus=False)]


@pytest.mark.parametrize("seed", range(20))
def test_segments_cover_any_song_and_none_is_too_short(seed):
    rng = np.random.default_rng(seed)
    times = np.cumsum(rng.uniform(0.5, 4, rng.integers(10, 120)))
    segments = best_segments(times, rng.normal(-1, 3, len(times)), rng.random(len(times) - 1))
    assert [0, *(each.last for each in segments)] == [*(each.first for each in segments), len(times) - 1]
    assert min(times[each.last] - times[each.first] for each in segments) >= SHORTEST_SECONDS
    assert not any(one.chorus and other.chorus for one, other in pairwise(segments))
