"""Counting beats, bars and flashes on through the short dances that the listener makes up."""

from collections.abc import Sequence
from dataclasses import replace

from banwu.ear.moments import LiveDance

SAME_BEAT = 0.1  # seconds; two dances that put a beat this close together mean the same one
MOST_BEATS = 1024  # after so many in unbroken music, the count starts again


def counted_on(earlier: LiveDance | None, latest: LiveDance) -> LiveDance:
    """The latest dance, with the earlier one's beats before its own."""
    if not earlier or len(earlier.dance.beats) > MOST_BEATS:
        return latest
    shift = earlier.start - latest.start
    beats = _joined(earlier.dance.beats, shift, latest.dance.beats)
    downbeats = _joined(earlier.dance.downbeats, shift, latest.dance.downbeats)
    return LiveDance(latest.start, replace(latest.dance, beats=beats, downbeats=downbeats))


def _joined(earlier: Sequence[float], shift: float, own: Sequence[float]) -> tuple[float, ...]:
    end = own[0] - SAME_BEAT if own else 0.0
    return (*(time + shift for time in earlier if time + shift < end), *own)
