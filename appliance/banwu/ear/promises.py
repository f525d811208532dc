"""Promising beats: each as late as it may be, when the most is known of it, and only once."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from banwu.ear.moments import MOMENTS_A_SECOND, Beat
from banwu.music.analysis import Analysis
from banwu.music.live.forecast import Forecast

NOTICE = 0.101  # seconds: a tenth, and a millisecond so that it is still a tenth when times are rounded
REACH = NOTICE + 1 / MOMENTS_A_SECOND  # seconds; a beat any further ahead can wait for the next moment
LATE = 0.05  # seconds; a beat that a correction has brought this much too near is promised that much late
SAME_BEAT = 0.6  # periods within which a beat is the one that was last promised, corrected


@dataclass(frozen=True, eq=False)
class SongBeats:
    """A known song's beats, on its own clock."""

    times: np.ndarray
    counts: np.ndarray
    period: float

    @classmethod
    def of(cls, analysis: Analysis) -> "SongBeats":
        bar_size = max(len(bar.beats) for bar in analysis.bars)
        counts = [
            number + (bar_size - len(bar.beats) if bar.pickup else 0)
            for bar in analysis.bars
            if bar.steady
            for number in range(1, len(bar.beats) + 1)
        ]
        return cls(np.array(analysis.beats), np.array(counts, int), 60 / analysis.tempo if analysis.tempo else 0.0)


class Promises:
    def __init__(self) -> None:
        self._last = -math.inf

    def from_pulse(self, now: float, pulse: Forecast) -> tuple[Beat, ...]:
        numbers = range(pulse.first_from(now + NOTICE - LATE), pulse.first_from(now + REACH))
        return self._promise(now, (Beat(pulse.time(number), pulse.count(number)) for number in numbers), pulse.period)

    def from_song(self, now: float, song: SongBeats, position: float, rate: float) -> tuple[Beat, ...]:
        first, after = np.searchsorted(song.times, position + rate * np.array([NOTICE - LATE, REACH]))
        times = now + (song.times[first:after] - position) / rate
        return self._promise(now, map(Beat, times.tolist(), song.counts[first:after].tolist()), song.period / rate)

    def _promise(self, now: float, due: Iterable[Beat], period: float) -> tuple[Beat, ...]:
        promised = []
        for beat in due:
            if beat.time - self._last > SAME_BEAT * period:
                self._last = max(beat.time, now + NOTICE)
                promised.append(Beat(self._last, beat.count))
        return tuple(promised)
