"""Pinned routines. Guests know the dance of a hit, so a pack can tie a capture, or written moves, to one song.

The routine replaces whatever was planned there, for the whole song or for its choruses.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np
from msgspec.structs import replace

from banwu.choreo.brief import Brief
from banwu.choreo.plan import NEAR, Choice, all_within, lay
from banwu.choreo.planning.grid import Passage
from banwu.choreo.planning.steering import steer
from banwu.library.move import MoveLibrary, Pin

PIECE = 2  # slots; a routine is laid in pieces, which a backing dancer can leave or answer
SHORTEST_SEAM = 0.2  # seconds from another move's last count to the routine's first
SAME_COUNT = 0.1  # seconds by which a beat may be heard earlier in another file of a recording


def with_pins(
    library: MoveLibrary, brief: Brief, passages: Sequence[Passage], choices: list[Choice], resume: float
) -> list[Choice]:
    """The lead's choices with the song's routine over them from `resume` on, and its choruses' routine over that."""
    ids = {brief.song, *brief.aliases}
    pins = [pin for pin in library.pins if pin.is_for(ids) and _can_be_danced(library, brief, pin)]
    if not pins or not passages:
        return choices
    lines = [slot.start for passage in passages for slot in passage.slots[::PIECE]]
    endings = [choice.start for choice in choices if library[choice.move].role == "ending"]
    for pin in sorted(pins, key=lambda pin: pin.choruses):
        if pin.choruses:
            routines = _over_choruses(library, pin, passages, endings)
        else:
            routines = _over_song(library, pin, passages, endings)
        for routine in routines:
            spans = pairwise([resume, *(line for line in lines if line > resume), math.inf])
            pieces = [piece for start, end in spans for piece in all_within([routine], start, end)]
            if pieces:
                choices = _overlaid(choices, pieces, 60 / pin.tempo)
    kept = [choice for choice in choices if choice.start < resume - NEAR]
    fresh = choices[max(len(kept) - 1, 0) :]  # from the last that is kept, which says where the dancer is
    marks = [choice.place for choice in [*fresh[1:], fresh[-1]]]
    steered = steer(library, fresh, fresh[0].place, marks)
    return kept + steered[1:] if kept else steered


def _can_be_danced(library: MoveLibrary, brief: Brief, pin: Pin) -> bool:
    """Written moves may be the starter's, which a pack that is used alone lacks."""
    return set(pin.moves) <= {move.name for move in library.moves} - set(brief.banned)


def _in_turn(library: MoveLibrary, pin: Pin, counts: list[float], endings: list[float], reason: str) -> list[Choice]:
    """The pin's moves, round again until the counts are used or the dance's ending begins."""
    end = min((ending for ending in endings if ending > counts[0]), default=math.inf)
    counts = [count for count in counts if count < end - NEAR]
    return lay([(library[name], False) for name in pin.moves], counts, reason)


def _over_song(library: MoveLibrary, pin: Pin, passages: Sequence[Passage], endings: list[float]) -> Iterator[Choice]:
    counts = [count for count in pin.counts if count < passages[-1].end]
    counts = counts or [count for count in _counts(pin, passages) if count > pin.start - SAME_COUNT]
    if counts and pin.sequence:
        yield from _in_turn(library, pin, counts, endings[-1:], "pinned to this song")
    elif counts:
        yield Choice(move=pin.move, counts=tuple(counts[: library[pin.move].counts]), reason="pinned to this song")


def _over_choruses(
    library: MoveLibrary, pin: Pin, passages: Sequence[Passage], endings: list[float]
) -> Iterator[Choice]:
    """From the top of each chorus, and round again where the chorus is longer."""
    for section, chorus in groupby(passages, lambda passage: passage.section):
        if section.label == "chorus":
            counts = _counts(pin, list(chorus))
            yield from _in_turn(library, pin, counts, endings, "pinned to this song's choruses")


def _counts(pin: Pin, passages: Sequence[Passage]) -> list[float]:
    """The passages' counts; at twice or half their pace where that is nearer the routine's own."""
    counts: list[float] = []
    for passage in passages:
        knots = [*passage.counts(0, len(passage.slots)), passage.end]
        step = 2.0 ** np.clip(round(math.log2(passage.tempo / pin.tempo)), -1, 1)
        counts += np.interp(np.arange(0, len(knots) - 1, step), np.arange(len(knots)), knots).round(4).tolist()
    return counts


def _overlaid(choices: list[Choice], pieces: list[Choice], count: float) -> list[Choice]:
    start, end = pieces[0].start - SHORTEST_SEAM, pieces[-1].counts[-1] + max(0.7 * count, SHORTEST_SEAM)
    before = all_within(choices, -math.inf, start)
    after = all_within(choices, end, math.inf)
    here = next((choice.place for choice in reversed(choices) if choice.start <= pieces[0].start + NEAR), (0.0, 0.0))
    return [*before, *(replace(piece, place=here) for piece in pieces), *after]
