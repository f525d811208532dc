"""The cheapest path of moves through a run of slots: dynamic programming, with a beam for the costs that remember."""

from dataclasses import dataclass

import numpy as np

BEAM = 64  # paths kept at each slot
WINDOW = 6  # choices within which a move counts as repeated
REPEAT = 0.6  # for each time that the move is in the window, unless it answers itself
CENTRE = 0.35  # a square metre from the stage's centre, where a move ends


@dataclass(frozen=True, eq=False)
class SearchSpace:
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
class Placement:
    """An option on a path, with the two costs that depend on what came before it."""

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


def cheapest_path(space: SearchSpace, beam: int = BEAM) -> list[Placement]:
    """With a beam as wide as there are paths, the result is exact."""
    slots = len(space.fits)
    recent = np.array([[*[-1] * WINDOW, *space.recent][-WINDOW:]])
    arriving: list[list[_Paths]] = [[] for _ in range(slots + 1)]
    arriving[0].append(_Paths(np.zeros(1), np.array([-1]), recent, np.array([space.place]), np.zeros((1, 4))))
    kept: dict[int, _Paths] = {}
    for slot, batches in enumerate(arriving):
        if not batches:
            continue
        rows = [np.concatenate(column) for column in zip(*(batch.rows() for batch in batches), strict=True)]
        best = rows[0].argsort(kind="stable")[:beam]
        kept[slot] = _Paths(*(row[best] for row in rows))
        if slot == slots:
            break
        candidates = np.flatnonzero(np.isfinite(space.fits[slot]))
        spans = np.minimum(space.lengths[candidates], slots - slot)
        for span in set(spans.tolist()):
            arriving[slot + span].append(_grow(space, kept[slot], slot, candidates[spans == span], span, beam))

    return _traced_back(kept, slots)


def _traced_back(kept: dict[int, _Paths], end: int) -> list[Placement]:
    """The best path that reaches the slot `end`, from its start."""
    placements = []
    slot, row = end, 0
    while slot > 0:
        option = kept[slot].last[row]
        before, parent, repeat, centre = kept[slot].trails[row].tolist()
        slot, row = int(before), int(parent)
        placements.append(Placement(slot, int(option), repeat, centre))
    return placements[::-1]


def _grow(space: SearchSpace, paths: _Paths, slot: int, options: np.ndarray, span: int, beam: int) -> _Paths:
    moves = space.moves[options]
    same = paths.recent[:, :, None] == moves
    repeat = REPEAT * (same.sum(1) - (same[:, -1] & space.answering[slot, options]))
    places = paths.places[:, None] + space.travels[options]
    centre = CENTRE * (places**2).sum(2)
    own = space.fits[slot, options] + space.links[slot][paths.last[:, None], options] + repeat + centre
    costs = paths.costs[:, None] + span * own
    best = np.argpartition(costs, beam, None)[:beam] if costs.size > beam else np.arange(costs.size)
    row, column = at = np.unravel_index(best, costs.shape)
    trails = np.stack([np.full(len(row), slot), row, repeat[at], centre[at]], 1)
    return _Paths(costs[at], options[column], np.c_[paths.recent[row, 1:], moves[column]], places[at], trails)
