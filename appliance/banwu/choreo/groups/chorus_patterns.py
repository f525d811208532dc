"""How a backing dancer answers the lead in a chorus: in unison, in mirror image or in canon."""

from msgspec.structs import replace

from banwu.choreo.groups.formations import rank, side
from banwu.choreo.plan import Choice, grouped
from banwu.choreo.planning.grid import Passage
from banwu.library.move import MoveLibrary

LATER_PATTERNS = ("mirror", "canon", "unison")  # of the phrases after a chorus's first, in turn
PHRASE = 4  # slots
MOST_TRAVEL = 0.35  # metres sideways; a mirrored move that goes farther would crowd the group behind the lead
MOST_LAG = 3  # steps, of the last rank in a canon


def in_chorus_patterns(
    library: MoveLibrary, lead: list[Choice], chorus: Passage, dancer: int, earlier_choruses: int
) -> list[Choice]:
    """One choice for each of the lead's. A chorus opens in unison, and each goes on one pattern later than the last."""
    choices = []
    for number, phrase in grouped(lead, [slot.start for slot in chorus.slots[::PHRASE]]):
        pattern = "unison" if number == 0 else LATER_PATTERNS[(number - 1 + earlier_choruses) % len(LATER_PATTERNS)]
        if pattern == "canon" and _can_be_cut_short(library, phrase[-1]):
            choices += _in_canon(library, phrase, rank(dancer))
        elif pattern != "unison" and _stays_in_its_lane(library, phrase):
            on_the_right = side(dancer) < 0
            choices += [replace(each, mirrored=each.mirrored != on_the_right, reason="mirror") for each in phrase]
        else:
            choices += [replace(each, reason="unison") for each in phrase]
    return choices


def _can_be_cut_short(library: MoveLibrary, choice: Choice) -> bool:
    move = library[choice.move]
    return move.interruptible and move.role == "dance" and len(choice.counts) > MOST_LAG * move.every


def _stays_in_its_lane(library: MoveLibrary, phrase: list[Choice]) -> bool:
    return all(abs(library[choice.move].travel[0]) < MOST_TRAVEL for choice in phrase)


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
