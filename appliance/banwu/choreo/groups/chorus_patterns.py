"""How a backing dancer answers the lead in a chorus: in unison, in mirror image or in canon."""

import numpy as np
from msgspec.structs import replace

from banwu.choreo.groups.formations import rank, side
from banwu.choreo.plan import Choice, grouped
from banwu.choreo.planning.grid import Passage
from banwu.library.move import MoveLibrary, frames_at

LATER_PATTERNS = ("mirror", "canon", "unison")  # of the phrases after a chorus's first, in turn
PHRASE = 4  # slots
MOST_TRAVEL = 0.55  # metres sideways: a wide side step. A phrase that goes farther is danced together, or it collides
MOST_LAG = 3  # steps, of the last rank in a canon


def in_chorus_patterns(
    library: MoveLibrary, lead: list[Choice], chorus: Passage, dancer: int, earlier_choruses: int
) -> list[Choice]:
    """One choice for each of the lead's. A chorus opens in unison, and each goes on one pattern later than the last."""
    choices = []
    for number, phrase in grouped(lead, [slot.start for slot in chorus.slots[::PHRASE]]):
        pattern = "unison" if number == 0 else LATER_PATTERNS[(number - 1 + earlier_choruses) % len(LATER_PATTERNS)]
        strays = _strays(library, phrase)
        if np.abs(strays).max() > MOST_TRAVEL:
            pattern = "unison"
        if pattern == "canon" and _can_be_cut_short(library, phrase[-1]):
            choices += _in_canon(library, phrase, rank(dancer))
        elif pattern != "unison":
            # The side that the lead moves away from takes the mirror image, so that the group opens and never closes.
            mirrors = side(dancer) == (-1 if strays.max() >= -strays.min() else 1)
            choices += [replace(each, mirrored=each.mirrored != mirrors, reason="mirror") for each in phrase]
        else:
            choices += [replace(each, reason="unison") for each in phrase]
    return choices


def _can_be_cut_short(library: MoveLibrary, choice: Choice) -> bool:
    move = library[choice.move]
    return move.interruptible and move.role == "dance" and len(choice.counts) > MOST_LAG * move.every


def _strays(library: MoveLibrary, phrase: list[Choice]) -> np.ndarray:
    """[counts]: the metres to the left of its start at which a phrase has the dancer."""
    strays = []
    for choice in phrase:
        counts = range(choice.first_count - 1, choice.last_count + 1)
        poses = library.poses(frames_at([library[choice.move]] * len(counts), counts), choice.mirrored)
        across = poses.between_feet()[:, 0]
        strays.append(choice.place[0] - phrase[0].place[0] + across - across[0])
    return np.concatenate(strays)


def _in_canon(library: MoveLibrary, phrase: list[Choice], lag: int) -> list[Choice]:
    """The phrase `lag` steps late, with its last move cut short by as many."""
    counts = [count for choice in phrase for count in choice.counts]
    first = lag * library[phrase[-1].move].every
    late = []
    for choice in phrase:
        after = first + len(choice.counts)
        late.append(replace(choice, counts=tuple(counts[first:after]), reason="canon"))
        first = after
    return late
