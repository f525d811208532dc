"""Mending a capture's faults: junk at its start, lost markers, spikes, and a frame rate that is wrong."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import median_filter

from banwu.motion import quaternion as q
from banwu.motion.retarget.figure import Figure
from banwu.motion.skeleton import BONES
from banwu.motion.smoothing import blurred, interpolated, runs

FPS = 30  # of a repaired figure
LEAP_SPEED, SHORTEST_LEAP = 12.0, 0.15  # metres a second, and metres, that no joint does in a frame
JUNK_WITHIN, RINGING = 0.3, 0.18  # seconds: from the start; and that a filter rings after a calibration pose
SPIKE = 0.08  # metres from where the neighbouring frames put a joint, at 30 frames a second
TURN_AS_METRES = 0.3  # so that a spike is a turn of about 30°
LONGEST_GAP = 0.4  # seconds that can be bridged unseen
MOST_SWAY = 5.5  # metres a second squared, of the hips along the floor, in half of all frames; shoes slip at about 7


def is_too_quick(figure: Figure) -> bool:
    """Converters stamp 120 frames a second on everything. At twice its speed, a body sways four times as hard."""
    if figure.fps < 100 or len(figure) < 4 * figure.fps:
        return False
    step = round(figure.fps / 15)
    sway = q.length(np.diff(figure["hips"][::step, ::2], 2, axis=0)) * (figure.fps / step) ** 2
    return bool(np.nanmedian(sway) > MOST_SWAY)


def junk_frames(figure: Figure) -> int:
    """At the start: a T-pose, and the frames that leap from it to the dance."""
    opening = figure.places[: max(round(JUNK_WITHIN * figure.fps), 3)]
    leaps = np.flatnonzero(_leaps(opening, figure.fps).any(1))
    junk = int(leaps[-1]) + 1 if len(leaps) else 0
    if junk and _leaps(2 * opening, figure.fps)[1:2].any():  # the second frame moves half as far as a leap
        junk += round(RINGING * figure.fps)
    return min(junk, len(figure) - 2)


def repaired(figure: Figure, junk: int) -> tuple[Figure, np.ndarray, int]:
    """The figure after its junk, at FPS; the seconds [n, 2] that are beyond repair; and its frames with spikes."""
    fps, places = figure.fps, figure.places[junk:]
    missing = ~np.isfinite(places).all(-1)
    if figure.turns is not None:
        missing |= ~np.isfinite(figure.turns[junk:]).all(-1)
    places = _bridged(places, missing)
    spiked = _spikes(places, fps)
    places = _bridged(places, spiked)
    broken = runs(missing.any(1)) / fps
    teleports = runs(_leaps(places, fps)[:, 0]) / fps
    frames = np.arange(int((len(places) - 1) / fps * FPS + 1e-3) + 1) * fps / FPS
    turns = None
    if figure.turns is not None:
        turns = q.continuous(_bridged(figure.turns[junk:], missing))
        spiked |= _spikes(TURN_AS_METRES * turns, fps)
        whole_frames = np.repeat((spiked | missing).any(1, keepdims=True), len(BONES), 1)
        kept = np.flatnonzero(~whole_frames[:, 0])
        turns[kept] = q.continuous(turns[kept])
        turns = q.unit(resampled(_bridged(turns, whole_frames), frames))
    lost = np.concatenate([broken[np.diff(broken)[:, 0] > LONGEST_GAP], teleports])
    channels = {name: resampled(curve[junk:], frames) for name, curve in figure.channels.items()}
    mended = replace(figure, places=resampled(places, frames), turns=turns, fps=FPS, channels=channels)
    return mended, lost, int(spiked.any(1).sum())


def resampled(values: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """At fractional frames, clamped, along a Catmull-Rom curve; smoothed first where frames are skipped."""
    radius = int((frames[-1] - frames[0]) / len(frames) / 1.5 + 0.1)
    if radius > 0:
        values = blurred(values, radius)
    at = np.clip(frames, 0, len(values) - 1)
    share = (at % 1).astype(np.float32).reshape(-1, *[1] * (values.ndim - 1))
    a, b, c, d = (values[np.clip(at.astype(int) + step, 0, len(values) - 1)] for step in (-1, 0, 1, 2))
    return b + share / 2 * (c - a + share * (2 * a - 5 * b + 4 * c - d + share * (3 * (b - c) + d - a)))


def _leaps(places: np.ndarray, fps: float) -> np.ndarray:
    return q.length(np.diff(places, axis=0))[..., 0] > max(LEAP_SPEED / fps, SHORTEST_LEAP)


def _spikes(values: np.ndarray, fps: float) -> np.ndarray:
    """[frames, BONES]. The median of five is the middle one wherever a joint moves steadily, however fast."""
    step = max(round(fps / FPS), 1)
    five_frames = np.arange(4 * step + 1) % step == 0  # as far apart as they would be at FPS
    median = median_filter(values, footprint=five_frames[:, None, None], mode="nearest")
    return q.length(values - median)[..., 0] > SPIKE * max(FPS / fps, 1) ** 1.5


def _bridged(values: np.ndarray, bad: np.ndarray) -> np.ndarray:
    """Straight lines across each bone's bad frames."""
    values = values.copy()
    for bone in np.flatnonzero(bad.any(0) & ~bad.all(0)):
        gaps, good = np.flatnonzero(bad[:, bone]), np.flatnonzero(~bad[:, bone])
        values[gaps, bone] = interpolated(gaps, good, values[good, bone])
    return values
