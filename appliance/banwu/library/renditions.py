"""A written move's renditions: the same steps and gestures, each with a trunk of its own.

There are some for quick counts and as many for slow ones. The move's frames hold the first. The library keeps, in more
columns beside each frame, what every rendition adds to the move as it was written, so that baking can mix them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from banwu.motion.rig import COLUMNS, TURN, Rig
from banwu.motion.skeleton import SIDES

QUICK_TEMPO, SLOW_TEMPO = 120.0, 75.0  # counts a minute for which the renditions are made
MANNERS = 2  # renditions for each of those tempi, the quick ones first
RENDITIONS = 2 * MANNERS


def _varied_runs() -> list[slice]:
    columns = Rig(np.arange(COLUMNS)[None])
    bones = [("hips", "head"), *((side + "UpperArm", side + "LowerArm") for side in SIDES)]
    runs = [*(columns.turns[0, TURN[first] : TURN[last] + 1] for first, last in bones), columns.hips]
    return [slice(run.min(), run.max() + 1) for run in runs]


_VARIED_RUNS = _varied_runs()
VARIED = np.r_[*_VARIED_RUNS]  # the rig's columns in which renditions differ


@dataclass(frozen=True, eq=False)
class RigWithRenditions(Rig):
    """A move's first rendition, which carries all the others."""

    additions: np.ndarray  # [frames, RENDITIONS, VARIED]

    @staticmethod
    def of(written: Rig, renditions: Sequence[Rig]) -> "RigWithRenditions":
        additions = [rendition.values[:, VARIED] - written.values[:, VARIED] for rendition in renditions]
        return RigWithRenditions(renditions[0].values, np.stack(additions, 1))

    def stored(self) -> np.ndarray:
        """The rows of a library's `frames`."""
        return np.hstack([self.values, self.additions.reshape(len(self), -1)], dtype=np.float16, casting="same_kind")


def stored_additions(frames: np.ndarray) -> np.ndarray:
    """A view [frames, RENDITIONS, VARIED] of a library's `frames`."""
    return np.asarray(frames)[:, COLUMNS:].reshape(len(frames), RENDITIONS, len(VARIED))


def add_varied(rig: Rig, changes: np.ndarray) -> None:
    """Add `changes` [frames, VARIED] to a rig, a run of columns at a time, which is quicker than by their numbers."""
    done = 0
    for run in _VARIED_RUNS:
        columns = rig.values[:, run]
        columns += changes[:, done : done + columns.shape[1]]
        done += columns.shape[1]
