"""Where on the stage each choice starts. A dancer heads for a mark by lengthening the steps that the move has."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from banwu.choreo.plan import Choice, Place
from banwu.library.move import MoveLibrary, frames_at

PER_STEP = {"walk": 0.28, "idle": 0.0}  # metres; by role
PER_DANCE_STEP = 0.04
MOST_ASTRAY = 1.0  # metres from the mark, past which a dancer heads back with steps of their own


def stances(library: MoveLibrary, choices: Sequence[Choice]) -> tuple[np.ndarray, np.ndarray]:
    """[choices, (x, z)] twice: the point between the feet as each choice starts and ends, in its move's own frame."""
    moves, mirrored = [library[choice.move] for choice in choices], np.array([choice.mirrored for choice in choices])
    first, last = [choice.first_count - 1 for choice in choices], [choice.last_count for choice in choices]
    start, end = (library.poses(frames_at(moves, counts), mirrored).between_feet() for counts in (first, last))
    return start, end


def steer(library: MoveLibrary, choices: Sequence[Choice], start: Place, marks: Sequence[Place]) -> list[Choice]:
    """Place the choices one after another from `start`, each heading for its mark."""
    here, placed = np.array(start), []
    for choice, begins, ends, mark in zip(choices, *stances(library, choices), marks, strict=True):
        move = library[choice.move]
        way = np.array(mark) - (here + ends - begins)
        distance = float(np.hypot(*way))
        reach = move.steps * len(choice.counts) / move.counts * PER_STEP.get(move.role, PER_DANCE_STEP)
        reach = max(reach, min(distance - MOST_ASTRAY, PER_STEP["walk"] / 2 * len(choice.counts)))
        stride = way * min(1, reach / (distance + 1e-9)) / len(choice.counts)
        placed.append(replace(choice, place=tuple(here.round(3).tolist()), stride=tuple(stride.round(4).tolist())))
        here = here + ends - begins + steered(placed[-1])
    return placed


def steered(choice: Choice) -> np.ndarray:
    return np.multiply(choice.stride, len(choice.counts))


def place_after(library: MoveLibrary, past: Sequence[Choice]) -> Place:
    """Where the last choice leaves the dancer."""
    if not past:
        return 0.0, 0.0
    begins, ends = stances(library, past[-1:])
    x, z = (past[-1].place + ends[0] - begins[0] + steered(past[-1])).tolist()
    return x, z
