"""Fitting the weights of the features of a boundary and of a chorus, on POP909 alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import msgspec
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

from banwu.files import replacing
from banwu.music.form.boundary_features import boundary_features, boundary_odds
from banwu.music.form.chorus_candidates import Candidates, chorus_candidates
from banwu.music.form.chorus_features import chorus_features
from banwu.music.form.measurements import Measurements, measure
from banwu.music.form.weights import FormModel, Weights
from banwu.music.pulse.bars import lay_bars
from banwu.music.pulse.tracking import track

from ..places import SHIPPED, Places
from .reference import Reference
from .renders import renders

# Renders are tidier than records, so the weights are held small and positive: no one feature may decide alone.
BOUNDARY_DECAY = 3e-3
CHORUS_DECAY = 0.1
LEAST_SPREAD = 0.05  # a feature that hardly varies in renders must not get a weight that explodes on records
WRONG_VOICE_EVERY = 3  # one song in so many
SHARPNESS = 0.03  # of a song's time; a candidate that is wrong for this much longer is e times less wanted


def fit(places: Places) -> None:
    songs = [song for hinted in (True, False) for song in renders(places, reported=False, hinted=hinted)]
    grids = [lay_bars(track(song.hearing)) for song in songs]
    model = FormModel(
        *(
            fit_weights(
                songs, [measure(s.hearing, g, s.lyrics if lyrics else ()) for s, g in zip(songs, grids, strict=True)]
            )
            for lyrics in (False, True)
        )
    )
    with replacing(SHIPPED / "form.json") as scratch:
        scratch.write_bytes(msgspec.json.format(msgspec.json.encode(model)) + b"\n")


def fit_weights(songs: Sequence[Reference], measured: Sequence[Measurements]) -> Weights:
    # The voice is heard far better in renders than in records, so in some songs it is made to mislead.
    measured = [
        each if n % WRONG_VOICE_EVERY else replace(each, voice=each.voice[::-1]) for n, each in enumerate(measured)
    ]
    boundary = _fit_boundaries(songs, measured)
    examples = []
    for song, each in zip(songs, measured, strict=True):
        odds = boundary_odds(each, boundary)
        candidates = chorus_candidates(each, odds)
        if candidates:
            examples.append((chorus_features(each, candidates, odds), _accuracy(candidates, song, each)))
    return Weights(boundary, _fit_ranking(examples))


def _fit_boundaries(songs: Sequence[Reference], measured: Sequence[Measurements]) -> dict[str, float]:
    """Logistic regression on whether a bar line is the one nearest to the start of a section."""
    features, truth = [boundary_features(each) for each in measured], []
    for song, each in zip(songs, measured, strict=True):
        nearest = np.abs(each.grid.times[:-1] - song.starts[1:, None]).argmin(axis=1)
        truth.append(np.isin(np.arange(1, each.grid.bars), nearest))
    table, wanted = np.concatenate([_table(each)[1:] for each in features]), np.concatenate(truth)
    spread = np.where(table.std(axis=0) > 0, np.maximum(table.std(axis=0), LEAST_SPREAD), 0)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = table @ weights
        cost = np.mean(np.logaddexp(0, odds) - wanted * odds) + BOUNDARY_DECAY * np.sum((weights * spread) ** 2)
        return cost, (expit(odds) - wanted) @ table / len(table) + 2 * BOUNDARY_DECAY * weights * spread**2

    return _named(features[0], minimize(loss, np.zeros(len(spread)), jac=True, bounds=[(0, None)] * len(spread)).x)


def _accuracy(candidates: Candidates, song: Reference, measured: Measurements) -> np.ndarray:
    """[candidates] the share of the song's time that each gets right, less a constant."""
    times = measured.grid.times
    chorus = song.chorus[np.searchsorted(song.starts, (times[:-1] + times[1:]) / 2, "right") - 1]
    return candidates.total(np.where(chorus, 1, -1) * np.diff(times)) / song.hearing.duration


def _fit_ranking(examples: Sequence[tuple[Mapping[str, np.ndarray], np.ndarray]]) -> dict[str, float]:
    """Cross entropy between the softmax of a song's candidates' scores and that of their accuracy."""
    tables = [_table(features) for features, _ in examples]
    targets = [softmax(accuracy / SHARPNESS) for _, accuracy in examples]
    spread = np.maximum(np.mean([table.std(axis=0) for table in tables], axis=0), LEAST_SPREAD)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        cost, slope = 0.0, np.zeros(len(scaled))
        for table, target in zip(tables, targets, strict=True):
            likelihood = log_softmax(table @ (scaled / spread))
            cost, slope = cost - target @ likelihood, slope + (np.exp(likelihood) - target) @ table / spread
        return cost / len(tables) + CHORUS_DECAY * scaled @ scaled, slope / len(tables) + 2 * CHORUS_DECAY * scaled

    return _named(
        examples[0][0], minimize(loss, np.zeros(len(spread)), jac=True, bounds=[(0, None)] * len(spread)).x / spread
    )


def _table(features: Mapping[str, np.ndarray]) -> np.ndarray:
    return np.column_stack(list(features.values()))


def _named(features: Mapping[str, np.ndarray], weights: np.ndarray) -> dict[str, float]:
    return dict(zip(features, weights.round(3).tolist(), strict=True))
