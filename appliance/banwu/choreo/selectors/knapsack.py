"""Packing sequences of moves into a length of time, for the `fill` selectors.

T seconds are filled with the fewest sequences whose whole-second durations sum to between T − 1 and T, none twice.
"""

import math

import numpy as np

from banwu.choreo.planning.poses import distances


def fill_exactly(seconds: float, durations: np.ndarray, penalties: np.ndarray) -> list[int]:
    """The fewest sequences and, among those, the least penalty. Where no sum is in range, the fullest that there is."""
    room = math.floor(seconds)
    weights = 1 + (penalties - penalties.min()) / (
        np.ptp(penalties) * (room + 1) + 1e-9
    )  # a sequence outweighs all ties
    cost = np.r_[0, np.full(room, np.inf)]
    taken = np.zeros((len(durations), room + 1), bool)
    for sequence, duration in enumerate(durations.tolist()):
        if duration <= room:
            with_sequence = cost[:-duration] + weights[sequence]
            taken[sequence, duration:] = with_sequence < cost[duration:]
            cost[duration:] = np.minimum(cost[duration:], with_sequence)

    reachable = np.flatnonzero(np.isfinite(cost))
    in_range = reachable[reachable >= max(seconds - 1, 1)]
    total = int(in_range[cost[in_range].argmin()] if len(in_range) else reachable[-1])
    sequences = []
    for sequence in reversed(range(len(durations))):
        if taken[sequence, total]:
            sequences.append(sequence)
            total -= int(durations[sequence])
    return sequences


def fill_greedily(
    seconds: float, durations: np.ndarray, firsts: np.ndarray, lasts: np.ndarray, pose: np.ndarray
) -> list[int]:
    """Again and again the longest sequence that fits; of equals, the one that starts nearest the pose so far."""
    sequences: list[int] = []
    free = np.ones(len(durations), bool)
    while True:
        fitting = np.flatnonzero(free & (durations <= seconds))
        if len(fitting) == 0:
            return sequences
        longest = fitting[durations[fitting] == durations[fitting].max()]
        sequence = int(longest[distances(pose[None], firsts[longest]).argmin()])
        sequences.append(sequence)
        free[sequence] = False
        seconds -= durations[sequence]
        pose = lasts[sequence]


def share_frames(frames: int, gaps: np.ndarray) -> np.ndarray:
    """Whole frames for each seam in proportion to its pose distance, summing to `frames`."""
    shares = np.cumsum(gaps + 1e-9)
    return np.diff(np.rint(frames * shares / shares[-1]).astype(int), prepend=0)
