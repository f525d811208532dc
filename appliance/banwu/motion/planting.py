"""Take a dancer somewhere else than the moves would, on real steps.

Joining moves, and steering to a place, ask the feet to drift. A foot on the floor may not: it owes the drift until it
is next in the air. Where the move would keep it down for too long, it gets a step of its own.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.blend import ease
from banwu.motion.rig import Rig
from banwu.motion.smoothing import blurred, runs

AIRBORNE = 0.002  # metres between sole and floor
SHORTEST_STEP = 4  # frames
STRIDE_PER_FRAME = 0.05  # metres of drift that a foot can make up in each frame of a step
QUICKEST_STRIDE = 0.07  # metres a frame, with the step's own way: drift must not turn a quick step into a snap
TOLERATED = 0.06  # metres that a foot may owe for good
PATIENCE = 0.2  # metres that it may owe when the move lifts it within a count anyway
STEP_HEIGHT = 0.045  # metres
HEEL_OFF = np.radians(16)  # of a foot in mid-step
STEP_SHARE = 0.8  # of a count, that a step takes
LONGEST_STEP = 16  # frames
FEET_APART = 0.16  # metres; drift never brings the feet closer, side to side
HIPS_FOLLOW = 8  # frames


@dataclass(frozen=True)
class _Step:
    foot: int
    lift: int  # the last frame on the floor
    land: int  # the first frame on the floor again
    spare: int = 0  # frames before `lift` in which it is up already, and which a long way may use


def step_height(share: np.ndarray) -> np.ndarray:
    """0 to 1 and back over a step. It rises before the foot travels, so that the sole never scrapes."""
    return np.abs(np.sin(np.pi * np.clip(share, 0, 1))) ** 1.3


def step_progress(share: np.ndarray) -> np.ndarray:
    return ease((share - 0.06) / 0.88)


def plant(rig: Rig, drift: np.ndarray, counts: np.ndarray, owed_at_first: np.ndarray | None = None) -> np.ndarray:
    """Move the feet by `drift` [frames, 2 feet, (x, z)], only while they are in the air, and the hips with them.

    The hips are taken to have drifted already. `counts` are the frames on which an added step may land.
    Returns the drift that the feet still owe in each frame, once any step that is under way has landed.
    They may start with some owed, [2 feet, (x, z)].
    """
    airborne = rig.soles() > AIRBORNE
    own = sorted(_own_steps(airborne, counts), key=lambda step: -step.land)
    feet, landings = _Feet(rig, drift, owed_at_first), counts.tolist()
    for start, land, following in zip(landings, landings[1:], [*landings[2:], len(rig)], strict=False):
        while own and own[-1].land <= land + 1:
            feet.make_up(own.pop())
        lift = land - min(round(STEP_SHARE * (land - start)), LONGEST_STEP)
        if lift < 0:  # it began before these frames
            continue
        owed = feet.owed(land)
        owes_little = max(map(abs, owed)) < TOLERATED
        too_quick = land - lift < SHORTEST_STEP
        if owes_little or too_quick or airborne[lift + 1 : land].any():
            continue
        limits = np.where(airborne[land:following].any(0), PATIENCE, TOLERATED)
        urgent = [foot for foot in (0, 1) if abs(owed[foot]) >= limits[foot]]
        if urgent:
            step = _Step(_leading_foot(urgent, owed), lift, land)
            feet.make_up(step)
            _lift(rig, step)

    floor = _as_points(feet.moved.cumsum(0))
    rig.balls[..., ::2] += floor
    rig.hips[:, ::2] += blurred((floor - drift).mean(1), HIPS_FOLLOW)
    return drift - _as_points(feet.begun.cumsum(0))


class _Feet:
    """The drift that each foot has made up, step by step. Places on the floor are complex, x + iz."""

    def __init__(self, rig: Rig, drift: np.ndarray, owed_at_first: np.ndarray | None) -> None:
        self.drift, self.balls = drift @ (1, 1j), rig.balls[..., ::2] @ (1, 1j)
        self.leftward = q.rotate(rig.turns[:, 0], q.X)[:, ::2] @ (1, 1j)
        paid = self.drift[0] if owed_at_first is None else self.drift[0] - owed_at_first @ (1, 1j)
        self.paid: list[complex] = paid.tolist()
        self.moved = np.zeros_like(self.drift)  # in each frame
        self.moved[0] = self.paid
        self.begun = self.moved.copy()  # the same, but with each step's whole way in its first frame

    def owed(self, land: int) -> list[complex]:
        """By each foot, to a step that lands on this frame. A seam that starts on it is for later steps."""
        return [drift - paid for drift, paid in zip(self.drift[land - 1].tolist(), self.paid, strict=True)]

    def make_up(self, step: _Step) -> None:
        """Make up what the foot owes, but land it on its own side of the other, unless the move crosses them."""
        foot, other, frames = step.foot, 1 - step.foot, step.land - step.lift
        owed, outward = self.owed(step.land), complex(self.leftward[step.land]) * (1 - 2 * foot)
        meant = (self.balls[step.land] + self.drift[step.land - 1]).tolist()
        intended = ((meant[foot] - meant[other]) * outward.conjugate()).real
        actual = intended + (owed[other] * outward.conjugate()).real
        way = owed[foot] + outward * max(0, min(intended, FEET_APART) - actual)
        if abs(way) > PATIENCE:
            frames += min(step.spare, 2 * LONGEST_STEP)
        own = complex(self.balls[step.land, foot] - self.balls[step.land - frames, foot])
        length = abs(way) + 1e-9
        onward = (own * way.conjugate()).real / length
        room = min(STRIDE_PER_FRAME * frames, max(QUICKEST_STRIDE * frames - onward, 0))
        way *= min(1, room / length)
        self.moved[step.land - frames + 1 : step.land + 1, foot] += _progress_by_frame(frames) * way
        self.begun[step.land - frames + 1, foot] += way
        self.paid[foot] += way


def _as_points(places: np.ndarray) -> np.ndarray:
    return np.stack([places.real, places.imag], -1)


@cache
def _progress_by_frame(frames: int) -> np.ndarray:
    return np.diff(step_progress(np.linspace(0, 1, frames + 1)))


def _lift(rig: Rig, step: _Step) -> None:
    frames, arc = slice(step.lift, step.land + 1), step_height(np.linspace(0, 1, step.land - step.lift + 1))
    rig.balls[frames, step.foot, 1] += STEP_HEIGHT * arc
    rig.feet[frames, step.foot] = q.multiply(rig.feet[frames, step.foot], q.about(q.X, HEEL_OFF * arc))


def _own_steps(airborne: np.ndarray, counts: np.ndarray) -> list[_Step]:
    """The moves' own steps. Of a foot that stays up for long, only the way down counts."""
    steps = []
    for foot in (0, 1):
        first, after = runs(airborne[:, foot]).T
        count_before = np.r_[0, counts.clip(0)][np.searchsorted(counts, after - SHORTEST_STEP - 1)]
        lifts, lands = np.maximum(first - 1, count_before), np.minimum(after, len(airborne) - 1)
        spans = zip(lifts.tolist(), lands.tolist(), (lifts - np.maximum(first - 1, 0)).tolist(), strict=True)
        steps += [_Step(foot, lift, land, spare) for lift, land, spare in spans if land - lift >= SHORTEST_STEP]
    return steps


def _leading_foot(feet: list[int], owed: list[complex]) -> int:
    """The foot to step first: going sideways the one on that side, so that the other does not run into it."""
    if len(feet) == 2 and owed[0].real * owed[1].real > TOLERATED**2:
        return int(owed[0].real < 0)
    return max(feet, key=lambda foot: abs(owed[foot]))
