"""Grooves: phrases of street dance that the generator has made ahead of time, and that are danced like any move."""

from collections.abc import Iterator

from banwu.library.clip_file import Clip
from banwu.library.move import Move, Tags
from banwu.library.renditions import RENDITIONS, RigWithRenditions
from banwu.terms import Label, Meter, Style

FAMILY = "groove"
METER: Meter = "4/4"
STYLES: tuple[Style, ...] = ("energetic", "rock", "rap")
SECTIONS: tuple[Label, ...] = ("intro", "verse", "bridge", "interlude")  # a chorus is for hooks that guests can copy
LARGEST_GROOVE = 0.7  # the size, from 0 to 1, of the most vigorous; verses and interludes ask for no more


def calls_for_grooves(meter: Meter, style: Style, section: Label) -> bool:
    return meter == METER and style in STYLES and section in SECTIONS


def is_groove(move: Move) -> bool:
    return move.family == FAMILY


def read_grooves(clip: Clip) -> Iterator[tuple[Tags, RigWithRenditions]]:
    """As if they had been written, so that no dance spends time on mending them as it does a capture.

    Their trunks are learnt from people already, so all of a groove's renditions are the same.
    """
    library = clip.library()
    for move in library.moves:
        tags, rig = Tags(**{field: getattr(move, field) for field in Tags.__struct_fields__}), library.rig(move)
        yield tags, RigWithRenditions.of(rig, [rig] * RENDITIONS)
