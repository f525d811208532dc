"""The next few bars as the planner wants them: an analysis of music that has not been played yet."""

from dataclasses import dataclass, replace

import numpy as np

from banwu.ear.counting import Counting
from banwu.music.analysis import ACCENTS_PER_BEAT, Analysis, Bar
from banwu.music.live.mood import Mood
from banwu.music.style import prototypes
from banwu.terms import Label, Meter, Section

BARS = 8
GROOVE_COUNT = 0.8  # seconds: a sway that is too slow to look out of time with anything
# Sections cannot be told before they are played, so a phrase takes the label whose moves suit its energy.
LABELS_BY_ENERGY: tuple[tuple[Label, float], ...] = (("verse", 0.0), ("bridge", 0.45), ("chorus", 0.68))
LABEL_MARGIN = 0.06  # of energy, by which a label outlasts its range
ON_BEAT, OFF_BEAT = 1.0, 0.4  # accents


@dataclass(frozen=True, eq=False)
class Phrase:
    start: float  # on the ear's clock
    period: float  # seconds a beat
    beats_per_bar: int
    steady: bool  # False for a groove
    label: Label
    mood: Mood

    @classmethod
    def groove(cls, start: float, mood: Mood) -> "Phrase":
        """Small moves on even counts, for music whose beat is not sure."""
        return cls(start, GROOVE_COUNT, 4, False, "intro", replace(mood, energy=0.0))

    @property
    def meter(self) -> Meter:
        return "3/4" if self.beats_per_bar == 3 else "4/4"

    def counting(self) -> Counting:
        """Its beats, and the downbeat on which it ends."""
        numbers = np.arange(BARS * self.beats_per_bar + 1)
        counts = numbers % self.beats_per_bar + 1 if self.steady else np.zeros_like(numbers)
        return Counting(self.start + numbers * self.period, counts)

    def analysis(self, origin: float) -> Analysis:
        """On a clock whose time 0 is `origin`."""
        times, size = (self.counting().times - origin).tolist(), self.beats_per_bar
        accents = np.tile([ON_BEAT, *[OFF_BEAT] * (ACCENTS_PER_BEAT - 1)], size)
        bars = tuple(
            Bar(
                beats=tuple(times[first : first + size]),
                end=times[first + size],
                steady=self.steady,
                pickup=False,
                energy=self.mood.energy,
                accents=accents,
                break_at=None,
                embedding=self.mood.embedding,
                drive=self.mood.drive,
            )
            for first in range(0, BARS * size, size)
        )
        return Analysis(
            duration=times[-1],
            tempo=60 / self.period,
            meter=self.meter,
            styles=self.mood.styles,
            likelihoods=self.mood.likelihoods,
            bars=bars,
            sections=(Section(0.0, times[-1], self.label, 0),),
            prototypes=prototypes(),
        )


def label_for(energy: float, before: Label) -> Label:
    """The label for music of this energy, given the one that is being danced."""

    def plainly(energy: float) -> Label:
        return next(label for label, least in reversed(LABELS_BY_ENERGY) if max(energy, 0) >= least)

    within_margin = before in (plainly(energy - LABEL_MARGIN), plainly(energy + LABEL_MARGIN))
    return before if within_margin else plainly(energy)
