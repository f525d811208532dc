"""Moves danced with no song: a preview, and the idle that the box plays between songs."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from banwu.choreo.baking.bake import bake
from banwu.choreo.dance import FPS, Dance
from banwu.choreo.plan import Choice, Plan, joined, lay
from banwu.choreo.planning.staging import IDLE_COUNT
from banwu.library.move import Move, MoveLibrary
from banwu.library.pack import STARTER, compile_file
from banwu.motion.track import Track
from banwu.terms import BEATS_PER_BAR, Section

EASY_TEMPO = 110.0  # counts a minute
BOTH_SIDES = (False, True)


def preview_move(
    library: MoveLibrary, name: str, tempo: float | None = None, sides: tuple[bool, ...] = BOTH_SIDES
) -> Dance:
    """One move, once for each of `sides`, mirrored or not. The first count lands after one count's lead-in."""
    move = library[name]
    return preview_moves(library, [(move, tempo or float(np.clip(move.own_tempo or EASY_TEMPO, *move.tempo)))], sides)


def preview_moves(
    library: MoveLibrary, moves: Sequence[tuple[Move, float]], sides: tuple[bool, ...] = BOTH_SIDES
) -> Dance:
    """Each move at its tempo, as a section of its own. The dance takes its tempo, meter and style from the first."""
    choices: list[Choice] = []
    sections: list[Section] = []
    downbeats, start = [], 0.0
    for move, tempo in moves:
        *counts, end = (start + 60 / tempo * np.arange(1, len(sides) * move.counts + 2)).tolist()
        choices += lay([(move, mirrored) for mirrored in sides], counts, "preview")
        downbeats += counts[:: BEATS_PER_BAR[move.meters[0]]]
        sections.append(Section(start, end, move.sections[0], len(sections)))
        start = end
    plan, (first, tempo) = joined(choices, end), moves[0]
    return Dance(
        duration=end,
        fps=FPS,
        dancers=bake(Plan(library, (plan,), end, first.styles[0])).dancers,
        tempo=tempo,
        meter=first.meters[0],
        style=first.styles[0],
        beats=tuple(count for choice in plan for count in choice.counts),
        downbeats=tuple(downbeats),
        sections=tuple(sections),
        lyrics=(),
        plan=tuple(plan),
    )


@cache
def idle() -> Track:
    """A loop at FPS, whose last frame leads into its first."""
    library = compile_file(STARTER / "idles.toml")  # not the whole pack, which a first start would wait for
    (track,) = preview_move(library, "idle", 60 / IDLE_COUNT, (False,) * 3).dancers
    frames = round(library["idle"].counts * IDLE_COUNT * FPS)
    return track[frames : 2 * frames]
