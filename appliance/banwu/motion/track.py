"""A track: one dancer's finished motion, as a rotation for every bone in every frame."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Track:
    """Poses in a row. Indexing with an int gives one pose, whose arrays lack the frame axis."""

    rotations: np.ndarray  # [frames, BONES, 4], quaternions (x, y, z, w), each against its parent
    hips: np.ndarray  # [frames, 3], metres on the stage
    channels: np.ndarray  # [frames, CHANNELS], 0 to 1

    @staticmethod
    def joined(tracks: Sequence["Track"]) -> "Track":
        return Track(*map(np.concatenate, zip(*((t.rotations, t.hips, t.channels) for t in tracks), strict=True)))

    def __len__(self) -> int:
        return len(self.hips)

    def __getitem__(self, frames: int | slice | np.ndarray) -> "Track":
        return Track(self.rotations[frames], self.hips[frames], self.channels[frames])
