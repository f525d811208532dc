"""Promising beats: each as late as it may be, when the most is known of it, and only once."""

import math
from collections.abc import Iterable

import numpy as np

from banwu.ear.moments import MOMENTS_A_SECOND, Beat
from banwu.music.live.forecast import Forecast
from banwu.music.pulse.tracking import Pulse

NOTICE = 0.101  # seconds: a tenth, and a millisecond so that it is still a tenth when times are rounded
REACH = NOTICE + 1 / MOMENTS_A_SECOND  # seconds; a beat any further ahead can wait for the next moment
LATE = 0.05  # seconds; a beat that a correction has brought this much too near is promised that much late
SAME_BEAT = 0.45  # periods within which a beat is the one that was last promised, corrected


class Promises:
    def __init__(self) -> None:
        self._last = -math.inf

    def from_forecast(self, now: float, pulse: Forecast) -> tuple[Beat, ...]:
        numbers = range(pulse.first_from(now + NOTICE - LATE), pulse.first_from(now + REACH))
        return self._promise(now, (Beat(pulse.time(number), pulse.count(number)) for number in numbers), pulse.period)

    def from_song(self, now: float, song: Pulse, position: float, rate: float) -> tuple[Beat, ...]:
        first, after = np.searchsorted(song.beats, position + rate * np.array([NOTICE - LATE, REACH]))
        times = now + (song.beats[first:after] - position) / rate
        due = map(Beat, times.tolist(), song.positions[first:after].tolist())
        return self._promise(now, due, 60 / song.tempo / rate) if song.tempo else ()

    def _promise(self, now: float, due: Iterable[Beat], period: float) -> tuple[Beat, ...]:
        promised = []
        for beat in due:
            if beat.time - self._last > SAME_BEAT * period:
                self._last = max(beat.time, now + NOTICE)
                promised.append(Beat(self._last, beat.count))
        return tuple(promised)
