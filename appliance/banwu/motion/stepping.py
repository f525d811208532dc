"""Getting from one performance to another on foot: the feet take turns, and a standing foot stays where it is."""

import math
from dataclasses import dataclass

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.blend import ease
from banwu.motion.kinematics import two_bone
from banwu.motion.legs import REACH
from banwu.motion.planting import STEP_HEIGHT, step_height, step_progress
from banwu.motion.rig import BALL
from banwu.motion.skeleton import BONE, OFFSETS, SIDES
from banwu.motion.track import Track

NO_STEP = 0.02  # metres; feet that are this near their new places are only blended
SMALL_STEP = 0.06  # metres; a shorter step lifts its foot less
LONGEST_STRIDE = 0.42  # metres
TOO_NEAR, PASSING = 0.1, 0.26  # metres between two feet that pass each other: too few, and what they then keep
STEP_SECONDS = 0.18  # with the longest stride, a brisk walk of 1.2 m a second

_THIGHS, _SHINS, _FEET = ([BONE[side + part] for side in SIDES] for part in ("UpperLeg", "LowerLeg", "Foot"))


class _Legs:
    """Places [dancers, 2 legs, 3] and rotations on the stage. The whole skeleton would cost too much of a frame."""

    def __init__(self, poses: Track) -> None:
        self.pelvis = poses.rotations[:, :1]
        self.thighs = q.multiply(self.pelvis, poses.rotations[:, _THIGHS])
        shins = q.multiply(self.thighs, poses.rotations[:, _SHINS])
        self.feet = q.multiply(shins, poses.rotations[:, _FEET])
        self.sockets = poses.hips[:, None] + q.rotate(self.pelvis, OFFSETS[_THIGHS])
        self.ankles = self.sockets + q.rotate(self.thighs, OFFSETS[_SHINS]) + q.rotate(shins, OFFSETS[_FEET])
        self.toes = self.ankles + q.rotate(self.feet, BALL)


@dataclass(frozen=True, eq=False)
class Steps:
    """Poses here have one row a dancer."""

    strides: int  # that each foot takes
    waits: np.ndarray  # [dancers, 2 feet]: 0 for the foot that goes first, and 1 for the other
    detours: np.ndarray  # [dancers, 2 feet, (x, z)]: how far each foot is off the straight way, halfway along it

    @classmethod
    def between(cls, old: Track, new: Track) -> "Steps | None":
        """None where the feet are in place already. The foot on the side of the goal leads, so that none cross."""
        starts, ends = _Legs(old).toes[..., ::2], _Legs(new).toes[..., ::2]
        ways = ends - starts
        farthest = float(q.length(ways).max())
        if farthest < NO_STEP:
            return None
        to_the_left = ways[..., 0].sum(1) > 0
        detours = _detours(starts, ends)
        strides = max(math.ceil(farthest / LONGEST_STRIDE), 2 if detours.any() else 1)
        return cls(strides, np.column_stack([~to_the_left, to_the_left]).astype(int), detours)

    @property
    def seconds(self) -> float:
        return 2 * self.strides * STEP_SECONDS

    def under(self, blended: Track, old: Track, new: Track, share: float) -> Track:
        """The blended poses, carried a share of the way from the old places to the new on stepping legs."""
        before, after = _Legs(old), _Legs(new)
        strides_done, within = np.divmod(np.maximum(2 * self.strides * share - self.waits, 0), 2)
        progress = ((strides_done + step_progress(within)) / self.strides)[..., None]
        ways = after.toes - before.toes
        toes = before.toes + progress * ways
        toes[..., ::2] += np.sin(np.pi * progress) * self.detours
        toes[..., 1] += STEP_HEIGHT * step_height(within) * ease(q.length(ways)[..., 0] / SMALL_STEP)
        feet = q.slerp(before.feet, q.nearest(after.feet, before.feet), progress)

        hips = blended.hips.copy()
        hips[:, ::2] = (old.hips + (new.hips - old.hips) * ease(share))[:, ::2]
        return _standing_on(Track(blended.rotations, hips, blended.channels), toes - q.rotate(feet, BALL), feet)


def _detours(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Feet that cross or uncross step round each other. All three arrays are [dancers, 2 feet, (x, z)]."""
    first_gap, last_gap = (places[:, 0] - places[:, 1] for places in (starts, ends))
    change = last_gap - first_gap
    across = q.unit(change[:, ::-1] * (1, -1))
    miss = q.dot(first_gap, across)  # by which they would pass on the straight way
    collide = (q.dot(first_gap, change) < 0) & (q.dot(last_gap, change) > 0) & (np.abs(miss) < TOO_NEAR)
    widening = collide * (np.copysign(PASSING, miss) - miss) * across
    return np.stack([widening, -widening], 1) / 2


def _standing_on(poses: Track, ankles: np.ndarray, feet: np.ndarray) -> Track:
    """Bend the legs to reach the ankles, with the knees pointing as they do. The hips sink for a far foot."""
    posed = _Legs(poses)
    legs = ankles - posed.sockets
    reach = np.maximum(q.length(posed.ankles - posed.sockets)[..., 0], REACH)
    headroom = np.sqrt(np.maximum(reach**2 - legs[..., 0] ** 2 - legs[..., 2] ** 2, 0.1))
    sink = np.maximum(-legs[..., 1] - headroom, 0).max(1, keepdims=True)
    legs[..., 1] += sink
    thighs, knees = two_bone(legs, q.rotate(posed.thighs, q.Z), OFFSETS[_SHINS[0]], OFFSETS[_FEET[0]], q.Z)

    rotations = poses.rotations.copy()
    rotations[:, _THIGHS] = q.multiply(q.inverse(posed.pelvis), thighs)
    rotations[:, _SHINS] = knees
    rotations[:, _FEET] = q.multiply(q.inverse(q.multiply(thighs, knees)), feet)
    return Track(rotations, (poses.hips - sink * q.Y).astype(np.float32), poses.channels)
