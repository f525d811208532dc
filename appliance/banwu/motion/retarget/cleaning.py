"""From a posed capture to one that can be danced: calm, on the floor, and with no limb inside another."""

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.clearance import keep_arms_clear
from banwu.motion.kinematics import forward
from banwu.motion.legs import solve
from banwu.motion.planting import AIRBORNE
from banwu.motion.retarget.grounding import level, pin_feet
from banwu.motion.rig import Rig
from banwu.motion.shins import held, keep_shins_apart
from banwu.motion.skimming import travel_in_the_air
from banwu.motion.smoothing import blurred, envelope

CALM_JERK = 1800.0  # metres a second cubed; twice this is smoothed in full, and less is left as it was danced
DANCED_JERK = 2600.0  # the same, in a finished dance
SNAP_JERK = 3300.0  # and one that shows: a joint 6 cm from where the eye expects it
ROUNDS = 2


def clean(rig: Rig, fps: float) -> None:
    flying = level(rig, fps)
    _calm(rig, fps, CALM_JERK)
    pin_feet(rig, flying, fps)
    keep_shins_apart(rig)
    keep_arms_clear(rig)


def polish(rig: Rig, fps: float) -> None:
    """Mend a dance that is joined from captures. Their counts, unlike authored ones, can find a foot in mid-step."""
    keep_shins_apart(rig)
    rig.turns[:] = q.continuous(rig.turns)
    rough, airborne = Rig(rig.values.copy()), rig.soles() > AIRBORNE
    balls = rough.balls[..., ::2]
    for _ in range(ROUNDS):  # putting the feet back can undo some of the smoothing
        _calm(rig, fps, DANCED_JERK)
        for foot in (0, 1):
            moved = rig.balls[:, foot, ::2] - balls[:, foot]
            rig.balls[:, foot, ::2] = balls[:, foot] + held(moved, airborne[:, foot])
        rig.balls[..., 1] += np.where(airborne, np.maximum(rig.soles(), 0), 0) - rig.soles()
    # Hips that are smoothed ahead of a foot that is put back can snap its knee straight.
    jerk = _jerk(rig, fps)
    snapped = jerk > SNAP_JERK
    if snapped.any():
        _mix(rig, rough.values, snapped & (jerk > envelope(_jerk(rough, fps), 2)))
    travel_in_the_air(rig, airborne)


def _calm(rig: Rig, fps: float, limit: float) -> None:
    for _ in range(ROUNDS):
        jerk = _jerk(rig, fps)
        if jerk.max() <= limit:
            break
        rig.turns[:] = q.continuous(rig.turns)
        _mix(rig, blurred(rig.values, 3), np.clip(jerk / limit - 1, 0, 1))


def _jerk(rig: Rig, fps: float) -> np.ndarray:
    """[frames - 3, 1], of the worst joint."""
    return q.length(np.diff(forward(solve(rig))[0], 3, axis=0)).max(1) * fps**3


def _mix(rig: Rig, values: np.ndarray, share: np.ndarray) -> None:
    """Go over to other values around the frames of a jerk."""
    rig.values[:] += envelope(np.pad(share.astype(np.float32), [(1, 2), (0, 0)], "edge"), 3) * (values - rig.values)
    rig.turns[:] = q.unit(rig.turns)
