"""Keep one leg out of the other. Captured steps pass close, and a seam or a correction can bring them closer."""

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.kinematics import forward, nearest_on
from banwu.motion.legs import solve
from banwu.motion.planting import AIRBORNE
from banwu.motion.rig import Rig
from banwu.motion.skeleton import BONE
from banwu.motion.smoothing import blurred, envelope, interpolated, runs

SHINS_APART, NEAR_ENOUGH = 0.08, 0.068  # metres between their axes
ROUNDS = 5
EASE_FRAMES = 3
LEVER = 1.4  # a foot moves this much more than the middle of its shin
TURN_OUT = 5.0  # radians a metre that knees which knock swivel apart


def shin_gaps(places: np.ndarray) -> np.ndarray:
    """[frames, 5, 3]: to points from the left knee to its ankle, from the nearest on the right shin."""
    left, left_ankle, right, right_ankle = (
        places[:, BONE[bone], None] for bone in ("leftLowerLeg", "leftFoot", "rightLowerLeg", "rightFoot")
    )
    points = left + np.linspace(0, 1, 5, dtype=np.float32)[:, None] * (left_ankle - left) - right
    shin = right_ankle - right
    return points - nearest_on(points, shin)


def keep_shins_apart(rig: Rig) -> None:
    """The foot that is in the air, or that landed later, gives way: a planted foot by landing elsewhere."""
    airborne = rig.soles() > AIRBORNE
    frames = np.arange(len(rig))[:, None]
    lifted = np.maximum.accumulate(np.where(airborne, frames + rig.soles(), 0))
    yields = lifted.argmax(1)[:, None] == (0, 1)
    for _ in range(ROUNDS):
        gaps = shin_gaps(forward(solve(rig))[0])
        if q.length(gaps).min() > NEAR_ENOUGH:
            break
        depths = np.maximum(SHINS_APART - q.length(gaps), 0)
        for foot, sign in enumerate((1, -1)):
            own = depths * yields[:, foot, None, None]
            way = q.unit(blurred((gaps[..., ::2] * own).sum(1), 3 * EASE_FRAMES))
            push = blurred(way * envelope(own.max(1), EASE_FRAMES), 1)
            rig.balls[:, foot, ::2] += sign * LEVER * held(push, airborne[:, foot], yields[:, foot])
        rig.knees[:] += TURN_OUT * envelope(depths[:, 0], EASE_FRAMES)


def held(push: np.ndarray, airborne: np.ndarray, yields: np.ndarray | bool = False) -> np.ndarray:
    """A foot's push, made constant in each contact (none, unless it `yields` there) and eased through the steps."""
    if airborne.all():
        return push
    change, strength = -push, q.length(push)[:, 0] * yields
    for first, after in runs(~airborne):
        if strength[first:after].any():
            change[first:after] += push[first + strength[first:after].argmax()]
    down = np.flatnonzero(~airborne)
    return push + interpolated(np.arange(len(push)), down, change[down])
