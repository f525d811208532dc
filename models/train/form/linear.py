"""Fitting the linear models: of a boundary at a bar line, and of which candidate is the chorus."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

from banwu.music.form.chorus_candidates import chorus_candidates
from banwu.music.form.chorus_features import chorus_features
from banwu.music.form.measurements import Measurements
from banwu.music.form.weights import weigh

from .examples import Example

# Renders are tidier than records, so the weights are held small and positive: no one feature may decide alone.
BOUNDARY_DECAY = 3e-3
CHORUS_DECAY = 0.1
LEAST_SPREAD = 0.05  # a feature that hardly varies in renders must not get a weight that explodes on records
SHARPNESS = 0.03  # of a song's time; a candidate that is wrong for this much longer is e times less wanted


@dataclass(frozen=True, eq=False)
class Ranking:
    """One song's candidates for the chorus."""

    features: dict[str, np.ndarray]  # each [candidates]
    accuracy: np.ndarray  # [candidates] the share of the song's time that each gets right, less a constant


def fit_boundaries(examples: Sequence[Example]) -> dict[str, float]:
    """Logistic regression on whether a bar line is the one nearest to the start of a section."""
    table = np.concatenate([_table(each.boundary_features)[1:] for each in examples])
    wanted = np.concatenate([each.starts_section[1:] for each in examples])
    varies = table.std(axis=0) > 0
    spread = np.where(varies, np.maximum(table.std(axis=0), LEAST_SPREAD), 1)
    table /= spread

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        odds, decayed = table @ scaled, scaled * varies
        cost = np.mean(np.logaddexp(0, odds) - wanted * odds) + BOUNDARY_DECAY * decayed @ decayed
        return cost, (expit(odds) - wanted) @ table / len(table) + 2 * BOUNDARY_DECAY * decayed

    return _minimised(loss, list(examples[0].boundary_features), spread)


def ranking(song: Measurements, example: Example, boundary_weights: dict[str, float]) -> Ranking | None:
    """The odds are the linear model's alone, since the network is surer of the songs it learnt from than of others."""
    odds = np.pad(weigh(example.boundary_features, boundary_weights)[1:], 1)
    candidates = chorus_candidates(song, odds)
    if not candidates:
        return None
    seconds = np.diff(song.grid.times)
    accuracy = candidates.total(np.where(example.in_chorus, seconds, -seconds)) / seconds.sum()
    return Ranking(chorus_features(song, candidates, odds), accuracy)


def fit_choruses(rankings: Sequence[Ranking]) -> dict[str, float]:
    """Cross entropy between the softmax of a song's candidates' scores and that of their accuracy."""
    tables = [_table(each.features) for each in rankings]
    targets = [softmax(each.accuracy / SHARPNESS) for each in rankings]
    spread = np.maximum(np.mean([table.std(axis=0) for table in tables], axis=0), LEAST_SPREAD)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        cost, slope = 0.0, np.zeros(len(scaled))
        for table, target in zip(tables, targets, strict=True):
            likelihood = log_softmax(table @ (scaled / spread))
            cost -= target @ likelihood
            slope += (np.exp(likelihood) - target) @ table / spread
        return cost / len(tables) + CHORUS_DECAY * scaled @ scaled, slope / len(tables) + 2 * CHORUS_DECAY * scaled

    return _minimised(loss, list(rankings[0].features), spread)


def _table(features: Mapping[str, np.ndarray]) -> np.ndarray:
    return np.column_stack(list(features.values()))


def _minimised(
    loss: Callable[[np.ndarray], tuple[float, np.ndarray]], names: list[str], spread: np.ndarray
) -> dict[str, float]:
    """Each feature's weight. `loss` takes the weights in units of their features' spread, and gives its slope too."""
    scaled = minimize(loss, np.zeros(len(names)), jac=True, bounds=[(0, None)] * len(names)).x
    return dict(zip(names, (scaled / spread).round(3).tolist(), strict=True))
