"""What the listener reports ten times a second. Times are on the ear's clock, which counts seconds of sound fed.

The daemon imports this module, so it must load no decoder and no model.
"""

from dataclasses import dataclass
from typing import Literal

from banwu.choreo.dance import Dance

Mode = Literal["idle", "live", "known"]

MOMENTS_A_SECOND = 10


@dataclass(frozen=True)
class Beat:
    time: float
    count: int  # its place in the bar, 1 on a downbeat


@dataclass(frozen=True)
class Input:
    """How the signal on the cable has been over the last two seconds."""

    level: float  # dB of full scale, of the loudest channel
    silent: bool
    clipping: bool
    humming: bool


@dataclass(frozen=True)
class LiveDance:
    """A few seconds of dance around the present. It replaces the one before, with which it agrees for the moment."""

    start: float  # where the dance's time 0 lies
    dance: Dance


@dataclass(frozen=True)
class Moment:
    time: float
    mode: Mode
    input: Input
    song: str | None = None  # its id, while it is known
    position: float | None = None  # seconds into that song
    rate: float | None = None  # seconds of that song for each second here
    beats: tuple[Beat, ...] = ()  # newly promised; each is at least 0.1 s ahead, and is never taken back
    live_dance: LiveDance | None = None  # every second or two in `live`, and for the first seconds of `known` after it
    barred: bool = False  # a recording that is never danced is playing, whatever the mode and the song
