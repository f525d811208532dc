import numpy as np
import pytest

from banwu.choreo.selectors.search import CENTRE, REPEAT, WINDOW, Problem, cheapest_path

SLOTS, OPTIONS = 7, 6


def random_problem(seed):
    """Three moves that travel, with their mirror images, and so few that the window of repeats bites."""
    random = np.random.default_rng(seed)
    moves = np.arange(OPTIONS) // 2
    fits = random.random((SLOTS, OPTIONS))
    fits[:, 1:][random.random((SLOTS, OPTIONS - 1)) < 0.15] = np.inf
    return Problem(
        moves=moves,
        lengths=np.array([1, 1, random.integers(1, 4)])[moves],
        travels=random.normal(0, 0.5, (3, 2))[moves] * np.tile([(1, 1), (-1, 1)], (3, 1)),
        fits=fits,
        answering=random.random((SLOTS, OPTIONS)) < 0.3,
        links=list(random.random((SLOTS, OPTIONS + 1, OPTIONS))),
        recent=(0, 2),
        place=(0.3, -0.2),
    )


def every_path(problem, slot=0, last=-1, recent=None, place=None, cost=0.0, path=()):
    if slot == SLOTS:
        yield cost, path
        return
    recent, place = recent or problem.recent, place or problem.place
    for option in np.flatnonzero(np.isfinite(problem.fits[slot])).tolist():
        move, span = problem.moves[option], min(problem.lengths[option], SLOTS - slot)
        x, z = place[0] + problem.travels[option, 0], place[1] + problem.travels[option, 1]
        repeats = recent[-WINDOW:].count(move) - int(recent[-1] == move and problem.answering[slot, option])
        own = (
            problem.fits[slot, option] + problem.links[slot][last, option] + REPEAT * repeats + CENTRE * (x * x + z * z)
        )
        yield from every_path(problem, slot + span, option, (*recent, move), (x, z), cost + span * own, (*path, option))


@pytest.mark.parametrize("seed", range(8))
def test_the_search_agrees_with_trying_every_path(seed):
    problem = random_problem(seed)
    costs = {path: cost for cost, path in every_path(problem)}
    exact, beamed = (tuple(step.option for step in cheapest_path(problem, *beam)) for beam in ([10**6], []))
    assert exact == min(costs, key=costs.get)
    assert costs[beamed] <= 1.02 * costs[exact]
