"""Analysis → Dance."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from banwu.choreo.bake import bake
from banwu.choreo.bars import select_bars
from banwu.choreo.brief import Brief
from banwu.choreo.dance import FPS, Dance
from banwu.choreo.fill import select_fill
from banwu.choreo.formations import mark
from banwu.choreo.generate.selector import select_generated
from banwu.choreo.grid import Passage, count_song
from banwu.choreo.group import backing_part
from banwu.choreo.pins import with_pins
from banwu.choreo.plan import NEAR, Choice, joined
from banwu.choreo.repertoire import Repertoire
from banwu.choreo.staging import Select, Staging
from banwu.fingerprint import code_fingerprint
from banwu.library.move import Library
from banwu.library.pack import GENERATOR
from banwu.library.starter import starter_moves
from banwu.motion.blend import blend, ease
from banwu.motion.track import Track
from banwu.music.analysis import Analysis
from banwu.music.networks import model_id
from banwu.terms import Selector

SELECT: dict[Selector, Select] = {
    "bars": select_bars,
    "fill": partial(select_fill, exact=True),
    "fill-greedy": partial(select_fill, exact=False),
    "generate": select_generated,
}
NOTICE = 0.3  # seconds before a seam in which the hips and arms already make ready
HANDOVER = 1.0  # seconds over which a kept dance goes over to the new one


def choreograph(
    analysis: Analysis,
    brief: Brief | None = None,
    moves: Library | None = None,
    *,
    keep: tuple[Dance, float] | None = None,
) -> Dance:
    """Plan and bake a dance. With `keep`, that dance stays up to that time, and the plan is new from the next bar."""
    brief = brief or Brief()
    repertoire = Repertoire(moves or starter_moves(), analysis, brief, keep[0].phrases if keep else ())
    library = repertoire.library
    stretches = count_song(analysis, repertoire.style, repertoire.bar, repertoire.quickest)
    passages = [passage for stretch in stretches for passage in stretch]
    kept, resume = _kept(library, passages, *keep) if keep else ([], 0.0)

    select = SELECT[brief.selector or ("bars" if analysis.tempo else "fill")]
    staging = Staging(repertoire, select, lambda passage: mark(passage.section, 0, brief.dancers), kept, resume)
    lead = with_pins(library, brief, passages, staging.stage(stretches), resume)
    parts = [
        lead,
        *(backing_part(repertoire, lead, passages, dancer, brief.dancers) for dancer in range(1, brief.dancers)),
    ]
    parts = [joined(part, analysis.duration) for part in parts]

    tracks = bake(library, parts, analysis.duration, analysis.lyrics)
    if keep:
        tracks = (
            *(_spliced(old, new, keep[1]) for old, new in zip(keep[0].dancers, tracks, strict=False)),
            *tracks[len(keep[0].dancers) :],
        )
    return Dance(
        duration=analysis.duration,
        fps=FPS,
        dancers=tracks,
        tempo=analysis.tempo,
        meter=analysis.meter,
        style=repertoire.style,
        beats=tuple(analysis.beats),
        downbeats=tuple(analysis.downbeats),
        sections=analysis.sections,
        lyrics=analysis.lyrics,
        plan=tuple(choice for part in parts for choice in part),
        phrases=library.encoded(choice.move for choice in lead),
    )


def dance_version(moves: Library | None = None) -> str:
    """Changes whenever the code, the generator or the moves would give another dance."""
    code = code_fingerprint("banwu.choreo", "banwu.choreo.generate")
    return f"{code}-{model_id(GENERATOR)}-{(moves or starter_moves()).version}"


def _kept(library: Library, passages: Sequence[Passage], dance: Dance, time: float) -> tuple[list[Choice], float]:
    """The lead's choices before the first bar whose lead-in is after `time`, and that bar. A turn is finished first."""
    lead = [choice for choice in dance.plan if not choice.dancer]
    busy = [c for c in lead if not library[c.move].interruptible or library[c.move].role in ("entrance", "ending")]
    lines = (
        slot.start for passage in passages for slot in passage.slots if slot.start - 60 / passage.tempo >= time + NOTICE
    )
    resume = next((t for t in lines if not any(c.start + NEAR < t < c.counts[-1] + NEAR for c in busy)), np.inf)
    return [part for choice in lead if (part := choice.within(-np.inf, resume))], resume


def _spliced(old: Track, new: Track, time: float) -> Track:
    frames = min(len(old), len(new))
    kept = old[np.minimum(np.arange(len(new)), frames - 1)]
    return blend(kept, new, ease((np.arange(len(new)) / FPS - time) / HANDOVER))
