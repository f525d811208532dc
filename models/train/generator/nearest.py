"""How far a bar is from the nearest of those that the network was shown."""

from collections.abc import Iterable, Iterator

import numpy as np

from banwu.choreo.generate.joints import from_points, rig_of
from banwu.choreo.planning.poses import distances
from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion.kinematics import forward
from banwu.motion.legs import solve
from banwu.motion.rig import Rig
from banwu.motion.skeleton import BONE, SIDES

from .examples import Examples

SAME_BAR = 0.06  # metres RMS, within which a viewer takes two bars for one move
POSES = 12  # of a bar
AT_ONCE = 500  # lessons

_PARTS = ("UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes")
SEEN = [BONE[name] for name in ("hips", "neck", "head", *(side + part for side in SIDES for part in _PARTS))]
_OTHER_SIDE = np.r_[:3, np.roll(np.arange(3, len(SEEN)), len(_PARTS))]


def bars_of(rig: Rig, steps: int) -> np.ndarray:
    """[bars, POSES, SEEN, 3], each wherever it stands. A phrase that steps once a bar counts as one bar."""
    return _placed(rig[_frames(steps)])


def training_bars(examples: Examples) -> Iterator[np.ndarray]:
    for steps in np.unique(examples.steps):
        lessons = np.flatnonzero(examples.steps == steps)
        for first in range(0, len(lessons), AT_ONCE):
            traces = from_points(examples.points[lessons[first : first + AT_ONCE]].astype(np.float32))
            yield _placed(rig_of(np.concatenate(traces[:, _frames(steps)])))


def nearest(bars: np.ndarray, known: Iterable[np.ndarray]) -> np.ndarray:
    """Metres RMS from each bar to the nearest known one, or to its mirror image."""
    sides = np.stack([bars, bars[:, :, _OTHER_SIDE] * np.array([-1, 1, 1], np.float32)]).reshape(2 * len(bars), -1)
    least = np.min([distances(sides, some.reshape(len(some), -1)).min(1) for some in known if len(some)], 0)
    return least.reshape(2, -1).min(0) / np.sqrt(POSES * len(SEEN))


def _frames(steps: int) -> np.ndarray:
    bar = 4 if steps % 3 else 3
    return FRAMES_PER_COUNT + np.arange(steps // bar * POSES) * bar * FRAMES_PER_COUNT // POSES


def _placed(rig: Rig) -> np.ndarray:
    bars = forward(solve(rig))[0][:, SEEN].reshape(-1, POSES, len(SEEN), 3)
    return bars - bars[:, :, :1].mean(1, keepdims=True) * np.array([1, 0, 1], np.float32)
