"""A cue: the description of the music that the generator's network is given for one phrase."""

import math
from dataclasses import dataclass

import numpy as np

from banwu.choreo.generate.joints import MOST_STEPS
from banwu.choreo.planning.grid import Passage
from banwu.choreo.planning.repertoire import SECTION_SIZE, Repertoire
from banwu.choreo.planning.sizes import wanted_sizes
from banwu.library.cells import Cell
from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion import quaternion as q
from banwu.music.style import TEMPI, prototypes
from banwu.terms import BEATS_PER_BAR, EMBEDDING_SIZE, LABELS, STYLES, Label, Meter, Style

USUAL_PACE = 110  # steps a minute
ONE_STEP_A_BAR, USUAL_EIGHTHS = 145, 180  # counts a minute
PLAIN_ACCENTS = (0.7, 0.35)  # on a count, and between two
CUE_SIZE = EMBEDDING_SIZE + len(STYLES) + len(LABELS) + 2 + 4 * MOST_STEPS


@dataclass(frozen=True, eq=False)
class Cue:
    embedding: np.ndarray  # [EMBEDDING_SIZE], from the style network
    encoder: str  # that network's id
    accents: np.ndarray  # [counts × 2]
    style: Style
    section: Label
    size: float  # 0 to 1: how big it should be danced
    meter: Meter
    tempo: float  # counts a minute
    counts: int
    every: int  # counts to a step

    @property
    def steps(self) -> int:
        return self.counts // self.every

    @property
    def frames(self) -> int:
        return (self.steps + 1) * FRAMES_PER_COUNT + 1

    def vector(self) -> np.ndarray:
        """[CUE_SIZE], each number of about unit size. Its last two rows are the beat phase of each step."""
        steps = np.arange(MOST_STEPS)
        danced = steps < self.steps
        accents = np.resize(self.accents.reshape(-1, 2)[:: self.every], (MOST_STEPS, 2)) * danced[:, None]
        parts = (
            self.embedding * EMBEDDING_SIZE**0.5 / 2,
            2 * (np.array(STYLES) == self.style),
            2 * (np.array(LABELS) == self.section),
            [6 * (self.size - 0.5), 4 * np.log(self.tempo / self.every / USUAL_PACE)],
            accents.ravel(),
            danced,
            danced & (steps * self.every % BEATS_PER_BAR[self.meter] == 0),
        )
        return np.concatenate(parts, dtype=np.float32)


def phrase_shape(meter: Meter, tempo: float) -> tuple[int, int]:
    """A phrase's counts, and the counts to its steps."""
    every = 3 if BEATS_PER_BAR[meter] == 3 and tempo > ONE_STEP_A_BAR else 1
    return phrase_counts(meter, every), every


def phrase_counts(meter: Meter, every: int) -> int:
    """Two bars; or four, of a quick three that steps once in each."""
    return BEATS_PER_BAR[meter] * (2 if every == 1 else 4)


def cue_at(repertoire: Repertoire, passage: Passage, first: int, counts: int, every: int) -> Cue:
    """For a phrase from a slot on. Where the passage ends sooner, its music is taken to go on."""
    span = slice(first, first + math.ceil(counts / repertoire.bar))
    return Cue(
        embedding=q.unit(np.sum([slot.embedding for slot in passage.slots[span]], 0)),
        encoder=repertoire.analysis.prototypes.model,
        accents=np.resize(np.concatenate([slot.accents for slot in passage.slots[span]]), 2 * counts),
        style=repertoire.style,
        section=passage.section.label,
        size=float(wanted_sizes(repertoire, passage)[span].mean()),
        meter=repertoire.meter,
        tempo=passage.tempo,
        counts=counts,
        every=every,
    )


def plain_cue(cell: Cell, tempo: float | None = None) -> Cue:
    """For a cell's typical music, by default at its usual tempo."""
    meter, style, section = cell
    tempo = tempo or (USUAL_EIGHTHS if meter == "3/8" else TEMPI[style][0])
    counts, every = phrase_shape(meter, tempo)
    size, levels = SECTION_SIZE[section], prototypes().embeddings[STYLES.index(style)]
    embedding, accents = levels[round(size * (len(levels) - 1))], np.tile(PLAIN_ACCENTS, counts)
    return Cue(q.unit(embedding), prototypes().model, accents, style, section, size, meter, tempo, counts, every)
