"""How the positions that players report lie on a song's own clock."""

import math
from typing import NamedTuple

MP4_SUFFIXES = (".mp4", ".m4v", ".m4a", ".mov")


class Part(NamedTuple):
    """A stretch of a file through which its timestamps run on. Files that were joined end to end have several."""

    start: float  # seconds on the song's clock
    shift: float  # seconds to add to mpv's position


class FileTimeline(NamedTuple):
    parts: tuple[Part, ...] = (Part(0.0, 0.0),)
    duration: float = 0.0  # seconds
    lead_in: float = 0.0  # seconds before the first packet, which FFmpeg leaves out when it converts the file

    def song_time(self, position: float, near: float) -> float:
        """For mpv's position. Every part may have that position, so a rough song time says which one is meant."""
        ends = [*(part.start for part in self.parts[1:]), math.inf]

        def misfit(part: Part, end: float) -> float:
            time = position + part.shift
            return abs(time - near) + max(part.start - time, time - end, 0.0)

        part, _ = min(zip(self.parts, ends, strict=True), key=lambda pair: misfit(*pair))
        return position + part.shift
