"""The tags of a cut: what a person said, else what its music says, else what its movement suggests."""

from dataclasses import dataclass

import numpy as np

from banwu.library.capture.request import Request
from banwu.library.capture.timing import Timing
from banwu.library.capture.windows import Reel
from banwu.library.move import FRAMES_PER_COUNT, Role, Tags
from banwu.motion import quaternion as q
from banwu.terms import LABELS, SOFT_STYLES, Label, Style

HEARD_STYLES = 2  # a dance suits the two likeliest styles of its music
SLOWED, HURRIED = 0.6, 1.5  # times its own tempo, within which a capture still looks danced
GENTLE, LIVELY = 0.55, 0.8  # metres a second of the mean joint; between them a take suits every style
DRIVING: tuple[Style, ...] = ("energetic", "rock", "rap")
BIG: tuple[Label, ...] = ("chorus", "interlude", "outro")  # a dance to one of these suits them all; so with the rest
FULL_SPREAD = 0.25  # metres RMS of the joints about their mean pose, for an artistry of 1


def danceable_tempi(own: float) -> tuple[float, float]:
    return round(SLOWED * own), round(HURRIED * own)


@dataclass(frozen=True, eq=False)
class Tagger:
    family: str
    request: Request
    timing: Timing
    reel: Reel

    def styles(self) -> tuple[Style, ...]:
        if self.request.styles or self.request.music:
            return self.request.styles or (self.request.music.styles[:HEARD_STYLES] if self.request.music else ())
        speed = q.length(np.diff(self.reel.places, axis=0)).mean() * FRAMES_PER_COUNT * self.reel.tempo / 60
        return SOFT_STYLES * bool(speed < LIVELY) + DRIVING * bool(speed > GENTLE)

    def tags(self, name: str, role: Role, first: int, counts: int, styles: tuple[Style, ...]) -> Tags:
        bar, music = self.timing.bar, self.request.music
        measures = self.timing.measures[first // bar : -(-(first + counts) // bar)]
        sizes = {measure.section in BIG for measure in measures if measure.section}
        heard: tuple[Label, ...] = tuple(label for label in LABELS if (label in BIG) in sizes)
        embeddings = [measure.embedding for measure in measures if measure.embedding is not None]
        return Tags(
            name=f"{self.family}-{name}",
            family=self.family,
            role=role,
            meters=(self.timing.meter,),
            styles=styles,
            sections=self.request.sections or heard or LABELS,
            counts=counts,
            own_tempo=round(self.reel.tempo, 1),
            tempo=danceable_tempi(self.reel.tempo),
            artistry=self._artistry(first, counts) if self.request.artistry is None else self.request.artistry,
            embedding=tuple(q.unit(np.sum(embeddings, 0)).astype(float).round(3).tolist()) if embeddings else (),
            model=music.model if music else "",
        )

    def _artistry(self, first: int, counts: int) -> float:
        """How many different shapes the body makes, wherever it stands."""
        places = self.reel.places[(first + 1) * FRAMES_PER_COUNT : (first + counts + 1) * FRAMES_PER_COUNT]
        spread = np.sqrt((places - places[:, :1]).var(0).sum(1).mean())
        return round(min(float(spread) / FULL_SPREAD, 1), 2)
