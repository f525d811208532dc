"""Reading a song's hearing whichever release's models made it, for a box that cannot hear the song again."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.errors import BanwuError
from banwu.music.hearing.hear import Hearing, hearing_version
from banwu.music.hearing.networks import has_prototypes
from banwu.music.style import prototypes
from banwu.vectors import unit


def stored_hearing(catalogue: Catalogue, song: str) -> tuple[Outcome, Hearing] | None:
    """The best one that this release can read."""
    outcomes = [outcome for outcome in catalogue.stored_outcomes(song, hearing_version()) if outcome.data]
    for read in (Hearing.from_bytes, read_hearing):
        for outcome in outcomes:
            with suppress(BanwuError):
                return outcome, read(outcome.data or b"")
    return None


def read_hearing(data: bytes) -> Hearing:
    """Embeddings by a style network that this release lacks mean nothing here, while its beats and styles do.

    The typical bar of each moment's styles then stands in for them, as it does for a move with no music.
    """
    hearing = Hearing.from_bytes(data, any_style_model=True)
    if has_prototypes(hearing.style_model):
        return hearing
    typical = prototypes()
    embedding = unit(hearing.style @ typical.embeddings.mean(axis=1)).astype(np.float32)
    return replace(hearing, embedding=embedding, style_model=typical.model)
