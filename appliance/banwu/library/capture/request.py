"""What a person says of a capture, and what is known of its music."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from banwu.terms import Label, Meter, Style


@dataclass(frozen=True, eq=False)
class Measure:
    """One bar of a capture, as a dancer counts it. Times are seconds."""

    counts: tuple[float, ...]
    end: float
    part: int = 0  # phrases start where it changes
    section: Label | None = None
    embedding: np.ndarray | None = None
    accents: tuple[float, ...] = ()  # of its music, for each half count


@dataclass(frozen=True, eq=False)
class Music:
    song: str  # the id of its content
    measures: tuple[Measure, ...]  # on the music's clock
    meter: Meter
    styles: tuple[Style, ...]  # the likeliest first
    model: str  # that made the embeddings


@dataclass(frozen=True)
class PinRequest:
    song: str  # the id of its file's content
    recording: str  # the id of its sound alone
    choruses: bool  # or else the whole song


@dataclass(frozen=True)
class Request:
    """Whatever is left out is read from the capture or its music, or estimated."""

    styles: tuple[Style, ...] = ()
    sections: tuple[Label, ...] = ()
    artistry: float | None = None
    meter: Meter | None = None
    tempo: float | None = None
    fps: float | None = None
    start: float | None = None  # the time in the music of the capture's first frame
    duration: int | None = None  # the capture is one `fill` clip of these seconds
    music: Music | None = None
    pins: tuple[PinRequest, ...] = ()
    bones: Mapping[str, str] = field(default_factory=dict)  # the capture's joint for each of our bones
