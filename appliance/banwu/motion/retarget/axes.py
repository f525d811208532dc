"""Which way is up in a capture, and whether its axes are left-handed. Places here are [frames, BONES, 3]."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.capture import Capture
from banwu.motion.skeleton import BONE, SIDES

LIMBS = (("UpperArm", "LowerArm", "Hand"), ("UpperLeg", "LowerLeg", "Foot"))
# Shares of a body's mass that lie at each pair of joints, from the usual tables of its segments.
MASSES = {"UpperArm": 0.36, "LowerArm": 0.045, "Hand": 0.025, "UpperLeg": 0.36, "LowerLeg": 0.13, "Foot": 0.08}
AHEAD_OF_ANKLE = 0.04  # legs' lengths, of the point on which a foot bears the weight
BEARING = 0.05  # legs' lengths above the lower foot, over which the other's share of the weight falls by e
ON_ITS_FEET = 0.75  # legs' lengths from the feet up to the centre of mass, at least; lower is kneeling or lying
SHORTEST_BALANCE = 2.0  # seconds; for less, a body can lean without falling
LEAST_TILT, MOST_TILT = np.radians(8), np.radians(44)  # a level floor can seem tilted by up to the first
BALANCE_AS_SPREAD = 0.12  # legs' lengths over which feet must spread to say as much of the floor as the balance does
LIFTED = 0.04  # legs' lengths off the floor, at which a foot counts half
FLOOR_ROUNDS = 6
SURELY_MIRRORED = -0.05  # locked knees alone can seem to bend backward by this sine


def both(places: np.ndarray, part: str) -> np.ndarray:
    """[..., (left, right), n] of an array [..., BONES, n]."""
    return places[..., [BONE[side + part] for side in SIDES], :]


def height(places: np.ndarray) -> np.ndarray:
    return (both(places, "UpperArm") - both(places, "Foot")).mean(-2)


def across(places: np.ndarray, part: str) -> np.ndarray:
    return q.unit(places[..., BONE["left" + part], :] - places[..., BONE["right" + part], :])


def nearest_axis(direction: np.ndarray) -> np.ndarray:
    axis = np.abs(direction).argmax()
    return np.eye(3, dtype=np.float32)[axis] * np.sign(direction[axis])


def is_mirrored(places: np.ndarray, known: Collection[str]) -> bool:
    """Left-handed axes, such as Unity's, make knees bend backward and toes point behind."""
    hip, knee, ankle = (both(places, part) for part in LIMBS[1])
    shin, left = q.unit(ankle - knee), across(places, "UpperLeg")[:, None]
    evidence = q.dot(np.cross(q.unit(knee - hip), shin), left).mean()
    if _has_toes(known):
        evidence += q.dot(np.cross(q.unit(both(places, "Toes") - ankle), shin), left).mean()
    return bool(evidence < SURELY_MIRRORED)


def right_handed(capture: Capture, places: np.ndarray, up: np.ndarray) -> Capture:
    """The capture with one level axis negated: X if that brings the dancer's left to +X, or else the other."""
    first, second = np.flatnonzero(up == 0)
    axis = first if across(places, "UpperLeg")[:, first].mean() < 0 else second
    signs = np.where(np.arange(3) == axis, -1, 1).astype(np.float32)
    return replace(
        capture,
        places=capture.places * signs,
        rest=None if capture.rest is None else capture.rest * signs,
        turns=None if capture.turns is None else capture.turns * np.append(-signs, np.float32(1)),
    )


def true_up(places: np.ndarray, known: Collection[str], up: np.ndarray, fps: float) -> np.ndarray:
    """The way up from the floor, which a capture from video tilts as its camera was. Places are in legs' lengths.

    The feet show the floor as far as they spread over it. Where they do not, the body's balance above them does.
    """
    balance = up
    for _ in range(2):  # which foot is the lower depends on the way up
        pillars = _pillars(places, balance)
        standing = pillars @ balance > ON_ITS_FEET
        if standing.sum() < max(SHORTEST_BALANCE * fps, len(places) / 2):
            return up
        balance = q.unit(pillars[standing].mean(0))
    normal = _floor_normal(both(places[standing], "Toes" if _has_toes(known) else "Foot"), balance)
    is_tilted = np.cos(MOST_TILT) < normal @ up < np.cos(LEAST_TILT)
    return normal.astype(np.float32) if is_tilted else up


def _has_toes(known: Collection[str]) -> bool:
    return all(side + "Toes" in known for side in SIDES)


def _pillars(places: np.ndarray, up: np.ndarray) -> np.ndarray:
    """[frames, 3]: from where the feet bear the weight to the centre of mass."""
    centre = sum(share * both(places, part).mean(1) for part, share in MASSES.items())
    ankles = both(places, "Foot")
    heights = q.dot(ankles, up)
    shares = np.exp((heights.min(1, keepdims=True) - heights) / BEARING)
    ahead = q.unit(np.cross(across(places, "UpperLeg"), up))
    return centre - (shares * ankles).sum(1) / shares.sum(1) - AHEAD_OF_ANKLE * ahead


def _floor_normal(feet: np.ndarray, balance: np.ndarray) -> np.ndarray:
    """The direction most nearly square to the lower foot's wanderings and to the line between the feet [frames, 2, 3].

    Each round gives less weight to the lines that leave the floor, which are those of a lifted foot.
    """
    off_balance = BALANCE_AS_SPREAD**2 * (np.eye(3) - np.outer(balance, balance))
    normal = balance
    for _ in range(FLOOR_ROUNDS):
        lower = feet[np.arange(len(feet)), (feet @ normal).argmin(1)]
        lines = np.concatenate([lower - lower.mean(0), feet[:, 0] - feet[:, 1]])
        weights = 1 / (1 + (lines @ normal / LIFTED) ** 2)
        _, directions = np.linalg.eigh((lines.T * weights) @ lines / weights.sum() + off_balance)
        normal = directions[:, 0] * np.sign(directions[:, 0] @ balance)
    return normal
