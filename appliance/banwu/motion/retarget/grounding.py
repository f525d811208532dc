"""Stand a capture on the floor: soles exactly on it and still while they are planted, and clear of it otherwise."""

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.blend import ease
from banwu.motion.rig import Rig
from banwu.motion.smoothing import blurred, envelope, runs

LONGEST_FLIGHT = 0.7  # seconds; what stays up for longer is the floor drifting
TOUCHING, MOST_NOISE = 0.006, 0.05  # metres between sole and floor: in a clean capture, and at most in a noisy one
STILL = 0.3  # metres a second
DRIFTING = 0.08  # metres a second; a slower slide is mostly left to the steps
SHORTEST_STEP, SHORTEST_STRIDE = 0.1, 0.05  # seconds and metres; less than both is a marker trembling
MOST_CREEP = 0.1  # metres that a planted foot is held against; farther, and it takes a step
CLEARANCE = 0.018  # metres under a foot that moves


def level(rig: Rig, fps: float) -> np.ndarray:
    """Bring the floor, which may drift, to 0. Returns the frames in which the dancer is in flight."""
    lowest, radius = rig.soles().min(1), round(LONGEST_FLIGHT * fps / 2)
    above = lowest + envelope(-lowest, radius)
    above -= np.percentile(above, 20)
    noise = float(np.median(np.abs(above)))
    flying = np.zeros(len(rig), bool)
    for first, after in runs(above > TOUCHING + 2 * noise):
        rise = lowest[first:after].max() - lowest[[max(first - 1, 0), min(after, len(rig) - 1)]].max()
        flying[first:after] = rise > 2 * TOUCHING + 5 * noise and after - first < LONGEST_FLIGHT * fps
    floor = np.interp(np.arange(len(rig)), np.flatnonzero(~flying), lowest[~flying])
    rig.balls[..., 1] -= floor[:, None]
    rig.hips[:, 1] -= blurred(floor, 3)
    return flying


def pin_feet(rig: Rig, flying: np.ndarray, fps: float) -> None:
    heights = rig.soles()
    support = (blurred(heights / 0.03 + _speeds(rig, fps) / STILL, 1)).argmin(1)[:, None] == (0, 1)
    support &= ~flying[:, None]
    # One foot on the floor bears the weight and cannot slide, so what the stiller one slides is the capture drifting.
    steps = np.diff(rig.balls[..., ::2], axis=0, prepend=rig.balls[:1, :, ::2])
    low = support | ((heights < TOUCHING) & ~flying[:, None])
    stiller = np.where(low, q.length(steps)[..., 0], np.inf).argmin(1)
    slides = steps[np.arange(len(rig)), stiller] * ~(flying | np.roll(flying, 1))[:, None]
    slides *= ease(blurred(q.length(slides), 3) * fps / DRIFTING)
    rig.shift(-blurred(slides, 3).cumsum(0))

    speeds = _speeds(rig, fps)
    resting = heights.max(1)[(speeds.max(1) < STILL) & (heights.max(1) < MOST_NOISE)]
    touching = min(TOUCHING + 2 * np.median(resting), MOST_NOISE) if len(resting) else MOST_NOISE / 2
    planted = support | ((heights < touching) & (speeds < STILL))
    for foot in (0, 1):
        track = rig.balls[:, foot, ::2]
        down = _settled(planted[:, foot], support[:, foot], track, fps)
        if down.any():
            rig.balls[:, foot, 1] += _pin(track, heights[:, foot], down) - heights[:, foot]


def _speeds(rig: Rig, fps: float) -> np.ndarray:
    return q.length(np.gradient(rig.balls[..., ::2], axis=0))[..., 0] * fps


def _settled(down: np.ndarray, support: np.ndarray, track: np.ndarray, fps: float) -> np.ndarray:
    """Contacts with no flicker, and none so long that the foot creeps far within it."""
    down, shortest = down.copy(), max(round(SHORTEST_STEP * fps), 3)
    for first, after in runs(~down):
        between_contacts = first > 0 and after < len(down)
        if between_contacts and after - first < shortest:
            if np.hypot(*track[after] - track[first - 1]) < SHORTEST_STRIDE:
                down[first:after] = True
            else:
                down[max(first - 1, 0) : after + 1] = False
    for first, after in runs(down):
        if after - first < 2:
            down[first] = False
        elif np.hypot(*np.ptp(track[first:after], axis=0)) > MOST_CREEP:
            for start, end in first + runs(~support[first:after]):
                if end - start >= shortest and np.hypot(*track[end - 1] - track[start]) > SHORTEST_STRIDE:
                    down[start:end] = False
    return down


def _pin(track: np.ndarray, heights: np.ndarray, down: np.ndarray) -> np.ndarray:
    """Hold `track` [frames, (x, z)] still in each contact, and spread that over the steps. Returns the new heights."""
    frames, contacts = np.arange(len(down)), np.flatnonzero(down)
    changes = np.column_stack([-track, -heights])
    for first, after in runs(down):
        changes[first:after, :2] += np.median(track[first:after], axis=0)
    at = np.interp(frames, contacts, np.arange(len(contacts)))
    before, after = contacts[at.astype(int)], contacts[np.ceil(at).astype(int)]
    spread = changes[before] + ease(at % 1)[:, None] * (changes[after] - changes[before])
    track += spread[:, :2]
    clear = CLEARANCE * ease(np.minimum(np.abs(frames - before), np.abs(after - frames)) / 2)
    return np.maximum(heights + spread[:, 2], clear)
