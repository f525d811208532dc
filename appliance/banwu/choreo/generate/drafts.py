"""Phrases generated for cells of the library, with no song, for a choreographer to look through."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from banwu.choreo.dance import Dance
from banwu.choreo.generate.cue import plain_cue
from banwu.choreo.generate.network import network_of
from banwu.choreo.generate.phrases import phrases_for
from banwu.choreo.planning.poses import standing
from banwu.choreo.previews import preview_moves
from banwu.errors import BanwuError
from banwu.library.cells import Cell
from banwu.library.generated import LibraryWithPhrases
from banwu.library.move import MoveLibrary

MOST_DRAFTS = 300  # at a slow tempo, more would outlast the longest control file


def draft_phrases(library: MoveLibrary, cells: Iterable[Cell], count: int, tempo: float | None, seed: int) -> Dance:
    """Up to `count` for each cell, one after another: a draft that cannot be danced at the tempo is left out."""
    with_phrases, network, rng = LibraryWithPhrases(library), network_of(library), np.random.default_rng(seed % 2**64)
    cues = [plain_cue(cell, tempo) for cell in cells]
    if len(cues) * count > MOST_DRAFTS:
        raise BanwuError(f"{count} phrases for each of {len(cues)} cells are past the limit of {MOST_DRAFTS}")
    drafts = (next(phrases_for(network, cue, standing(), rng), None) for cue in cues for _ in range(count))
    moves = [with_phrases.add(draft) for draft in drafts if draft]
    if not moves:
        raise BanwuError("no phrase that can be danced was found; try a slower tempo or another seed")
    dance = preview_moves(with_phrases, [(move, move.own_tempo) for move in moves])
    return replace(dance, phrases=with_phrases.encoded(move.name for move in moves))
