"""A dance reduced to its poses on the beats, which is all that the body's networks are told of it."""

from dataclasses import dataclass, replace

import numpy as np

from banwu.library.authoring.body.cues import HEIGHT, LIMB_SIGNS, OTHER_LIMBS, TRAVEL, TRUNK_SIGNS
from banwu.library.authoring.curves import MARGIN
from banwu.motion.smoothing import interpolated

USUAL_TEMPO, FASTEST_TEMPO = 110.0, 135.0  # beats a minute, among the captures


@dataclass(frozen=True, eq=False)
class Keys:
    """One dance, or a batch of them along a first axis. There is a margin of beats before it and after it."""

    trunk: np.ndarray  # [..., beats, 12], about its mean
    limbs: np.ndarray  # [..., beats, 20]
    dips: np.ndarray  # [..., beats - 1]: metres that the hips bounce on each half beat, as a `groove` row writes it
    is_written: np.ndarray  # [..., beats]: false on a beat that lies between two counts
    tempo: np.ndarray  # [...]: beats a minute
    inside: slice  # the beats without the margins

    @staticmethod
    def of(trunk: np.ndarray, limbs: np.ndarray, at: np.ndarray, tempo: float, beats_per_count: int = 1) -> "Keys":
        """From curves whose frames lie on the counts `at`, margins included."""
        counts = beat_counts(at, beats_per_count)
        margin = MARGIN * beats_per_count
        inside = slice(margin, -margin)
        trunk_keys, limb_keys = interpolated(counts, at, trunk), interpolated(counts, at, limbs)
        limb_keys[:, TRAVEL] /= beats_per_count
        heights = trunk_keys[:, HEIGHT]
        dips = np.interp((counts[:-1] + counts[1:]) / 2, at, trunk[:, HEIGHT]) - (heights[:-1] + heights[1:]) / 2
        is_written = np.arange(len(counts)) % beats_per_count == 0
        return Keys(trunk_keys - trunk_keys[inside].mean(0), limb_keys, dips, is_written, np.array(tempo), inside)

    def mirrored(self) -> "Keys":
        return replace(self, trunk=self.trunk * TRUNK_SIGNS, limbs=self.limbs[..., OTHER_LIMBS] * LIMB_SIGNS)

    def haste(self) -> np.ndarray:
        """[...]: the log of the tempo over the usual one. Nothing is known of tempi above the captures'."""
        return np.log(np.minimum(self.tempo, FASTEST_TEMPO) / USUAL_TEMPO)


def beat_counts(at: np.ndarray, beats_per_count: int) -> np.ndarray:
    """The count of each beat, on a timeline that starts and ends on a count."""
    return np.arange(round(at[0] * beats_per_count), round(at[-1] * beats_per_count) + 1) / beats_per_count


def on_every_beat(values: np.ndarray, beats: int) -> np.ndarray:
    """[..., beats, n] from values [..., n] that hold for a whole dance."""
    return np.repeat(values[..., None, :], beats, -2)
