"""The `generate` selector: it fills a passage with new phrases, each followed by its mirror image."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from banwu.choreo.generate.cue import cue_at, phrase_shape
from banwu.choreo.generate.network import network_of
from banwu.choreo.generate.phrases import phrases_for
from banwu.choreo.plan import Choice, lay
from banwu.choreo.planning.grid import Passage
from banwu.choreo.planning.repertoire import Repertoire, too_tender
from banwu.choreo.planning.returns import with_returns
from banwu.choreo.selectors.bars import search_bars
from banwu.library.move import Move, frames_at
from banwu.terms import SOFT_STYLES


def select_generated(
    repertoire: Repertoire, passage: Passage, span: range, past: Sequence[Choice], past_passages: Sequence[Passage]
) -> list[Choice]:
    def suits(move: Move) -> bool:
        return (
            move.name in repertoire.library.phrases
            and repertoire.style in move.styles
            and move.name not in repertoire.banned
        )

    return with_returns(partial(_generate, repertoire, passage), suits, repertoire, passage, span, past, past_passages)


def _generate(repertoire: Repertoire, passage: Passage, span: range, past: Sequence[Choice]) -> list[Choice]:
    counts, _ = phrase_shape(repertoire.meter, passage.tempo)
    length = counts // repertoire.bar
    choices: list[Choice] = []
    before = past[-1] if past else None
    slot = span.start
    while slot < span.stop:
        after = min((slot // length + 1) * length, span.stop)
        whole, times = after - slot == length, passage.counts(slot, after)
        last = repertoire.library[before.move] if before and choices else None
        slots = passage.slots[slot:after]
        answer_is_due = slot // length % 2 == 1 and not (last and too_tender(last, slots))
        if answer_is_due and before and last and last.counts == counts and (whole or last.interruptible):
            choices += lay([(last, not before.mirrored)], times, "answers the phrase before")
        else:
            # The network learnt the soft styles with their tender gestures, and cannot be told to leave those out.
            may_clash = repertoire.style in SOFT_STYLES and any(each.is_driving for each in slots)
            phrase = None if may_clash else _new_phrase(repertoire, passage, slot, before, whole)
            if phrase:
                choices += lay([(phrase, False)], times, "generated")
            else:
                choices += search_bars(repertoire, passage, range(slot, after), [*past, *choices])
        before, slot = choices[-1], after
    return choices


def _new_phrase(repertoire: Repertoire, passage: Passage, slot: int, before: Choice | None, whole: bool) -> Move | None:
    library = repertoire.library
    cue = cue_at(repertoire, passage, slot, *phrase_shape(repertoire.meter, passage.tempo))
    if before:
        previous = library.poses(frames_at([library[before.move]], [before.last_count]), before.mirrored)
    else:  # any move's lead-in does for a first pose
        any_move = repertoire.moves[repertoire.suited("dance", passage)[0]]
        previous = library.poses(frames_at([any_move], [-1]), False)
    rng = np.random.default_rng([*repertoire.seed, round(1000 * passage.slots[slot].start)])
    for phrase in phrases_for(network_of(library), cue, previous, rng):
        (move,) = phrase.moves
        if move.name not in repertoire.banned and (whole or move.interruptible):
            return library.add(phrase)
    return None
