"""The backing dancers' parts, drawn from the lead's: they follow it, and walk from one formation to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from banwu.choreo.groups.chorus_patterns import in_chorus_patterns
from banwu.choreo.groups.formations import formation, mark, side
from banwu.choreo.plan import Choice, Place, grouped, lay
from banwu.choreo.planning.grid import Passage
from banwu.choreo.planning.repertoire import Repertoire
from banwu.choreo.planning.steering import PER_STEP, steer
from banwu.library.move import Move
from banwu.terms import Section


def backing_part(
    repertoire: Repertoire, lead: Sequence[Choice], passages: list[Passage], dancer: int, dancers: int
) -> list[Choice]:
    """The choices of one backing dancer, who is number `dancer` in a group of `dancers`."""
    backing = _BackingDancer(repertoire, dancer, dancers)
    if passages:
        first_section = passages[0].section
        for index, choices in grouped(lead, [passage.start for passage in passages]):
            before = passages[max(index - 1, 0)].section
            after = passages[min(index + 1, len(passages) - 1)].section
            backing.dance_passage(choices, passages[index], before, after)
    else:  # the song is too short for a bar
        first_section = repertoire.analysis.sections[0]
        backing.follow(lead, _end_places(lead), first_section)
    placed = steer(repertoire.library, backing.choices, mark(first_section, dancer, dancers), backing.marks)
    return [replace(choice, dancer=dancer, costs={}) for choice in placed]


@dataclass
class _BackingDancer:
    """Grows `choices` in time order, and beside each the mark for which it heads."""

    repertoire: Repertoire
    dancer: int
    dancers: int

    def __post_init__(self) -> None:
        self.choices: list[Choice] = []
        self.marks: list[Place] = []
        self._choruses_danced = 0

    def dance_passage(self, lead: list[Choice], passage: Passage, before: Section, after: Section) -> None:
        """A chorus is danced whole: the walks to and from its formation fall in the sections beside it."""
        section = passage.section
        is_chorus = section.label == "chorus"
        walk = self.repertoire.favourite("walk", passage)

        # The lead's choices before `first` give way to the walk in, and those from `last` on to the walk out.
        first, last = 0, len(lead)
        if walk and before.label == "chorus":
            first = self._choices_to_walk(walk, lead, before, section)
        if walk and not is_chorus:
            last -= self._choices_to_walk(walk, lead[first:][::-1], section, after)

        own = lead[first:last]
        if is_chorus:
            own = in_chorus_patterns(self.repertoire.library, own, passage, self.dancer, self._choruses_danced)
            self._choruses_danced += 1

        if walk:
            self._walk(walk, lead[:first], section)
        self.follow(own, _end_places(lead)[first:last], section)
        if walk:
            self._walk(walk, lead[last:], after)

    def follow(self, own: Sequence[Choice], lead_places: np.ndarray, section: Section) -> None:
        """The whole formation strays with the lead's travel, also in mirror image, so that no lanes meet."""
        home = np.array(mark(section, self.dancer, self.dancers))
        strays = lead_places - mark(section, 0, self.dancers)
        for choice, (x, z) in zip(own, home + strays, strict=True):
            self.choices.append(choice)
            self.marks.append((x, z))

    def _walk(self, walk: Move, instead_of: list[Choice], goal: Section) -> None:
        counts = [count for choice in instead_of for count in choice.counts]
        on_the_right = side(self.dancer) < 0
        for choice in lay([(walk, on_the_right)], counts, f"walks into a {formation(goal)}"):
            self.choices.append(choice)
            self.marks.append(mark(goal, self.dancer, self.dancers))

    def _choices_to_walk(self, walk: Move, lead: list[Choice], start: Section, goal: Section) -> int:
        """How many of the lead's choices a change of formation takes. All walk for as long as the farthest needs."""
        if formation(start) == formation(goal):
            return 0
        ways = [
            np.subtract(mark(goal, dancer, self.dancers), mark(start, dancer, self.dancers))
            for dancer in range(self.dancers)
        ]
        farthest = max(np.hypot(*way) for way in ways)
        counts_needed = farthest / PER_STEP["walk"] * walk.counts / max(walk.steps, 1)
        taken = counts_taken = 0
        for choice in lead:
            can_be_spared = self.repertoire.library[choice.move].role in ("dance", "build")
            if counts_taken >= counts_needed or not can_be_spared:
                break
            taken += 1
            counts_taken += len(choice.counts)
        return taken


def _end_places(lead: Sequence[Choice]) -> np.ndarray:
    """[choices, (x, z)]: where each choice leaves the lead. The last is taken to end where it starts."""
    return np.array([choice.place for choice in [*lead[1:], lead[-1]]])
