"""What the live rhythm network sees: the measurements of `hearing.features`, taken from past frames alone."""

import numpy as np

from banwu.music.hearing import features

HISTORY = 2 * max(features.CHORD_SPANS) + 2  # frames that the newest two frames' measurements depend on


def planes(spectrum: np.ndarray) -> np.ndarray:
    """[PLANES, frames, BANDS]: the spectrum, its attacks, and how far it stands above the frames before."""
    attacks = np.maximum(spectrum - _delayed(spectrum, 2), 0)
    before, _ = features.either_side(spectrum, features.LASTING)
    return np.stack([spectrum, attacks, spectrum - before])


def chord_changes(spectrum: np.ndarray) -> np.ndarray:
    """[frames, CHANGES]: how far the latest harmony and bass are from those before them."""
    changes = features.chord_changes(spectrum).T
    spans = np.resize(features.CHORD_SPANS, len(changes))
    return np.column_stack([_delayed(change, span - 1) for change, span in zip(changes, spans, strict=True)])


def _delayed(values: np.ndarray, frames: int) -> np.ndarray:
    return np.concatenate([np.zeros_like(values[:frames]), values])[: len(values)]
