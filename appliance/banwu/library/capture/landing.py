"""Retiming a capture so that its movement lands on the counts.

A person is a little early on one count and late on the next, and glides through some. That passes with the music
that they heard, but looks off the beat on any other.
"""

import numpy as np

from banwu.motion.blend import ease
from banwu.motion.smoothing import blurred

SHIFTS = np.linspace(-0.375, 0.375, 25)  # counts by which a landing may be early or late
BLUR = 0.12  # seconds either side; a shorter pause is not seen as one
UNEVEN = 2.5  # against the pulse, for the square of a change of shift from one count to the next
STRAYED = 0.5  # likewise for the square of a shift, which keeps a dancer with no pulse on the even counts
LINGER = 0.3  # the share by which time runs slower on a count, and quicker between two


def landing_shifts(pulse: np.ndarray, fps: float, counts: np.ndarray) -> np.ndarray:
    """[counts]: how many counts after each the dancer comes nearest to rest, with no sudden change of pace."""
    if len(counts) < 2:
        return np.zeros(len(counts))
    times = counts[:, None] + np.gradient(counts)[:, None] * SHIFTS
    smooth = blurred(pulse, round(BLUR * fps))
    own_costs = STRAYED * SHIFTS**2 - np.interp(times * fps, np.arange(len(pulse)), smooth)
    changes = UNEVEN * (SHIFTS[:, None] - SHIFTS) ** 2

    totals, best_before = own_costs[0], []
    for costs in own_costs[1:]:
        ways = totals + changes
        best_before.append(ways.argmin(1))
        totals = ways.min(1) + costs
    path = [totals.argmin()]
    for before in reversed(best_before):
        path.append(before[path[-1]])
    return SHIFTS[path[::-1]]


def landed(steps: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """For times in counts, the capture's own time that is shown at each. `shifts` are those of counts 0, 1, 2…"""
    whole, part = np.divmod(steps, 1)
    shifted = np.interp(whole + ease(part), np.arange(len(shifts)), shifts)
    return steps + shifted - LINGER * np.sin(2 * np.pi * part) / (2 * np.pi)
