"""Where the next beats will fall: the beats of the last few seconds, carried on."""

import math
from dataclasses import dataclass

import numpy as np

from banwu.music.live.likelihoods import Likelihoods
from banwu.music.pulse.beats import find_beats, refine
from banwu.music.pulse.meter import count_bars

FEWEST_BEATS = 3
BEAT_MEMORY = 0.75  # weight of a beat against the one after it, when a line is fitted through them
FITTED_BEATS = 12
JUDGED_BEATS = 6  # the latest, whose likelihoods say how sure the pulse is
SAME_TEMPO = 0.1  # share within which two periods are one pulse, drifting
TRIPLE_DOUBT = 4.0  # log odds by which threes must fit better than fours


@dataclass(frozen=True)
class Forecast:
    """An even pulse. Its beats are numbered from a downbeat, which is beat 0."""

    downbeat: float  # seconds
    period: float  # seconds
    beats_per_bar: int
    sureness: float  # 0 to 1: how clearly its latest beats were heard

    def time(self, beat: int) -> float:
        return self.downbeat + beat * self.period

    def count(self, beat: int) -> int:
        return beat % self.beats_per_bar + 1

    def has_tempo_of(self, period: float) -> bool:
        return abs(period / self.period - 1) < SAME_TEMPO

    def nearest(self, time: float) -> int:
        return round((time - self.downbeat) / self.period)

    def first_from(self, time: float) -> int:
        return math.ceil((time - self.downbeat) / self.period)


def forecast(heard: Likelihoods) -> Forecast | None:
    """None until there are beats enough to carry on."""
    frames = find_beats(heard.beat)
    if len(frames) < FEWEST_BEATS:
        return None
    times = heard.start + refine(frames, heard.beat)[-FITTED_BEATS:]
    heights = heard.beat[frames][-FITTED_BEATS:]
    numbers = np.arange(1 - len(times), 1)
    weights = BEAT_MEMORY**-numbers * (heights + 0.02)
    period, last = np.polyfit(numbers, times, 1, w=np.sqrt(weights))

    in_threes, threes_fit = count_bars(heard.downbeat[frames], 3)
    in_fours, fours_fit = count_bars(heard.downbeat[frames], 4)
    beats_per_bar, counts = (3, in_threes) if threes_fit > fours_fit + TRIPLE_DOUBT else (4, in_fours)
    sureness = heights[-JUDGED_BEATS:].sum() / JUDGED_BEATS
    return Forecast(float(last - (counts[-1] - 1) * period), float(period), beats_per_bar, float(sureness))
