import numpy as np
import pytest

from banwu.choreo.selectors.search import CENTRE, REPEAT, WINDOW, SearchSpace, cheapest_path

SLOTS, OPTIONS = 7, 6


def random_problem(seed):
    """Three moves that travel, with their mirror images, and so few that the window of repeats bites."""
    random = np.random.default_rng(seed)
    moves = np.arange(OPTIONS) // 2
    fits = random.random((SLOTS, OPTIONS))
    fits[:, 1:][random.random((SLOTS, OPTIONS - 1)) < 0.15] = np.inf
    return SearchSpace(
        moves=moves,
        lengths=np.array([1, 1, random.integers(1, 4)])[moves],
        travels=random.normal(0, 0.5, (3, 2))[moves] * np.tile([(1, 1), (-1, 1)], (3, 1)),
        fits=fits,
        answering=random.random((SLOTS, OPTIONS)) < 0.3,
        links=list(random.random((SLOTS, OPTIONS + 1, OPTIONS))),
        recent=(0, 2),
        place=(0.3, -0.2),
    )


def every_path(space, slot=0, last=-1, recent=None, place=None, cost=0.0, path=()):
    if slot == SLOTS:
        yield cost, path
        return
    recent, place = recent or space.recent, place or space.place
    for option in np.flatnonzero(np.isfinite(space.fits[slot])).tolist():
        move, span = space.moves[option], min(space.lengths[option], SLOTS - slot)
        x, z = place[0] + space.travels[option, 0], place[1] + space.travels[option, 1]
        repeats = recent[-WINDOW:].count(move) - int(recent[-1] == move and space.answering[slot, option])
        own = space.fits[slot, option] + space.links[slot][last, option] + REPEAT * repeats + CENTRE * (x * x + z * z)
        yield from every_path(space, slot + span, option, (*recent, move), (x, z), cost + span * own, (*path, option))


@pytest.mark.parametrize("seed", range(8))
def test_the_search_agrees_with_trying_every_path(seed):
    space = random_problem(seed)
    costs = {path: cost for cost, path in every_path(space)}
    exact, beamed = (tuple(placement.option for placement in cheapest_path(space, *beam)) for beam in ([10**6], []))
    assert exact == min(costs, key=costs.get)
    assert costs[beamed] <= 1.02 * costs[exact]
