"""The `fill` and `fill-greedy` selectors, which choose by duration and so need no beat.

A passage is filled with sequences of moves that last whole seconds. The time that is left over goes to the seams
between them, which are bi-arcs.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from banwu.choreo.dance import FPS
from banwu.choreo.plan import Choice, lay
from banwu.choreo.planning.grid import Passage
from banwu.choreo.planning.poses import pose_vectors, standard_pose
from banwu.choreo.planning.repertoire import Repertoire
from banwu.choreo.planning.returns import with_returns
from banwu.choreo.selectors.knapsack import fill_exactly, fill_greedily, share_frames
from banwu.choreo.selectors.sequences import Candidates, candidates_for
from banwu.library.move import Move

ARTISTRY = 2.0  # pose distance that a whole point of artistry is worth


def select_fill(
    repertoire: Repertoire,
    passage: Passage,
    span: range,
    past: Sequence[Choice],
    past_passages: Sequence[Passage],
    *,
    exact: bool,
) -> list[Choice]:
    """A chorus with a beat returns with its earlier bars and phrases, and only the rest of it is filled."""
    afresh = partial(_fill, repertoire, passage, exact=exact)
    if passage.section.label != "chorus" or not passage.steady:
        return afresh(span, past)
    suited = {repertoire.moves[index].name for index in repertoire.suited("dance", passage)}

    def suits(move: Move) -> bool:
        return move.name in suited

    return with_returns(afresh, suits, repertoire, passage, span, past, past_passages)


def _fill(
    repertoire: Repertoire, passage: Passage, span: range, past: Sequence[Choice], *, exact: bool
) -> list[Choice]:
    slots = passage.slots[span.start : span.stop]
    seconds = slots[-1].end - slots[0].start
    candidates = candidates_for(repertoire, passage)
    order = _choose(candidates, max(seconds, 1), _last_pose(repertoire, past), exact)
    sequences = [candidates.sequences[index] for index in order]

    durations = np.array([sequence.duration for sequence in sequences])
    gaps = np.linalg.norm(candidates.lasts[order] - [*candidates.firsts[order[1:]], standard_pose()], axis=1)
    seams = share_frames(max(round(FPS * (seconds - durations.sum())), 0), gaps)
    starts = slots[0].start + np.cumsum([0, *(durations + seams / FPS)])
    # Where there is a beat, each sequence is warped onto the bars nearest its own start and end.
    lines = np.array([*(slot.start for slot in slots), slots[-1].end])
    bars = span.start + np.abs(lines - starts[:, None]).argmin(1)

    choices = []
    for n, (index, sequence) in enumerate(zip(order, sequences, strict=True)):
        free = starts[n] + np.arange(sequence.counts) * min(sequence.duration, seconds) / sequence.counts
        counts = passage.counts(bars[n], bars[n + 1]) if passage.steady else tuple(free.round(4).tolist())
        first, last = candidates.from_standard[index].tolist()
        figures = {"artistry": sequence.artistry, "first": first, "last": last, "seam": gaps[n], "frames": seams[n]}
        costs = {name: round(float(figure), 3) for name, figure in figures.items()}
        laid = lay(sequence.links, counts, f"clip {sequence.key}")
        if laid:
            choices += [*laid[:-1], replace(laid[-1], biarc=True, costs=costs)]
    return choices


def _choose(candidates: Candidates, seconds: float, pose: np.ndarray, exact: bool) -> list[int]:
    """The indices of sequences, in dancing order. A section too long for them draws on them again."""
    durations = np.array([sequence.duration for sequence in candidates.sequences])
    artistries = np.array([sequence.artistry for sequence in candidates.sequences])
    # A seam is at most its two poses' distances from the standard pose, so each sequence can bear its own share.
    penalties = candidates.from_standard.sum(1) - ARTISTRY * artistries
    order: list[int] = []
    while not order or seconds > 1:
        among = np.array(fill_exactly(seconds, durations, penalties)) if exact else np.arange(len(durations))
        firsts, lasts = candidates.firsts[among], candidates.lasts[among]
        chosen = among[fill_greedily(seconds, durations[among], firsts, lasts, pose)]
        order += chosen.tolist()
        seconds -= durations[chosen].sum()
        pose = candidates.lasts[order[-1]]
    return order


def _last_pose(repertoire: Repertoire, past: Sequence[Choice]) -> np.ndarray:
    if not past:
        return standard_pose()
    library, last = repertoire.library, past[-1]
    return pose_vectors(library, [library[last.move]], [last.last_count], [last.mirrored])[0]
