"""A rig: motion in the form that is edited, as an upper body that turns over feet that are put in places.

Legs have no rotations here. They are solved last, so nothing done to a rig can make a planted foot slide.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.blend import turn_towards
from banwu.motion.skeleton import BONE, BONES, CHANNEL, CHANNELS, OFFSETS

UPPER_BONES = tuple(bone for bone in BONES if not bone.endswith(("Leg", "Foot", "Toes")))
TURNS = (*UPPER_BONES, "leftFoot", "rightFoot")
TURN = {name: index for index, name in enumerate(TURNS)}
_HIPS, _BALLS, _KNEES, _CHANNELS, COLUMNS = np.cumsum([4 * len(TURNS), 3, 6, 2, len(CHANNELS)]).tolist()

BALL = OFFSETS[BONE["leftToes"]]  # from the ankle
BALL_HEIGHT = 0.025  # metres, of the toe joint of a foot that stands
_HEEL = np.array([0, -0.08, -0.04], np.float32) - BALL  # the sole's back edge, from the ball


@dataclass(frozen=True, eq=False)
class Rig:
    """The properties are views, and writing to them changes the rig."""

    values: np.ndarray  # [frames, COLUMNS], float32

    @staticmethod
    def blank(frames: int) -> "Rig":
        rig = Rig(np.zeros((frames, COLUMNS), np.float32))
        rig.turns[:] = q.IDENTITY
        return rig

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, frames: slice | np.ndarray) -> "Rig":
        return Rig(self.values[frames])

    @property
    def turns(self) -> np.ndarray:
        """[frames, TURNS, 4]: the upper bones against their parents, and the feet against the stage."""
        return self.values[:, :_HIPS].reshape(len(self), len(TURNS), 4)

    @property
    def feet(self) -> np.ndarray:
        """[frames, 2, 4]: the last two turns."""
        return self.turns[:, -2:]

    @property
    def hips(self) -> np.ndarray:
        return self.values[:, _HIPS:_BALLS]

    @property
    def balls(self) -> np.ndarray:
        """[frames, 2, 3]: the toe joints on the stage, about which the feet pivot."""
        return self.values[:, _BALLS:_KNEES].reshape(len(self), 2, 3)

    @property
    def knees(self) -> np.ndarray:
        """[frames, 2]: radians that each knee is turned out."""
        return self.values[:, _KNEES:_CHANNELS]

    @property
    def channels(self) -> np.ndarray:
        return self.values[:, _CHANNELS:]

    def soles(self) -> np.ndarray:
        """[frames, 2]: the height of each sole's lowest point."""
        return self.balls[..., 1] + np.minimum(q.rotate(self.feet, _HEEL)[..., 1], -BALL_HEIGHT)

    def between_feet(self) -> np.ndarray:
        """[frames, (x, z)]: where the dancer stands."""
        return self.balls[..., ::2].mean(1)

    def shift(self, floor: np.ndarray) -> None:
        """Carry the whole body along the floor by (x, z): one shift, or one a frame."""
        self.hips[:, ::2] += floor
        self.balls[..., ::2] += floor[..., None, :]

    def mirror(self, frames: np.ndarray | bool) -> None:
        """Swap left and right in the frames where the mask holds."""
        flipped = np.flatnonzero(np.broadcast_to(frames, len(self)))
        if len(flipped):
            order, signs = _mirroring()
            images = self.values[flipped].take(order, axis=1)
            images *= signs
            self.values[flipped] = images


@cache
def _mirroring() -> tuple[np.ndarray, np.ndarray]:
    """The column that each column of a mirror image comes from, and its sign."""
    columns, signs = Rig(np.arange(COLUMNS)[None]), Rig(np.ones((1, COLUMNS), np.float32))
    columns.turns[:] = columns.turns[:, [TURN[_other_side(name)] for name in TURNS]]
    columns.channels[:] = columns.channels[:, [CHANNEL[_other_side(name)] for name in CHANNELS]]
    columns.balls[:], columns.knees[:] = columns.balls[:, ::-1].copy(), columns.knees[:, ::-1].copy()
    signs.turns[:] = q.MIRROR
    signs.hips[:, 0] = signs.balls[..., 0] = -1
    return columns.values[0], signs.values[0]


def between_frames(a: Rig, b: Rig, share: np.ndarray) -> Rig:
    """Interpolate neighbouring frames, which lie so close that a chord does for the arc."""
    values = b.values.copy()
    mixed = Rig(values)
    mixed.turns[:] = q.nearest(b.turns, a.turns)
    values -= a.values  # in place, which spares two copies
    values *= share[:, None].astype(np.float32)
    values += a.values
    mixed.turns[:] = q.unit(mixed.turns)
    return mixed


def crossfade(a: Rig, b: Rig, weight: np.ndarray) -> Rig:
    share = weight[:, None].astype(np.float32)
    mixed = Rig(a.values + share * (b.values - a.values))
    mixed.turns[:] = turn_towards(a.turns, b.turns, share[..., None])
    return mixed


def _other_side(name: str) -> str:
    return name.replace("left", "right") if name.startswith("left") else name.replace("right", "left")
