"""Where a time of a song lies among its beats."""

from bisect import bisect_right
from collections.abc import Sequence

LONGEST_BEAT = 2.5  # seconds; beats further apart have free time between them


def beat_at(beats: Sequence[float], time: float) -> float | None:
    """Beats since the first, with their fraction; None before the first, after the last and in free time."""
    index = bisect_right(beats, time) - 1
    if not 0 <= index < len(beats) - 1:
        return None
    length = beats[index + 1] - beats[index]
    if length > LONGEST_BEAT:
        return None
    return index + (time - beats[index]) / length
