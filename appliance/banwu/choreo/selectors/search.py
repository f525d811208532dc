"""The cheapest path of moves through a run of slots: dynamic programming, with a beam for the costs that remember."""

from dataclasses import dataclass

import numpy as np

BEAM = 64  # paths kept at each slot
WINDOW = 6  # choices within which a move counts as repeated
REPEAT = 0.6  # for each time that the move is in the window, unless it answers itself
CENTRE = 0.35  # a square metre from the stage's centre, where a move ends


@dataclass(frozen=True, eq=False)
class Problem:
    """An option is a move, mirrored or not. Costs are for each slot that it fills, so long and short ones compete."""

    moves: np.ndarray  # [options]: equal for a move and its mirror image
    lengths: np.ndarray  # [options], in slots; the last option of a path may be cut short
    travels: np.ndarray  # [options, (x, z)]
    fits: np.ndarray  # [slots, options]: the cost of starting there; infinite where it is no candidate
    answering: np.ndarray  # [slots, options]: whether the option may repeat the move before it there for free
    links: list[np.ndarray]  # for each slot, [options + 1, options]: the cost of one option after another
    recent: tuple[int, ...]  # moves before the first slot, latest last; the last row of `links` follows those
    place: tuple[float, float]


@dataclass(frozen=True)
class Step:
    slot: int
    option: int
    repeat: float
    centre: float


@dataclass(frozen=True, eq=False)
class _Paths:
    costs: np.ndarray  # [paths]
    last: np.ndarray  # [paths]: the option that each ends on
    recent: np.ndarray  # [paths, WINDOW]
    places: np.ndarray  # [paths, 2]
    trails: np.ndarray  # [paths, 4]: the slot and row that it grew from, and its last repeat and centre costs

    def rows(self) -> tuple[np.ndarray, ...]:
        return self.costs, self.last, self.recent, self.places, self.trails


def cheapest_path(problem: Problem, beam: int = BEAM) -> list[Step]:
    """With a beam as wide as there are paths, the result is exact."""
    slots = len(problem.fits)
    recent = np.array([[*[-1] * WINDOW, *problem.recent][-WINDOW:]])
    arriving: list[list[_Paths]] = [[] for _ in range(slots + 1)]
    arriving[0].append(_Paths(np.zeros(1), np.array([-1]), recent, np.array([problem.place]), np.zeros((1, 4))))
    kept: dict[int, _Paths] = {}
    for slot, batches in enumerate(arriving):
        if not batches:
            continue
        rows = [np.concatenate(column) for column in zip(*(batch.rows() for batch in batches), strict=True)]
        best = rows[0].argsort(kind="stable")[:beam]
        kept[slot] = _Paths(*(row[best] for row in rows))
        candidates = np.flatnonzero(np.isfinite(problem.fits[slot])) if slot < slots else np.zeros(0, int)
        spans = np.minimum(problem.lengths[candidates], slots - slot)
        for span in set(spans.tolist()):
            arriving[slot + span].append(_grow(problem, kept[slot], slot, candidates[spans == span], span, beam))

    steps, slot, row = [], slots, 0
    while slot:
        option, (before, parent, repeat, centre) = kept[slot].last[row], kept[slot].trails[row].tolist()
        slot, row = int(before), int(parent)
        steps.append(Step(slot, int(option), repeat, centre))
    return steps[::-1]


def _grow(problem: Problem, paths: _Paths, slot: int, options: np.ndarray, span: int, beam: int) -> _Paths:
    moves = problem.moves[options]
    same = paths.recent[:, :, None] == moves
    repeat = REPEAT * (same.sum(1) - (same[:, -1] & problem.answering[slot, options]))
    places = paths.places[:, None] + problem.travels[options]
    centre = CENTRE * (places**2).sum(2)
    own = problem.fits[slot, options] + problem.links[slot][paths.last[:, None], options] + repeat + centre
    costs = paths.costs[:, None] + span * own
    best = np.argpartition(costs, beam, None)[:beam] if costs.size > beam else np.arange(costs.size)
    row, column = at = np.unravel_index(best, costs.shape)
    trails = np.stack([np.full(len(row), slot), row, repeat[at], centre[at]], 1)
    return _Paths(costs[at], options[column], np.c_[paths.recent[row, 1:], moves[column]], places[at], trails)
