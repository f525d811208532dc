"""From poses on counts to motion that looks danced: arcs through the keys, a pulse, overshoot and trailing."""

from dataclasses import dataclass, replace

import numpy as np

from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion.smoothing import filtered, interpolated

MARGIN = 2  # counts that are worked out beyond each end of a move, so that its filters have settled
INSIDE = slice(MARGIN * FRAMES_PER_COUNT, -MARGIN * FRAMES_PER_COUNT)  # a timeline's frames without those margins
PASSING_PULSE = 0.6  # in a row that passes through counts, so that those too are seen


@dataclass(frozen=True)
class Feel:
    looseness: float  # 0 stops on every key; 1 swings through those that lie on the way
    pulse: float  # share of the speed that is taken from each count and given to the middle between counts
    spring: float  # radians a count, of a limb that settles
    damping: float  # 1 never overshoots
    anticipation: float  # share of a stroke that is first drawn back
    trail: float  # counts that a hand lags behind its forearm
    weight_lag: float = 0.07  # counts after a foot that the body arrives over it

    def stepping_once_a_bar(self) -> "Feel":
        """Such steps are so slow that the usual lag and pulse would blur the downbeat."""
        return replace(self, pulse=PASSING_PULSE, weight_lag=0)


FEELS = {
    "sharp": Feel(looseness=0.55, pulse=0.15, spring=11, damping=0.42, anticipation=0.05, trail=0.05),
    "bouncy": Feel(looseness=0.9, pulse=0.0, spring=9, damping=0.5, anticipation=0.04, trail=0.10),
    "smooth": Feel(looseness=1.0, pulse=0.3, spring=14, damping=0.8, anticipation=0.0, trail=0.2),
}


def timeline(counts: int) -> np.ndarray:
    """The count of each frame, margins included."""
    return np.arange(-(1 + MARGIN) * FRAMES_PER_COUNT, (counts + MARGIN) * FRAMES_PER_COUNT + 1) / FRAMES_PER_COUNT


def through(times: np.ndarray, values: np.ndarray, at: np.ndarray, feel: Feel) -> np.ndarray:
    """A cubic curve [at, n] through values [times, n]. It rests on a key that is held, and beyond the ends."""
    if len(times) == 1:
        return np.repeat(values, len(at), 0)
    gaps = np.diff(times)[:, None]
    slopes = np.diff(values, axis=0) / gaps
    moving = np.abs(slopes).max(1, keepdims=True) > 1e-6
    inner = (slopes[:-1] + slopes[1:]) / 2 * (moving[:-1] & moving[1:]) * feel.looseness
    tangents = np.pad(inner, ((1, 1), (0, 0)))
    span = np.clip(np.searchsorted(times, at, "right") - 1, 0, len(times) - 2)
    if gaps.min() >= 1:  # with keys between counts, the pulse would rush through them
        at = pulsed(at, feel.pulse if gaps.max() == 1 else PASSING_PULSE)
    u = np.clip((at - times[span])[:, None] / gaps[span], 0, 1)
    bends = slopes[span] * u * (3 - 2 * u) + tangents[span] * (1 - u) ** 2 - tangents[span + 1] * u * (1 - u)
    return values[span] + gaps[span] * u * bends


def pulsed(at: np.ndarray, pulse: float) -> np.ndarray:
    """The counts warped so that time lingers on each."""
    return at - pulse * np.sin(2 * np.pi * at) / (2 * np.pi)


def sprung(curve: np.ndarray, feel: Feel, lag: float = 0) -> np.ndarray:
    """The curve as a limb with weight follows it: drawing back, overshooting, and on the whole `lag` counts late."""
    ago = np.arange(FRAMES_PER_COUNT * MARGIN, -FRAMES_PER_COUNT * MARGIN - 1, -1) / FRAMES_PER_COUNT
    since = np.maximum(ago - lag + 2 * feel.damping / feel.spring + 0.4 * feel.anticipation, 0)
    ring = np.exp(-feel.damping * feel.spring * since) * np.sin(feel.spring * np.sqrt(1 - feel.damping**2) * since)
    draw_back = np.exp(-(((ago - lag + 0.4) / 0.15) ** 2))
    return filtered(curve, ring / ring.sum() - feel.anticipation * draw_back / draw_back.sum())


def delayed(curve: np.ndarray, counts: float) -> np.ndarray:
    frames = np.arange(len(curve))
    return interpolated(frames - counts * FRAMES_PER_COUNT, frames, curve)
