"""What is known of a song: all that a choreographer needs. Times are seconds on the song's own clock."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from banwu.terms import Genre, LyricLine, Meter, Section, Style

ACCENTS_PER_BEAT = 2
DRIVING = 0.4  # the drive from which a beat is taken to be driving; under a half, since missing one looks worse


@dataclass(frozen=True, eq=False)
class Bar:
    """A bar of music. A pickup, or a dropped or added half bar, has another number of beats than the meter."""

    beats: tuple[float, ...]
    end: float
    steady: bool  # False in free time, where the beats are even counts and nothing that was heard
    pickup: bool  # its first beat is no downbeat
    energy: float  # 0 to 1, against the rest of this song
    accents: np.ndarray  # [beats × ACCENTS_PER_BEAT], 0 to 1
    break_at: int | None  # the beat from which the band stops until the end of the bar
    embedding: np.ndarray  # [EMBEDDING_SIZE], of unit length
    drive: float | None = None  # 0 to 1, on one scale for all songs; None where it was not measured

    @property
    def start(self) -> float:
        return self.beats[0]


@dataclass(frozen=True, eq=False)
class Prototypes:
    """The typical bar of each style and energy, which stands in for the music of a move that has none."""

    model: str  # embeddings compare only within one model
    embeddings: np.ndarray  # [STYLES, energies evenly from 0 to 1, EMBEDDING_SIZE], of unit length


@dataclass(frozen=True, eq=False)
class Analysis:
    duration: float
    tempo: float  # beats a minute; 0 where the song has no steady beat at all
    meter: Meter
    styles: tuple[Style, ...]  # all five, the likeliest first
    bars: tuple[Bar, ...]  # in order and at least one; they cover the music, and a gap is silence, talk or applause
    sections: tuple[Section, ...]  # they tile 0 to duration, and meet on bar lines
    prototypes: Prototypes
    lyrics: tuple[LyricLine, ...] = ()
    warnings: tuple[str, ...] = ()  # each reads on from the file's name: "is damaged: …"
    # They add up to 1, and a style that a person has given has all of it. With none, the style is not in doubt.
    likelihoods: Mapping[Style, float] = field(default_factory=dict)
    genres: tuple[Genre, ...] = ()  # most songs have none

    @property
    def style(self) -> Style:
        return self.styles[0]

    @property
    def beats(self) -> list[float]:
        return [beat for bar in self.bars if bar.steady for beat in bar.beats]

    @property
    def downbeats(self) -> list[float]:
        return [bar.start for bar in self.bars if bar.steady and not bar.pickup]

    def summary(self) -> dict[str, Any]:
        """The fields of `banwu analyze --json`, to the millisecond."""
        return {
            "duration": round(self.duration, 3),
            "tempo": round(self.tempo, 2),
            "meter": self.meter,
            "style": self.style,
            "beats": [round(beat, 3) for beat in self.beats],
            "downbeats": [round(downbeat, 3) for downbeat in self.downbeats],
            "sections": [
                {"start": round(each.start, 3), "end": round(each.end, 3), "label": each.label, "theme": each.theme}
                for each in self.sections
            ],
            "bars": [
                {
                    "start": round(bar.start, 3),
                    "end": round(bar.end, 3),
                    "steady": bar.steady,
                    "energy": round(bar.energy, 2),
                    "drive": None if bar.drive is None else round(bar.drive, 2),
                    "accents": [round(accent, 2) for accent in bar.accents.tolist()],
                    "break_at": bar.break_at,
                }
                for bar in self.bars
            ],
            "lyrics": [
                {"start": line.start, "end": line.end, "text": line.text, "singer": line.singer} for line in self.lyrics
            ],
            "warnings": list(self.warnings),
        }
