"""How one repeat of a move differs from the next, and one dancer from another.

A person never dances a bar twice alike. She carries herself a little differently, attacks a little sooner or later, and
puts more or less of her body into it. Each of these habits changes slowly, and every count still lands on its beat.
"""

from dataclasses import dataclass

import numpy as np

from banwu.library.move import FRAMES_PER_COUNT, MoveLibrary
from banwu.library.renditions import MANNERS, QUICK_TEMPO, SLOW_TEMPO, VARIED, stored_additions
from banwu.motion.blend import ease

HABIT_SECONDS = 1.7  # in which a habit changes; about a bar, and in step with no usual tempo
MOST_ATTACK = 0.025  # counts that the middle of a stroke may come early or late
MOST_EFFORT = 0.12  # share by which the learnt trunk may move more or less
MOST_CARRIAGE = np.radians([2.5, 4, 2.5])  # of the chest's pitch, yaw and roll
SLOWEST_QUICK = 92.0  # counts a minute, below which a move is danced in its slow renditions
GROWTH, SIZES = 0.7, (0.6, 1.25)  # the trunk's movement grows with this power of a count's length, within these limits
LIKENESS = 0.9  # the correlation between two renditions of one move

_MANNER, _EFFORT, _ATTACK, _CARRIAGE, _HABITS = 0, 1, 2, slice(3, 6), 6
_KNOTS_PER_BLOCK = 64


@dataclass(frozen=True)
class Performer:
    dancer: int
    earlier: float  # seconds that she had danced before the plan's time 0


class Habits:
    """One performer's habits over a stretch of a plan. They depend on nothing but who she is and the time."""

    def __init__(self, performer: Performer, start: float, end: float) -> None:
        self._earlier = performer.earlier
        first, last = (int(self._knots(time)) // _KNOTS_PER_BLOCK for time in (start, end + HABIT_SECONDS))
        blocks = [np.random.default_rng([performer.dancer, block]) for block in range(first, last + 1)]
        self._values = np.vstack([block.uniform(-1, 1, (_KNOTS_PER_BLOCK, _HABITS)) for block in blocks])
        self._first_knot = first * _KNOTS_PER_BLOCK

    def at(self, times: np.ndarray) -> np.ndarray:
        """[times, habits], each from -1 to 1."""
        knots = np.clip(self._knots(times) - self._first_knot, 0, len(self._values) - 1.001)
        before = knots.astype(int)
        earlier, later = self._values[before], self._values[before + 1]
        return (earlier + ease(knots - before)[:, None] * (later - earlier)).astype(np.float32)

    def _knots(self, times: np.ndarray | float) -> np.ndarray:
        return np.maximum(times + self._earlier, 0) / HABIT_SECONDS


def attack(habits: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Frames of the library by which she is ahead, at these fractional counts. On a whole count it is nothing."""
    return FRAMES_PER_COUNT * MOST_ATTACK * habits[:, _ATTACK] * np.sin(np.pi * counts) ** 2


def carriage(habits: np.ndarray) -> np.ndarray:
    """[frames, 4]: a small turn of the chest."""
    return np.hstack([habits[:, _CARRIAGE] * MOST_CARRIAGE / 2, np.ones((len(habits), 1))], dtype=np.float32)


def rendition_changes(library: MoveLibrary, frames: np.ndarray, habits: np.ndarray, tempi: np.ndarray) -> np.ndarray:
    """[2, frames, VARIED]: from the library's pose in each frame, and in the next, to the mix that she dances.

    The mix of renditions suits her habits and the tempo, in steps a minute. A captured move has none to mix.
    """
    changes = np.zeros((2, len(frames), len(VARIED)), np.float32)
    is_written = frames < len(library.frames)
    if not is_written.any():
        return changes
    frames, habits, tempi = frames[is_written], habits[is_written], tempi[is_written]
    additions, neighbours = stored_additions(library.frames), np.stack([frames, frames + 1])

    is_slow = tempi < SLOWEST_QUICK
    made_for = np.where(is_slow, SLOW_TEMPO, QUICK_TEMPO)
    size = np.clip((made_for / tempi) ** GROWTH, *SIZES) * (1 + MOST_EFFORT * habits[:, _EFFORT])
    second = (1 + habits[:, _MANNER]) / 2
    size /= np.sqrt(1 - 2 * (1 - LIKENESS) * second * (1 - second))  # a plain mean would move less than either

    mixed = -additions[neighbours, 0].astype(np.float32)
    for manner, weight in enumerate(np.array([size * (1 - second), size * second], np.float32)):
        mixed += weight[:, None] * additions[neighbours, MANNERS * is_slow + manner].astype(np.float32)
    changes[:, is_written] = mixed
    return changes
