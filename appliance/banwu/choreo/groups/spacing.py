"""Keep dancers apart and on the stage."""

from itertools import combinations

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.smoothing import envelope, interpolated

ELBOW_ROOM = 0.85  # metres between two dancers' hips, which their steps then hold to within a stride
STAGE = np.array([(-3.2, -2.2), (3.2, 1.2)])  # corners (x, z) that the hips aim to stay within
STRIDE = 5  # frames between the places that are looked at
WARNING = 5  # of those, before and after, over which a dancer gives way
ROUNDS = 6


def give_way(paths: np.ndarray) -> np.ndarray:
    """For the hips' paths [frames, dancers, (x, z)], the drift that makes room. The lead never gives way to others."""
    coarse = paths[::STRIDE]
    drift = np.zeros_like(coarse)
    for _ in range(ROUNDS):
        places = coarse + drift
        push = np.clip(places, *STAGE) - places
        for a, b in combinations(range(paths.shape[1]), 2):
            apart = places[:, b] - places[:, a]
            overlap = q.unit(apart) * np.maximum(ELBOW_ROOM - q.length(apart), 0)
            if a == 0:  # the lead
                push[:, b] += overlap
            else:
                push[:, b] += overlap / 2
                push[:, a] -= overlap / 2
        if np.abs(push).max() < 0.02:
            break
        drift += envelope(np.maximum(push, 0), WARNING) - envelope(np.maximum(-push, 0), WARNING)
    frames = np.arange(len(paths))
    return interpolated(frames, frames[::STRIDE], drift)
