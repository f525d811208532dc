"""A plan: which move goes on which beats, for which dancer, and why. It has no poses until it is baked."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, groupby

from msgspec import Struct
from msgspec.structs import replace

from banwu.library.move import Move, MoveLibrary
from banwu.terms import LyricLine, Section, Style

NEAR = 0.01  # seconds within which two times are one
LAST_COUNT = 1.0  # seconds that a plan's last count lasts, at least, though the song ends sooner

Place = tuple[float, float]  # x and z on the stage, in metres


class Choice(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One move on the song's clock. From its last count to `end` is the seam; before a long wait, it holds."""

    move: str
    counts: tuple[float, ...]  # when each of its counts lands
    end: float = 0  # when the next move's first count lands
    dancer: int = 0
    mirrored: bool = False
    first_count: int = 0  # the counts of the move that are skipped
    biarc: bool = False  # the seam after it is a bi-arc, not a slerp
    place: Place = (0.0, 0.0)  # where the dancer is as it starts
    stride: Place = (0.0, 0.0)  # how far each count carries the dancer, beyond the move's own travel
    reason: str = ""
    costs: dict[str, float] = {}

    @property
    def start(self) -> float:
        return self.counts[0]

    @property
    def last_count(self) -> int:
        return self.first_count + len(self.counts) - 1

    def within(self, start: float, end: float) -> "Choice | None":
        """The part whose counts land from `start` and before `end`, if any do."""
        first, after = bisect_left(self.counts, start - NEAR), bisect_left(self.counts, end - NEAR)
        if first >= after:
            return None
        biarc = self.biarc and after == len(self.counts)
        return replace(self, counts=self.counts[first:after], first_count=self.first_count + first, biarc=biarc)


class Gesture(Struct, frozen=True):
    """A move for the lead's arms, head and face, over whatever the rest of the body dances."""

    move: str
    stroke: float  # when its second count lands, which is on the word
    period: float  # seconds to one of its counts
    mirrored: bool

    def span(self, move: Move) -> tuple[float, float]:
        """From half a count before its first count until half a count after its last."""
        first = self.stroke - self.period
        return first - self.period / 2, first + (move.counts - 0.5) * self.period


@dataclass(frozen=True, eq=False)
class Plan:
    """All that baking needs."""

    library: MoveLibrary  # it has every move that the choices name
    parts: tuple[Sequence[Choice], ...]  # each dancer's choices in time order, the lead's first
    duration: float
    style: Style
    lyrics: Sequence[LyricLine] = ()
    phrases: tuple[bytes, ...] = ()  # the generated moves, each as a .clip file
    sections: Sequence[Section] = ()
    gestures: Sequence[Gesture] = ()

    @property
    def choices(self) -> tuple[Choice, ...]:
        """By dancer, then in time."""
        return tuple(choice for part in self.parts for choice in part)


def all_within(choices: Iterable[Choice], start: float, end: float) -> list[Choice]:
    """The parts of the choices whose counts land from `start` and before `end`."""
    parts = (choice.within(start, end) for choice in choices)
    return [part for part in parts if part is not None]


def grouped(choices: Iterable[Choice], starts: Sequence[float]) -> Iterator[tuple[int, list[Choice]]]:
    """The choices that begin in each span of time, with its index in `starts`. Earlier ones join the first span."""
    edges = [start - NEAR for start in starts]
    for index, group in groupby(choices, lambda choice: max(bisect_right(edges, choice.start) - 1, 0)):
        yield index, list(group)


def joined(choices: Sequence[Choice], end: float) -> list[Choice]:
    """Each choice made to last until the next."""
    ends = [*(choice.start for choice in choices[1:]), max(end, choices[-1].counts[-1] + LAST_COUNT)]
    return [replace(choice, end=until) for choice, until in zip(choices, ends, strict=True)]


def lay(links: Iterable[tuple[Move, bool]], counts: Sequence[float], reason: str) -> list[Choice]:
    """Moves, mirrored or not, one after another and round again until the counts are used."""
    choices, used = [], 0
    for move, mirrored in cycle(links):
        if used >= len(counts):
            break
        choices.append(
            Choice(move=move.name, counts=tuple(counts[used : used + move.counts]), mirrored=mirrored, reason=reason)
        )
        used += move.counts
    return choices
