"""Planning a dance: count the song, choose the lead's moves with a selector, then derive the backing dancers'."""

import math
from collections.abc import Sequence
from functools import partial

from banwu.choreo.brief import Brief
from banwu.choreo.dance import Dance
from banwu.choreo.generate.selector import select_generated
from banwu.choreo.groups.backing import backing_part
from banwu.choreo.groups.formations import mark
from banwu.choreo.plan import NEAR, Choice, Plan, all_within, joined
from banwu.choreo.planning.gestures import place_gestures
from banwu.choreo.planning.grid import Passage, count_song
from banwu.choreo.planning.pins import with_pins
from banwu.choreo.planning.repertoire import Repertoire
from banwu.choreo.planning.staging import Select, Staging
from banwu.choreo.planning.steering import place_after, steer
from banwu.choreo.selectors.bars import select_bars
from banwu.choreo.selectors.fill import select_fill
from banwu.library.move import MoveLibrary
from banwu.library.starter import starter_moves
from banwu.music.analysis import Analysis
from banwu.terms import Selector

SELECT: dict[Selector, Select] = {
    "bars": select_bars,
    "fill": partial(select_fill, exact=True),
    "fill-greedy": partial(select_fill, exact=False),
    "generate": select_generated,
}
NOTICE = 0.3  # seconds before a seam in which the hips and arms already make ready


def plan(
    analysis: Analysis,
    brief: Brief | None = None,
    moves: MoveLibrary | None = None,
    *,
    keep: tuple[Plan | Dance, float] | None = None,
    until: float = math.inf,
) -> Plan:
    """Choose every dancer's moves.

    With `keep`, an earlier plan or dance stays up to a time, and the choices are new from the next bar.
    With `until`, only the bars that start before that time are planned, and the music is taken to go on after the
    analysis's last bar, so there is no ending yet.
    """
    brief = brief or Brief()
    repertoire = Repertoire(moves or starter_moves(), analysis, brief, keep[0].phrases if keep else ())
    library = repertoire.library
    stretches = count_song(analysis, repertoire.style, repertoire.bar, repertoire.quickest)
    passages = [passage for stretch in stretches for passage in stretch]

    kept: list[Choice] = []
    resume = 0.0
    if keep:
        earlier_lead = _lead_of(keep[0])
        resume = _first_free_bar(library, passages, earlier_lead, keep[1])
        kept = all_within(earlier_lead, -math.inf, resume)

    select = SELECT[brief.selector or ("bars" if analysis.tempo else "fill")]
    staging = Staging(repertoire, select, lambda passage: mark(passage.section, 0, brief.dancers), kept, resume, until)
    lead = with_pins(library, brief, passages, staging.stage(stretches), resume)
    parts = [lead]
    for dancer in range(1, brief.dancers):
        part = backing_part(repertoire, lead, passages, dancer, brief.dancers)
        if keep and isinstance(keep[0], Plan) and dancer < len(keep[0].parts):
            part = _carried_on(library, keep[0].parts[dancer], part, resume)
        parts.append(part)
    return Plan(
        library=library,
        parts=tuple(joined(part, analysis.duration) for part in parts),
        duration=analysis.duration,
        style=repertoire.style,
        lyrics=analysis.lyrics,
        sections=analysis.sections,
        gestures=place_gestures(repertoire, lead, passages),
        phrases=library.encoded(choice.move for choice in lead),
    )


def _lead_of(earlier: Plan | Dance) -> Sequence[Choice]:
    if isinstance(earlier, Plan):
        return earlier.parts[0]
    return [choice for choice in earlier.plan if choice.dancer == 0]


def _first_free_bar(library: MoveLibrary, passages: Sequence[Passage], lead: Sequence[Choice], time: float) -> float:
    """The start of the first bar whose lead-in is after `time`, and that cuts into no turn, entrance or ending."""
    unbreakable = [
        choice
        for choice in lead
        if not library[choice.move].interruptible or library[choice.move].role in ("entrance", "ending")
    ]
    for passage in passages:
        for slot in passage.slots:
            lead_in = slot.start - 60 / passage.tempo
            if lead_in < time + NOTICE:
                continue
            if not any(choice.start + NEAR < slot.start < choice.counts[-1] + NEAR for choice in unbreakable):
                return slot.start
    return math.inf


def _carried_on(library: MoveLibrary, old: Sequence[Choice], new: Sequence[Choice], resume: float) -> list[Choice]:
    """A backing dancer's old part up to `resume`, and from there the new one, steered on from where the old leaves off.

    A part depends on what the lead dances later, so without this its past would change as a plan grows.
    """
    kept, fresh = all_within(old, -math.inf, resume), all_within(new, resume, math.inf)
    if not kept or not fresh:
        return kept or fresh
    marks = [*(choice.place for choice in fresh[1:]), place_after(library, new)]
    return kept + steer(library, fresh, place_after(library, kept), marks)
