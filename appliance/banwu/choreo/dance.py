"""A finished dance: what a control file holds."""

from collections.abc import Sequence
from dataclasses import dataclass

from banwu.choreo.plan import Choice
from banwu.motion.track import Track
from banwu.terms import LyricLine, Meter, Section, Style

FPS = 30


@dataclass(frozen=True, eq=False)
class Dance:
    duration: float
    fps: int  # frame n is at n / fps seconds of the song
    dancers: tuple[Track, ...]  # the lead first
    tempo: float
    meter: Meter
    style: Style
    beats: tuple[float, ...]
    downbeats: tuple[float, ...]
    sections: tuple[Section, ...]
    lyrics: tuple[LyricLine, ...]
    plan: Sequence[Choice]  # by dancer, then in time
    phrases: Sequence[bytes] = ()  # the plan's generated moves, each as a .clip file
