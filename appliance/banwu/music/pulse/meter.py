"""Counting beats into bars. Costs are in log odds; a bar heard clearly out of place is worth about 7."""

import numpy as np

HALF_BAR = 11.0  # cost of a 4/4 bar that ends after two beats
ODD_BAR = 14.0  # cost of any other slip in the count, and of starting a passage in three
BAR_IN_THREE = 1.5  # cost of each bar of such a passage
DOUBT = 0.03  # no downbeat likelihood is trusted to be nearer 0 or 1 than this


def count_bars(downbeat: np.ndarray, beats_per_bar: int, *, threes: bool = False) -> tuple[np.ndarray, float]:
    """Each beat's position in its bar from 1, and the log likelihood of that count, given `downbeat` [beats].

    With `threes`, a song in four may have passages in three, such as the waltz in a medley.
    """
    positions, cost = _states(beats_per_bar, threes)
    likelihood = np.clip(downbeat, DOUBT, 1 - DOUBT)[:, None]
    evidence = np.log(np.where(positions == 1, likelihood, 1 - likelihood))
    score, sources = evidence[0] - ODD_BAR * (np.arange(len(positions)) >= beats_per_bar), []
    for row in evidence[1:]:
        options = score - cost
        sources.append(options.argmax(axis=1))
        score = options.max(axis=1) + row
    path = [int(score.argmax())]
    for source in reversed(sources):
        path.append(source[path[-1]])
    return positions[path[::-1]], float(score.max())


def _states(beats_per_bar: int, threes: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each state's position in the bar, and the cost [to, from] of each step between states."""
    positions = np.array([*range(1, beats_per_bar + 1), *((1, 2, 3) if threes else ())])
    cost = np.full((len(positions), len(positions)), np.inf)
    cost[positions == 1] = ODD_BAR
    within = np.flatnonzero(positions > 1)
    cost[within, within - 1] = cost[0, beats_per_bar - 1] = 0
    if beats_per_bar == 4:
        cost[0, 1] = HALF_BAR
    if threes:
        cost[beats_per_bar, -1] = BAR_IN_THREE
    return positions, cost
