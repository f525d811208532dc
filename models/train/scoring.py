"""Scoring a clip's beats, downbeats and meter against its labels."""

import warnings

import mir_eval
import numpy as np

from banwu.music.pulse.tracking import Pulse

from .clips import Clip

TOLERANCE = 0.07  # seconds


def f_measure(reference: np.ndarray, estimate: np.ndarray) -> float:
    """Over the whole clip: the first five seconds count too."""
    with warnings.catch_warnings(action="ignore"):  # of empty estimates, which score 0
        return float(mir_eval.beat.f_measure(reference, estimate, TOLERANCE))


def beat_f(clip: Clip, pulse: Pulse) -> float:
    return f_measure(clip.beats, pulse.beats)


def downbeat_f(clip: Clip, pulse: Pulse) -> float:
    """NaN where the clip's bars are not known."""
    if not len(clip.positions):
        return np.nan
    return f_measure(clip.beats[clip.positions == 1], pulse.beats[pulse.positions == 1])


def is_triple(clip: Clip) -> bool:
    """A clip without bars is from the waltzes."""
    return not len(clip.positions) or bool(clip.positions.max() == 3)
