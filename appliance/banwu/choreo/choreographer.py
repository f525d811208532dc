"""Making a whole dance from a song's analysis, by planning its moves and baking them into frames."""

from collections.abc import Iterator

import numpy as np

from banwu.choreo.baking.bake import Piece, bake_in_pieces, frame_count
from banwu.choreo.brief import Brief
from banwu.choreo.dance import FPS, Dance
from banwu.choreo.long_tracks import tracks_from
from banwu.choreo.planning.planner import plan
from banwu.fingerprint import code_fingerprint
from banwu.library.move import MoveLibrary
from banwu.library.pack import GENERATOR
from banwu.library.starter import starter_moves
from banwu.motion.blend import blend, ease
from banwu.motion.track import Track
from banwu.music.analysis import Analysis
from banwu.music.hearing.networks import model_id

HANDOVER = 1.0  # seconds over which a kept dance goes over to the new one
DANCE_CODE = ("banwu.choreo", "banwu.library", "banwu.motion", "banwu.music")  # the packages that shape a dance


def choreograph(
    analysis: Analysis,
    brief: Brief | None = None,
    moves: MoveLibrary | None = None,
    *,
    keep: tuple[Dance, float] | None = None,
) -> Dance:
    """Plan and bake a dance. With `keep`, that dance stays up to that time, and the plan is new from the next bar."""
    planned = plan(analysis, brief, moves, keep=keep)
    pieces = (list(_spliced(piece, *keep)) if keep else piece.dancers for piece in bake_in_pieces(planned))
    return Dance(
        duration=analysis.duration,
        fps=FPS,
        dancers=tracks_from(pieces, frame_count(planned)),
        tempo=analysis.tempo,
        meter=analysis.meter,
        style=planned.style,
        beats=tuple(analysis.beats),
        downbeats=tuple(analysis.downbeats),
        sections=analysis.sections,
        lyrics=analysis.lyrics,
        plan=planned.choices,
        phrases=planned.phrases,
    )


def dance_version(moves: MoveLibrary | None = None) -> str:
    """Changes whenever the code, the generator or the moves would give another dance."""
    return f"{code_fingerprint(*DANCE_CODE)}-{model_id(GENERATOR)}-{(moves or starter_moves()).version}"


def _spliced(piece: Piece, kept: Dance, time: float) -> Iterator[Track]:
    """Each dancer's frames of the kept dance up to `time`, and then those of the piece. A newcomer has only those."""
    frames = np.arange(piece.frames.start, piece.frames.stop)
    new_weight = ease((frames / FPS - time) / HANDOVER)
    for dancer, new in enumerate(piece.dancers):
        if dancer >= len(kept.dancers) or new_weight[0] == 1:
            yield new
        else:
            old = kept.dancers[dancer]
            yield blend(old[np.minimum(frames, len(old) - 1)], new, new_weight)
