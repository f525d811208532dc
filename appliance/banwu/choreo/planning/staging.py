"""The lead's plan for a whole song: idles, an entrance, the selector's dance, builds, held breaks, an ending, a bow."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from banwu.choreo.plan import NEAR, Choice, Place, lay
from banwu.choreo.planning.grid import Passage, breaks
from banwu.choreo.planning.repertoire import Repertoire
from banwu.choreo.planning.steering import place_after, steer
from banwu.library.move import MoveLibrary

# The repertoire, the passage, its slots to dance, the choices so far and the passages so far.
Select = Callable[[Repertoire, Passage, range, Sequence[Choice], Sequence[Passage]], list[Choice]]

IDLE_COUNT, BOW_COUNT = 1.0, 0.75  # seconds
SETTLE = 0.7  # seconds from the last count of an idle or a bow to what follows
FINAL_POSE = 2.0  # seconds that it is held, at least
SHORTEST_SHOW = 8  # slots of music that deserve an entrance and an ending
SHORTEST_RUN_UP = 4  # slots of a passage that can spare its last for a build
LAST_NOTE_SLOTS = 3  # from the end, within which the last note is looked for
LAST_NOTE_ACCENT = 0.5  # of the upper quartile of the accents there; anything weaker is the note ringing on


@dataclass
class Staging:
    """Grows `choices` in time order. Any that it starts with are kept, and it goes on from `resume`.

    It dances only the bars that start before `until`, and then leaves the last stretch of music without an ending.
    """

    repertoire: Repertoire
    select: Select
    mark: Callable[[Passage], Place]  # where the lead heads in a passage
    choices: list[Choice]
    resume: float
    until: float = math.inf
    past_passages: list[Passage] = field(default_factory=list)
    builds: int = 0

    def stage(self, stretches: list[list[Passage]]) -> list[Choice]:
        """A stretch is the music between two silences."""
        duration = self.repertoire.analysis.duration
        song_goes_on = math.isfinite(self.until)
        for stretch in stretches:
            self._rest(stretch[0].start)
            if stretch[0].start >= self.until - NEAR:
                break
            self._perform(stretch, ends=not (song_goes_on and stretch is stretches[-1]))
            if stretch[-1].end > self.until - NEAR:
                break
        else:
            self._rest(duration + SETTLE)
        return self.choices or self._idles([duration])

    @cached_property
    def _breaks(self) -> list[tuple[float, float]]:
        return breaks(self.repertoire.analysis)

    def _perform(self, stretch: list[Passage], *, ends: bool) -> None:
        is_a_show = not ends or sum(len(passage.slots) for passage in stretch) >= SHORTEST_SHOW
        ending = self._ending(stretch) if is_a_show and ends else None
        stop = min(ending.start if ending else math.inf, self.until)
        for passage, following in zip(stretch, [*stretch[1:], None], strict=True):
            starts = np.array([slot.start for slot in passage.slots])
            first, after = np.searchsorted(starts, [self.resume - NEAR, stop - NEAR]).tolist()
            if is_a_show and passage is stretch[0] and first == 0:
                first = self._enter(passage, after)
            build: list[Choice] = []
            danced_to_its_end = first < after and after == len(passage.slots)
            if danced_to_its_end and _leads_to_chorus(passage, following):
                build, after = self._build(passage, first)
            if first < after:
                self._add(
                    self.select(self.repertoire, passage, range(first, after), self.choices, self.past_passages),
                    passage,
                )
            self._add(build, passage)
            self.past_passages.append(passage)
        if ending and self.resume - NEAR <= ending.start < self.until - NEAR:
            self._add([ending], None)

    def _enter(self, passage: Passage, free_slots: int) -> int:
        """Dance an entrance, if one fits. Returns the slots that it takes."""
        entrance = self.repertoire.favourite("entrance", passage)
        slots = entrance.counts // self.repertoire.bar if entrance else 0
        if not entrance or slots > free_slots:
            return 0
        self._add(lay([(entrance, False)], passage.counts(0, slots), "enters with the music"), passage)
        return slots

    def _build(self, passage: Passage, first_free: int) -> tuple[list[Choice], int]:
        """A build through the passage's last slots, if one fits, and the slot on which it starts."""
        after = len(passage.slots)
        build = self.repertoire.favourite("build", passage, self.builds)
        start = after - build.counts // self.repertoire.bar if build else after
        if not build or start < first_free:
            return [], after
        mirrored = self.builds % 2 == 1
        self.builds += 1
        return lay([(build, mirrored)], passage.counts(start, after), "builds to the chorus"), start

    def _ending(self, stretch: list[Passage]) -> Choice | None:
        """The ending, entered on a bar line at whichever count brings its pose onto the last note."""
        move = self.repertoire.favourite("ending", stretch[-1])
        if not move:
            return None
        slots = [slot for passage in stretch for slot in passage.slots][-LAST_NOTE_SLOTS - 1 :]
        counts, bar = [count for slot in slots for count in slot.counts], self.repertoire.bar
        accents = np.concatenate([slot.accents[::2] for slot in slots])
        struck = np.flatnonzero(accents[bar:] > LAST_NOTE_ACCENT * np.percentile(accents, 75))
        last = bar + int(struck[-1]) if len(struck) else len(counts) - bar
        first = (last - 1) // bar * bar
        reason = "ends on the last note"
        return Choice(
            move=move.name, counts=tuple(counts[first : last + 1]), first_count=bar - (last - first), reason=reason
        )

    def _rest(self, until: float) -> None:
        """Bow after an ending, and idle until the music comes."""
        library = self.repertoire.library
        ended = bool(self.choices) and library[self.choices[-1].move].role == "ending"
        start = 0.0
        if self.choices:
            start = self.choices[-1].counts[-1] + (FINAL_POSE if ended else IDLE_COUNT)
        bow = self.repertoire.favourite("bow", None)
        if ended and bow:
            if start + BOW_COUNT * (bow.counts - 1) + SETTLE > until:
                return
            self._add(lay([(bow, False)], _every(BOW_COUNT, start, until)[: bow.counts], "bows"), None)
            start = self.choices[-1].counts[-1] + IDLE_COUNT
        self._add(self._idles(_every(IDLE_COUNT, start, until - SETTLE)), None)

    def _idles(self, counts: list[float]) -> list[Choice]:
        """A pack with no idle marks time with its smallest dance."""
        repertoire = self.repertoire
        favourites = (repertoire.favourite("idle", None, turn) for turn in range(3))
        idles = [move for move in favourites if move]
        dances = (move for move in repertoire.moves if move.role == "dance")
        idles = idles or [min(dances, key=lambda move: (not move.interruptible, move.vigour))]
        return lay([(idle, False) for idle in idles], counts, "idles")

    def _add(self, choices: list[Choice], passage: Passage | None) -> None:
        if not choices:
            return
        library = self.repertoire.library
        choices = _hold_breaks(library, choices, self._breaks)
        start = goal = place_after(library, self.choices)
        if passage:
            goal = self.mark(passage)
            if not self.choices:  # a dance that opens with the music starts on its mark
                start = goal
        self.choices += steer(library, choices, start, [goal] * len(choices))


def _hold_breaks(library: MoveLibrary, choices: Sequence[Choice], stops: list[tuple[float, float]]) -> list[Choice]:
    """Stop on the band's last hit, and go on where the move would be when it comes back."""
    held = []
    for choice in choices:
        rest: Choice | None = choice
        move = library[choice.move]
        can_hold = move.interruptible and move.role not in ("ending", "bow", "idle")
        if not can_hold:
            held.append(choice)
            continue
        for stop, back in stops:
            if rest and stop < rest.counts[-1] - NEAR and back > rest.start + NEAR:
                before = rest.within(rest.start, stop + 2 * NEAR)
                if before:
                    held.append(replace(before, reason=f"{choice.reason}; holds the break"))
                rest = rest.within(back, math.inf)
        if rest:
            held.append(rest)
    return held or list(choices)


def _leads_to_chorus(passage: Passage, following: Passage | None) -> bool:
    if following is None:
        return False
    into_chorus = following.section.label == "chorus" and passage.section.label != "chorus"
    return into_chorus and passage.steady and len(passage.slots) >= SHORTEST_RUN_UP


def _every(period: float, start: float, until: float) -> list[float]:
    return np.arange(start, until + 1e-6, period).round(4).tolist()
