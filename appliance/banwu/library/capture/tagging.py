"""The tags of a cut: what a person said, else what its music says, else what its movement suggests."""

import math
from dataclasses import dataclass

import numpy as np

from banwu.library.capture.counted_motion import CountedMotion, danceable_tempi
from banwu.library.capture.request import Request
from banwu.library.capture.timing import Timing
from banwu.library.move import FRAMES_PER_COUNT, Role, Tags
from banwu.motion import quaternion as q
from banwu.terms import LABELS, SOFT_STYLES, Label, Style

HEARD_STYLES = 2  # a dance suits the two likeliest styles of its music
GENTLE, LIVELY = 0.55, 0.8  # metres a second of the mean joint; between them a capture suits every style
DRIVING: tuple[Style, ...] = ("energetic", "rock", "rap")
BIG: tuple[Label, ...] = ("chorus", "interlude", "outro")  # a dance to one of these suits them all; so with the rest
FULL_SPREAD = 0.25  # metres RMS of the joints about their mean pose, for an artistry of 1


@dataclass(frozen=True, eq=False)
class Tagger:
    family: str
    request: Request
    timing: Timing
    motion: CountedMotion

    def styles(self) -> tuple[Style, ...]:
        if self.request.styles:
            return self.request.styles
        if self.request.music:
            return self.request.music.styles[:HEARD_STYLES]
        speed = q.length(np.diff(self.motion.places, axis=0)).mean() * FRAMES_PER_COUNT * self.motion.tempo / 60
        styles: list[Style] = []
        if speed < LIVELY:
            styles += SOFT_STYLES
        if speed > GENTLE:
            styles += DRIVING
        return tuple(styles)

    def tags(self, name: str, role: Role, first: int, counts: int, styles: tuple[Style, ...]) -> Tags:
        bar, music = self.timing.bar, self.request.music
        measures = self.timing.measures[first // bar : math.ceil((first + counts) / bar)]
        sizes = {measure.section in BIG for measure in measures if measure.section}
        heard: tuple[Label, ...] = tuple(label for label in LABELS if (label in BIG) in sizes)
        embeddings = [measure.embedding for measure in measures if measure.embedding is not None]
        accents = tuple(accent for measure in measures for accent in measure.accents)
        all_heard = all(measure.accents for measure in measures)
        return Tags(
            name=f"{self.family}-{name}",
            family=self.family,
            role=role,
            meters=(self.timing.meter,),
            styles=styles,
            sections=self.request.sections or heard or LABELS,
            counts=counts,
            own_tempo=round(self.motion.tempo, 1),
            tempo=danceable_tempi(self.motion.tempo),
            artistry=self._artistry(first, counts) if self.request.artistry is None else self.request.artistry,
            embedding=tuple(q.unit(np.sum(embeddings, 0)).astype(float).round(3).tolist()) if embeddings else (),
            model=music.model if music else "",
            music_accents=accents[: 2 * counts] if all_heard else (),
        )

    def _artistry(self, first: int, counts: int) -> float:
        """How many different shapes the body makes, wherever it stands."""
        places = self.motion.places[(first + 1) * FRAMES_PER_COUNT : (first + counts + 1) * FRAMES_PER_COUNT]
        spread = np.sqrt((places - places[:, :1]).var(0).sum(1).mean())
        return round(min(float(spread) / FULL_SPREAD, 1), 2)
