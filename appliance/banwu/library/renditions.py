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


def _varied_columns() -> np.ndarray:
    columns = Rig(np.arange(COLUMNS)[None])
    arms = [side + part for side in SIDES for part in ("UpperArm", "LowerArm")]
    bones = [TURN[bone] for bone in ("hips", "spine", "chest", "upperChest", "neck", "head", *arms)]
    return np.r_[columns.turns[0, bones].ravel(), columns.hips[0]]


VARIED = _varied_columns()  # the rig's columns in which renditions differ
STORED_COLUMNS = COLUMNS + RENDITIONS * len(VARIED)


@dataclass(frozen=True, eq=False)
class RigWithRenditions(Rig):
    """A move's first rendition, which carries all the others."""

    additions: np.ndarray  # [frames, RENDITIONS, VARIED]

    @staticmethod
    def of(written: Rig, renditions: Sequence[Rig]) -> "RigWithRenditions":
        additions = [rendition.values[:, VARIED] - written.values[:, VARIED] for rendition in renditions]
        return RigWithRenditions(renditions[0].values, np.stack(additions, 1))

    def stored(self) -> np.ndarray:
        """[frames, STORED_COLUMNS]: the rows of a library's `frames`."""
        return np.hstack([self.values, self.additions.reshape(len(self), -1)], dtype=np.float16, casting="same_kind")


def stored_additions(frames: np.ndarray) -> np.ndarray:
    """A view [frames, RENDITIONS, VARIED] of a library's `frames`."""
    return np.asarray(frames)[:, COLUMNS:].reshape(len(frames), RENDITIONS, len(VARIED))
