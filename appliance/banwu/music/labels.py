"""A person's corrections to what was heard."""

from typing import Annotated

from msgspec import Meta, Struct

from banwu.terms import LONGEST_SONG, Label, Meter, Style

SLOWEST, FASTEST = 30, 300  # beats a minute
MOST_SECTIONS = 1000
Seconds = Annotated[float, Meta(ge=0, le=LONGEST_SONG)]


class Mark(Struct, frozen=True, forbid_unknown_fields=True):
    """A section starts here, and lasts until the next mark."""

    start: Seconds
    label: Label


class Labels(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Each is a fact about the song and not about one analysis of it, so it stays true when the models change."""

    style: Style | None = None
    tempo: Annotated[float, Meta(ge=SLOWEST, le=FASTEST)] | None = None  # beats a minute
    meter: Meter | None = None
    downbeat: Seconds | None = None  # any one moment at which a bar starts
    sections: Annotated[tuple[Mark, ...], Meta(min_length=1, max_length=MOST_SECTIONS)] | None = None
