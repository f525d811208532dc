from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from banwu.choreo.selectors.knapsack import fill_exactly, fill_greedily, share_frames
from banwu.library.move import FILL_DURATIONS


@settings(max_examples=200)
@given(
    seconds=st.integers(4, 280).map(lambda quarters: quarters / 4),
    sequences=st.lists(st.tuples(st.sampled_from(FILL_DURATIONS), st.integers(-9, 9)), min_size=1, max_size=9),
)
def test_the_exact_fill_agrees_with_trying_every_set(seconds, sequences):
    durations, penalties = np.array(sequences).T

    def merit(chosen):
        total = durations[list(chosen)].sum()
        return 0 if total >= max(seconds - 1, 1) else seconds + 1 - total, len(chosen), penalties[list(chosen)].sum()

    sets = (chosen for size in range(len(sequences) + 1) for chosen in combinations(range(len(sequences)), size))
    chosen = fill_exactly(seconds, durations, penalties)
    assert len(set(chosen)) == len(chosen)
    assert durations[chosen].sum() <= seconds
    assert merit(chosen) == min(merit(other) for other in sets if durations[list(other)].sum() <= seconds)


def test_greedy_takes_the_longest_and_misses_a_fill_that_exact_finds():
    durations, poses = np.array([15, 20, 15, 5, 2]), np.zeros((5, 1))
    assert durations[fill_greedily(30.5, durations, poses, poses, poses[0])].tolist() == [20, 5, 2]
    assert durations[fill_exactly(30.5, durations, np.zeros(5))].tolist() == [15, 15]


def test_greedy_breaks_ties_by_the_nearest_pose():
    firsts, lasts = np.array([[9.0], [1], [4]]), np.array([[0.0], [8], [0]])
    assert fill_greedily(10, np.array([5, 5, 5]), firsts, lasts, np.zeros(1)) == [1, 0]


@given(st.integers(0, 30), st.lists(st.floats(0.1, 5), min_size=1, max_size=6))
def test_leftover_frames_are_all_shared_in_proportion(frames, gaps):
    shares = share_frames(frames, np.array(gaps))
    assert shares.sum() == frames
    assert shares == pytest.approx(frames * np.array(gaps) / sum(gaps), abs=1)
