"""Repeating the dance where the music repeats: a chorus just as it was, any other section in mirror image."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from banwu.choreo.plan import NEAR, Choice, lay
from banwu.choreo.planning.grid import SAME_TEMPO, Passage
from banwu.choreo.planning.repertoire import Repertoire, too_tender
from banwu.choreo.planning.sizes import wanted_sizes
from banwu.library.move import Move

REMEMBERED = 4  # returns of a section; each holds what it recalled of those before
HOOK_MEMORY = 150.0  # seconds; a chorus this soon after another, at its tempo, is taken for the same song's
SHORTEST_HOOK = 2  # slots; a chorus that outlasts its hook, in whole lengths of this, starts it again on the other side
NEW_DRIVE = 0.25  # a change of drive that means other instruments, such as drums that have come in
WRONG_SIZE = 0.2  # by which a move must then miss the size that is wanted, to be replaced


def with_returns(
    afresh: Callable[[range, Sequence[Choice]], list[Choice]],
    suits: Callable[[Move], bool],
    repertoire: Repertoire,
    passage: Passage,
    span: range,
    past: Sequence[Choice],
    past_passages: Sequence[Passage],
) -> list[Choice]:
    """Dance the slots in `span` as this music was danced before, where that move still suits, and afresh elsewhere."""
    earlier = [other for other in past_passages if _is_return(passage, other)][-REMEMBERED:]
    choices: list[Choice] = []
    slot = span.start
    for first, after, choice in _recall(suits, repertoire, passage, span, past, earlier):
        if slot < first:
            choices += afresh(range(slot, first), [*past, *choices])
        choices.append(choice)
        slot = after
    if slot < span.stop:
        choices += afresh(range(slot, span.stop), [*past, *choices])
    return choices


def _recall(
    suits: Callable[[Move], bool],
    repertoire: Repertoire,
    passage: Passage,
    span: range,
    past: Sequence[Choice],
    earlier: Sequence[Passage],
) -> list[tuple[int, int, Choice]]:
    """The earlier choices that fit in `span`, laid on this passage: each with its first slot and the one after it."""
    danced: dict[int, tuple[Choice, Passage]] = {}
    for other in earlier:  # the latest wins
        starts = [slot.start for slot in other.slots]
        for choice in past[bisect_left(past, other.start - NEAR, key=lambda choice: choice.start) :]:
            if choice.start >= other.end - NEAR:
                break
            if not choice.first_count and suits(repertoire.library[choice.move]):
                danced[bisect_left(starts, choice.start - NEAR)] = choice, other

    chorus = passage.section.label == "chorus"
    hook = max((len(other.slots) for other in earlier), default=0) // SHORTEST_HOOK * SHORTEST_HOOK
    recalled, slot = [], span.start
    while slot < span.stop:
        outlasts_its_hook = chorus and hook > 0 and slot not in danced
        again, known = divmod(slot, hook) if outlasts_its_hook else (0, slot)
        if known not in danced:
            slot += 1
            continue
        choice, other = danced[known]
        move = repertoire.library[choice.move]
        after = slot + move.counts // repertoire.bar
        if after > span.stop and not move.interruptible:
            break
        after = min(after, span.stop)
        if too_tender(move, passage.slots[slot:after]) or _is_outgrown(repertoire, choice, other, passage, slot, after):
            slot = after
            continue
        flips = not chorus or again % 2 == 1
        reason = f"{'mirrors' if flips else 'repeats'} the {other.section.label} at {other.start:.0f} s"
        (laid,) = lay([(move, choice.mirrored != flips)], passage.counts(slot, after), reason)
        recalled.append((slot, after, laid))
        slot = after
    return recalled


def _is_outgrown(
    repertoire: Repertoire, choice: Choice, earlier: Passage, passage: Passage, first: int, after: int
) -> bool:
    """Whether the band drives so much more, or less, than at the earlier choice that its move is the wrong size now."""
    last_count = choice.counts[-1] + NEAR
    then = [slot.drive or 0 for slot in earlier.slots if choice.start < slot.end - NEAR and slot.start < last_count]
    now = [slot.drive or 0 for slot in passage.slots[first:after]]
    # The most driving bars are compared, since a band that drops out for one bar is the same band.
    if not then or abs(max(now) - max(then)) < NEW_DRIVE:
        return False
    if choice.move not in repertoire.index:  # a generated phrase was made for the size that was wanted then
        return True
    size = repertoire.sizes[repertoire.index[choice.move]]
    shortfall = wanted_sizes(repertoire, passage)[first:after].mean() - size
    grows = max(now) > max(then)
    return bool(shortfall > WRONG_SIZE if grows else shortfall < -WRONG_SIZE)


def _is_return(passage: Passage, other: Passage) -> bool:
    this, that = passage.section, other.section
    same_tempo = abs(passage.tempo - other.tempo) <= SAME_TEMPO * other.tempo
    if this is that or this.label != that.label or not same_tempo:
        return False
    recent_chorus = this.label == "chorus" and this.start - that.end < HOOK_MEMORY
    return this.theme == that.theme or recent_chorus
