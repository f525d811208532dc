"""The beats that the dancer counts. Those that are near stand, and the later ones bend towards what is heard."""

from dataclasses import dataclass

import numpy as np

from banwu.music.live.forecast import Forecast

BEND = 0.15  # share by which one beat may be stretched or hurried; more looks like a stumble


@dataclass(frozen=True, eq=False)
class Counting:
    times: np.ndarray  # [beats] on the ear's clock, rising
    counts: np.ndarray  # [beats]: 1 on a downbeat, and 0 for the even counts of a groove, which were never heard

    def between(self, start: float, end: float) -> "Counting":
        inside = (start <= self.times) & (self.times < end)
        return Counting(self.times[inside], self.counts[inside])

    def then(self, later: "Counting") -> "Counting":
        return Counting(np.r_[self.times, later.times], np.r_[self.counts, later.counts])

    def agrees_with(self, pulse: Forecast, time: float) -> bool:
        """Whether the beats from `time` on have the pulse's tempo and its downbeats, so that bending will do."""
        ahead = self.between(time, np.inf)
        period = (ahead.times[-1] - ahead.times[-2]) if len(ahead.times) > 1 else np.inf
        if not pulse.has_tempo_of(period) or ahead.counts.max() != pulse.beats_per_bar:
            return False
        return bool(ahead.counts[0] == pulse.count(pulse.nearest(ahead.times[0])))

    def bent_towards(self, pulse: Forecast, time: float) -> "Counting":
        """The same beats, with those after the first from `time` on moved onto the pulse as soon as they can be."""
        fixed = int(np.searchsorted(self.times, time))
        steps = np.arange(len(self.times) - fixed)
        on_pulse = pulse.time(pulse.nearest(self.times[fixed])) + steps * pulse.period
        error = self.times[fixed] - on_pulse[0]
        left = np.sign(error) * np.maximum(abs(error) - BEND * pulse.period * steps, 0)
        return Counting(np.r_[self.times[:fixed], on_pulse + left], self.counts)
