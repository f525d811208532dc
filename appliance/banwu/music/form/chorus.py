"""How likely each bar is to lie in a chorus."""

import numpy as np

from banwu.music.form.chorus_candidates import Candidates, chorus_candidates
from banwu.music.form.chorus_features import chorus_features
from banwu.music.form.measurements import Measurements
from banwu.music.form.odds import Odds
from banwu.music.form.weights import weigh

# These are added to the candidates' fitted scores.
NETWORK_WEIGHT = 25.0  # times the share of the song that a candidate covers and the network, too, calls chorus
SUNG_ONCE_COST = 3.0  # for a candidate that never comes back


def chorus_likelihood(song: Measurements, odds: Odds, weights: dict[str, float]) -> np.ndarray:
    """[bars] from 0 to 1. The network judges bars one by one, and the candidates hold it to music that repeats."""
    candidates = chorus_candidates(song, odds.boundary)
    if not candidates:
        return np.zeros(song.grid.bars)
    seconds = np.diff(song.grid.times)
    network_vote = np.tanh(odds.chorus / 2)  # from -1 to 1
    comes_back = candidates.run_edges()[0].sum(axis=1) > 1
    scores = weigh(chorus_features(song, candidates, odds.boundary), weights)
    scores += NETWORK_WEIGHT * candidates.total(network_vote * seconds) / seconds.sum()
    scores -= np.where(comes_back, 0, SUNG_ONCE_COST)
    return _covered(candidates, scores, song.grid.bars)


def _covered(candidates: Candidates, scores: np.ndarray, bars: int) -> np.ndarray:
    """[bars] the chance that the right candidate covers each, when each is as likely as its score says."""
    likelihood = np.exp(scores - scores.max())
    by_place = np.repeat(likelihood / likelihood.sum(), candidates.firsts.shape[1])
    opened = np.bincount(candidates.firsts.ravel(), by_place, bars + 1)
    closed = np.bincount(candidates.lasts.ravel(), by_place, bars + 1)
    return np.cumsum(opened - closed)[:-1]
