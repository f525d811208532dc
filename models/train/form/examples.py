"""A song's features and right answers, bar by bar."""

from dataclasses import dataclass

import numpy as np

from banwu.music.form.bar_features import bar_features
from banwu.music.form.boundary_features import boundary_features
from banwu.music.form.measurements import Measurements

from .reference import Reference


@dataclass(frozen=True, eq=False)
class Example:
    boundary_features: dict[str, np.ndarray]
    bar_features: dict[str, np.ndarray]
    repeats: np.ndarray  # [bars, bars]
    starts_section: np.ndarray  # [bars] True at the bar line nearest to each inner boundary
    in_chorus: np.ndarray  # [bars] bool

    @property
    def features(self) -> dict[str, np.ndarray]:
        return self.boundary_features | self.bar_features


def example(song: Reference, measured: Measurements) -> Example:
    times = measured.grid.times
    starts_section = np.zeros(measured.grid.bars, bool)
    starts_section[np.abs(times[:-1] - song.starts[1:, None]).argmin(axis=1)] = True
    starts_section[0] = False
    return Example(
        boundary_features=boundary_features(measured),
        bar_features=bar_features(measured),
        repeats=measured.repeats.astype(np.float32),
        starts_section=starts_section,
        in_chorus=song.in_chorus((times[:-1] + times[1:]) / 2),
    )
