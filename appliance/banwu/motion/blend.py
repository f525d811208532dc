"""Blending two tracks, and sampling a track between its frames."""

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.track import Track


def ease(share: np.ndarray | float) -> np.ndarray:
    """0 to 1, at rest at both ends and clamped beyond them."""
    clamped = np.clip(share, 0, 1)
    return clamped * clamped * (3 - 2 * clamped)


def turn_towards(a: np.ndarray, b: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Slerp two bodies' rotations [..., bones, 4], the hips first.

    The hips take the shorter way round. Other joints go by way of their rest pose, as a body's must: the shorter way
    can lead through the back of a shoulder, and can change sides in the middle of a blend.
    """
    a, b = q.upright(a), q.upright(b)
    return q.slerp(a, np.concatenate([q.nearest(b[..., :1, :], a[..., :1, :]), b[..., 1:, :]], -2), weight)


def blend(a: Track, b: Track, weight: np.ndarray | float) -> Track:
    """`a` at weight 0 and `b` at weight 1. The weight is one number, or one a frame."""
    share = np.asarray(weight, np.float32)[..., None]
    return _mix(a, b, turn_towards(a.rotations, b.rotations, share[..., None]), share)


def sample(track: Track, frames: np.ndarray | float) -> Track:
    """The poses at fractional frames, clamped to the track."""
    at = np.clip(frames, 0, len(track) - 1)
    before = at.astype(int)
    a, b = track[before], track[np.minimum(before + 1, len(track) - 1)]
    share = np.asarray(at - before, np.float32)[..., None]
    return _mix(a, b, q.slerp(a.rotations, q.nearest(b.rotations, a.rotations), share[..., None]), share)


def _mix(a: Track, b: Track, rotations: np.ndarray, share: np.ndarray) -> Track:
    return Track(rotations, a.hips + share * (b.hips - a.hips), a.channels + share * (b.channels - a.channels))
