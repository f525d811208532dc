"""Fill T seconds with the fewest clips whose whole-second durations sum to between T − 1 and T, none twice."""

import math

import numpy as np

from banwu.choreo.planning.poses import distances


def fill_exactly(seconds: float, durations: np.ndarray, penalties: np.ndarray) -> list[int]:
    """The fewest clips and, among those, the least penalty. Where no sum is in range, the fullest that there is."""
    room = math.floor(seconds)
    weights = 1 + (penalties - penalties.min()) / (np.ptp(penalties) * (room + 1) + 1e-9)  # a clip outweighs all ties
    cost = np.r_[0, np.full(room, np.inf)]
    taken = np.zeros((len(durations), room + 1), bool)
    for clip, duration in enumerate(durations.tolist()):
        if duration <= room:
            with_clip = cost[:-duration] + weights[clip]
            taken[clip, duration:] = with_clip < cost[duration:]
            cost[duration:] = np.minimum(cost[duration:], with_clip)

    reachable = np.flatnonzero(np.isfinite(cost))
    in_range = reachable[reachable >= max(seconds - 1, 1)]
    total = int(in_range[cost[in_range].argmin()] if len(in_range) else reachable[-1])
    clips = []
    for clip in reversed(range(len(durations))):
        if taken[clip, total]:
            clips.append(clip)
            total -= int(durations[clip])
    return clips


def fill_greedily(
    seconds: float, durations: np.ndarray, firsts: np.ndarray, lasts: np.ndarray, pose: np.ndarray
) -> list[int]:
    """Again and again the longest clip that fits; of equals, the one that starts nearest the pose so far."""
    clips: list[int] = []
    free = np.ones(len(durations), bool)
    while (fitting := np.flatnonzero(free & (durations <= seconds))).size:
        longest = fitting[durations[fitting] == durations[fitting].max()]
        clip = int(longest[distances(pose[None], firsts[longest]).argmin()])
        clips.append(clip)
        free[clip], seconds, pose = False, seconds - durations[clip], lasts[clip]
    return clips


def share_frames(frames: int, gaps: np.ndarray) -> np.ndarray:
    """Whole frames for each seam in proportion to its pose distance, summing to `frames`."""
    shares = np.cumsum(gaps + 1e-9)
    return np.diff(np.rint(frames * shares / shares[-1]).astype(int), prepend=0)
