"""Grooves: phrases of street dance that the generator has made ahead of time, and that are danced like any move."""

from collections.abc import Iterator

import numpy as np

from banwu.library.authoring.body.dancing import pulses, renditions_of
from banwu.library.authoring.curves import INSIDE, pulsed, timeline
from banwu.library.clip_file import Clip
from banwu.library.move import FRAMES_PER_COUNT, Move, Tags
from banwu.library.renditions import RigWithRenditions
from banwu.motion.rig import Rig, between_frames
from banwu.terms import Label, Meter, Style

FAMILY = "groove"
METER: Meter = "4/4"
STYLES: tuple[Style, ...] = ("energetic", "rock", "rap")
SECTIONS: tuple[Label, ...] = ("intro", "verse", "bridge", "interlude")  # a chorus is for hooks that guests can copy
LARGEST_GROOVE = 0.7  # the size, from 0 to 1, of the most vigorous; verses and interludes ask for no more
FOLLOW_THROUGH = 0.2  # share of speed that each count gains, since the generator all but stops every joint there
ENERGY = 0.45  # of the learnt body; less than under a written move, since a groove's trunk moves between its keys too


def calls_for_grooves(meter: Meter, style: Style, section: Label) -> bool:
    return meter == METER and style in STYLES and section in SECTIONS


def is_groove(move: Move) -> bool:
    return move.family == FAMILY


def read_grooves(clip: Clip) -> Iterator[tuple[Tags, RigWithRenditions]]:
    """As if they had been written, so that no dance spends time on mending them as it does a capture.

    Their trunks are learnt from people already. The learnt body fills out those that would be stiff.
    """
    library = clip.library()
    for move in library.moves:
        tags, rig = Tags(**{field: getattr(move, field) for field in Tags.__struct_fields__}), library.rig(move)
        rig = _following_through(rig)
        at = timeline(move.counts)
        with_margins = rig[np.clip(np.arange(len(at)) - INSIDE.start, 0, len(rig) - 1)]
        renditions = renditions_of(with_margins, np.zeros(len(at)), at, pulses(ENERGY, slow_beats=2))
        yield tags, RigWithRenditions.of(rig, [each[INSIDE] for each in renditions])


def _following_through(rig: Rig) -> Rig:
    """The same poses on the counts, reached with less of a halt."""
    frames = FRAMES_PER_COUNT * pulsed(np.arange(len(rig)) / FRAMES_PER_COUNT, -FOLLOW_THROUGH)
    before = np.minimum(frames.astype(int), len(rig) - 2)
    return between_frames(rig[before], rig[before + 1], frames - before)
