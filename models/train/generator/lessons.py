"""Phrases paired with music: what `bars` dances to the training songs, and what people were captured dancing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import msgspec
import numpy as np

from banwu.choreo.brief import Brief
from banwu.choreo.generate.cue import Cue, cue_at, phrase_counts
from banwu.choreo.generate.joints import FRAMES
from banwu.choreo.plan import Choice
from banwu.choreo.planning.grid import Passage, count_song
from banwu.choreo.planning.repertoire import SECTION_SIZE, Repertoire
from banwu.choreo.selectors.bars import select_bars
from banwu.library.grooves import LARGEST_GROOVE
from banwu.library.move import Move, MoveLibrary, frames_at
from banwu.motion import quaternion as q
from banwu.motion.rig import Rig
from banwu.music.analysis import Analysis
from banwu.music.style import prototypes
from banwu.terms import STYLES, Label

from ..chance import pick, seeded

# Each song is danced as each of these, since an excerpt is too short to have a form of its own.
SECTIONS: tuple[Label, ...] = ("intro", "verse", "verse", "chorus", "chorus", "bridge", "interlude", "outro")
FORCED_STYLE = 0.5  # the share danced in any style, as operators may ask
PAIRINGS = 5  # pieces of music that each side of a person's phrase is learnt with
NEAREST_TEMPI, BEST_ACCENTS = 200, 20  # cues that are looked at for one phrase, and of those, that are picked from
OWN_PREVIOUS = 0.5  # the share of a person's phrases that follow their own pose; on stage, they follow any move


@dataclass(frozen=True, eq=False)
class Lesson:
    cue: Cue
    move: Move
    mirrored: bool
    first_count: int
    previous: tuple[int, bool]  # the library's frame for the pose before, and whether it is mirrored

    def rig(self, library: MoveLibrary) -> Rig:
        """FRAMES long, from the point between the feet."""
        (first,) = frames_at([self.move], [self.first_count - 1])
        frames = first + np.minimum(np.arange(FRAMES), self.cue.frames - 1)
        rig = library.poses(frames, self.mirrored)
        rig.shift(-rig.between_feet()[0])
        rig.turns[0] = q.upright(rig.turns[0])
        rig.turns[:] = q.continuous(rig.turns)
        return rig


def choreographed(library: MoveLibrary, songs: Iterable[tuple[str, Analysis]]) -> Iterator[Lesson]:
    for (name, analysis), (turn, label) in product(songs, enumerate(SECTIONS)):
        rng = seeded(name, turn)
        style = pick(rng, STYLES) if rng.random() < FORCED_STYLE else None
        whole = msgspec.structs.replace(analysis.sections[0], end=analysis.duration, label=label)
        song = replace(analysis, sections=(whole,))
        repertoire = Repertoire(library, song, Brief(style=style, seed=int(rng.integers(1 << 31))))
        for stretch in count_song(song, repertoire.style, repertoire.bar, repertoire.quickest):
            for passage in stretch:
                yield from _danced(repertoire, passage, rng)


def captured(library: MoveLibrary) -> Iterator[Lesson]:
    """The captured phrases that know their own music, on both sides, each after the pose that came before it.

    Older clips do not keep their music's accents, so the dancer's own stand in for them.
    """
    for move in library.moves:
        if (
            move.role == "dance"
            and move.model == prototypes().model
            and move.counts == phrase_counts(move.meters[0], move.every)
        ):
            for style, label, mirrored in product(move.styles, move.sections, (False, True)):
                music = np.array(move.embedding), move.model, np.array(move.music_accents or move.accents)
                cue = Cue(
                    *music, style, label, SECTION_SIZE[label], move.meters[0], move.own_tempo, move.counts, move.every
                )
                yield Lesson(cue, move, mirrored, 0, (move.first_frame, mirrored))


def set_to_music(people: MoveLibrary, cues: Sequence[Cue]) -> Iterator[Lesson]:
    """Captures that come without music, at their own tempi and on both sides.

    Each gets real music from `cues`: of its style, near its tempo, and with accents where the dancer has them.
    """
    cues = [cue for cue in cues if cue.counts == people.moves[0].counts]
    tempi, styles = np.array([cue.tempo for cue in cues]), np.array([cue.style for cue in cues])
    accents = _contours(np.array([cue.accents for cue in cues]))
    vigours = np.sort([move.vigour for move in people.moves])
    for move in people.moves:
        rng = seeded(move.name)
        suited = np.flatnonzero(np.isin(styles, move.styles))
        near = suited[np.abs(np.log(tempi[suited] / move.own_tempo)).argsort()[:NEAREST_TEMPI]]
        best = near[(-accents[near] @ _contours(np.array(move.accents))).argsort()[:BEST_ACCENTS]]
        size = LARGEST_GROOVE * float(np.searchsorted(vigours, move.vigour)) / len(vigours)
        for mirrored in (False, True) * PAIRINGS:
            before = move if rng.random() < OWN_PREVIOUS else pick(rng, people.moves)
            cue = replace(cues[rng.choice(best)], tempo=move.own_tempo, size=size)
            yield Lesson(cue, move, mirrored, 0, (before.first_frame, mirrored))


def _contours(accents: np.ndarray) -> np.ndarray:
    """Such that the product of two is their correlation."""
    return q.unit(accents - accents.mean(-1, keepdims=True))


def _danced(repertoire: Repertoire, passage: Passage, rng: np.random.Generator) -> Iterator[Lesson]:
    """A move that only answers the one before teaches nothing: the selector does that itself."""
    library, starts = repertoire.library, [slot.start for slot in passage.slots]
    opener = repertoire.moves[rng.choice(repertoire.suited("dance", passage))]
    before = Choice(move=opener.name, counts=(0.0,) * opener.counts, mirrored=bool(rng.integers(2)))
    for choice in select_bars(repertoire, passage, range(len(starts)), [before], []):
        move = library[choice.move]
        counts = min(move.counts, phrase_counts(move.meters[0], move.every))
        previous = int(frames_at([library[before.move]], [before.last_count])[0]), before.mirrored
        for first in (
            range(0, min(len(choice.counts), move.counts - counts + 1), counts) if choice.move != before.move else ()
        ):
            cue = cue_at(repertoire, passage, starts.index(choice.counts[first]), counts, move.every)
            yield Lesson(cue, move, choice.mirrored, first, previous)
            previous = int(frames_at([move], [first + counts - 1])[0]), choice.mirrored
        before = choice
