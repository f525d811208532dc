"""Choosing the chorus among its candidates."""

import numpy as np

from banwu.music.form.chorus_candidates import Candidates, chorus_candidates
from banwu.music.form.chorus_features import chorus_features
from banwu.music.form.measurements import Measurements
from banwu.music.form.weights import weigh

SECONDS_PER_POINT = 5.0  # of expected agreement that a point of a candidate's own score is worth
SUNG_ONCE_MARGIN = 6.0  # points by which a chorus that is sung once must beat any that comes back
SNAP_SECONDS = 5.0  # by which a chorus may move to start with its phrase
SNAP_COST = 0.4  # log odds for each second of that


def chorus_bars(song: Measurements, odds: np.ndarray, weights: dict[str, float]) -> np.ndarray:
    """[bars] True in a chorus. `odds` [bars + 1] is the log odds of a boundary at each bar line."""
    times = song.grid.times
    is_chorus = np.zeros(song.grid.bars, bool)
    candidates = chorus_candidates(song, odds)
    if not candidates:
        return is_chorus
    best = _best_on_average(candidates, weigh(chorus_features(song, candidates, odds), weights), times)
    for first, last in zip(candidates.firsts[best], candidates.lasts[best], strict=True):
        is_chorus[first:last] = True
    is_chorus = _snapped(is_chorus, odds, times)
    return is_chorus & song.singing.sung if song.singing else is_chorus


def _best_on_average(candidates: Candidates, scores: np.ndarray, times: np.ndarray) -> int:
    """The candidate that is expected to be right for the most time, when each is as likely as its score says."""
    likelihood = np.exp(scores - scores.max())
    by_place = np.repeat(likelihood / likelihood.sum(), candidates.firsts.shape[1])
    opened = np.bincount(candidates.firsts.ravel(), by_place, len(times))
    closed = np.bincount(candidates.lasts.ravel(), by_place, len(times))
    chorus_likelihood = np.cumsum(opened - closed)[:-1]
    worth = candidates.total((2 * chorus_likelihood - 1) * np.diff(times)) + SECONDS_PER_POINT * scores

    comes_back = candidates.run_edges()[0].sum(axis=1) > 1
    preferred = comes_back & (scores > scores.max() - SUNG_ONCE_MARGIN)
    if preferred.any():
        worth = np.where(preferred, worth, -np.inf)
    return int(worth.argmax())


def _snapped(is_chorus: np.ndarray, odds: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Move all the choruses' starts together, and all their ends, to the clearest bar lines near them."""
    steps = np.diff(is_chorus.astype(int), prepend=0, append=0)
    firsts = _moved_together(np.flatnonzero(steps > 0), odds, times)
    lasts = _moved_together(np.flatnonzero(steps < 0), odds, times)
    bars = np.arange(len(is_chorus))[:, None]
    snapped = ((firsts <= bars) & (bars < lasts)).sum(axis=1) > 0
    runs = np.count_nonzero(np.diff(snapped, prepend=False) & snapped)
    keeps_the_form = runs == len(firsts) and not snapped.all()
    return snapped if keeps_the_form else is_chorus


def _moved_together(lines: np.ndarray, odds: np.ndarray, times: np.ndarray) -> np.ndarray:
    reach = max(1, round(SNAP_SECONDS / np.median(np.diff(times))))
    moved = np.clip(lines + np.arange(-reach, reach + 1)[:, None], 0, len(times) - 1)
    worth = odds[moved].mean(axis=1) - SNAP_COST * np.abs(times[moved] - times[lines]).mean(axis=1)
    return moved[worth.argmax()]
