"""The odds of a boundary and of a chorus at each bar, from the linear model and the network together."""

from dataclasses import dataclass

import numpy as np

from banwu.music.form.bar_features import bar_features
from banwu.music.form.boundary_features import boundary_features
from banwu.music.form.measurements import Measurements
from banwu.music.form.network import Network
from banwu.music.form.weights import weigh

# The network knows more of how songs are built, and the linear model is the less misled by having learnt from renders.
NETWORK_SHARE = 0.6  # of the log odds of a boundary


@dataclass(frozen=True, eq=False)
class Odds:
    boundary: np.ndarray  # [bars + 1] log odds at each bar line; the song's own start and end get 0
    chorus: np.ndarray  # [bars] log odds, by the network alone


def bar_odds(song: Measurements, weights: dict[str, float], network: Network) -> Odds:
    features = boundary_features(song)
    by_network, chorus = network(features | bar_features(song), song.repeats)
    boundary = NETWORK_SHARE * by_network + (1 - NETWORK_SHARE) * weigh(features, weights)
    return Odds(np.pad(boundary[1:], 1), chorus)
