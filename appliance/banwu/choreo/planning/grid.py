"""The song as a dancer counts it.

A count is a beat of the dance, which may run at half or twice the song's tempo so that a body can keep up. A slot is
one bar of counts, and a passage is the run of slots that a selector fills at one time.
"""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from banwu.motion import quaternion as q
from banwu.music.analysis import ACCENTS_PER_BEAT, DRIVING, Analysis, Bar
from banwu.terms import SOFT_STYLES, Label, Section, Style

FLAT_OUT: tuple[Label, ...] = ("chorus", "interlude", "outro")  # the sections of a quick song that take every beat
SLOWEST, SLOWEST_SOFT = 76, 56  # beats a minute; below, double time
FASTEST, FASTEST_FLAT_OUT = 142, 168  # above, half time
HARD_DRIVE = 0.7  # from which any quick section but a verse takes every beat, in any style
CALM_DRIVE = 0.2  # under which none does
SAME_TEMPO = 0.08  # share within which a section keeps the song's pace
RACING = 1.4  # times the tempo of a section
SHORTEST_SILENCE = 2.5  # seconds; through a shorter one the dancer only holds


class _HalfBeat(NamedTuple):
    time: float
    bar: Bar
    accent: float


@dataclass(frozen=True, eq=False)
class Slot:
    """One bar of a move: a bar of the song, two in half time, or half of one in double time."""

    counts: tuple[float, ...]
    end: float
    energy: float
    accents: np.ndarray  # [counts × 2]
    embedding: np.ndarray
    drive: float | None = None  # of its most driving bar

    @property
    def is_driving(self) -> bool:
        return self.drive is not None and self.drive >= DRIVING

    @property
    def start(self) -> float:
        return self.counts[0]


@dataclass(frozen=True, eq=False)
class Passage:
    """Slots of one section that follow each other with no silence between."""

    section: Section
    slots: tuple[Slot, ...]
    steady: bool
    tempo: float  # counts a minute

    @property
    def start(self) -> float:
        return self.slots[0].start

    @property
    def end(self) -> float:
        return self.slots[-1].end

    def counts(self, first: int, after: int) -> tuple[float, ...]:
        return tuple(count for slot in self.slots[first:after] for count in slot.counts)


def count_song(analysis: Analysis, style: Style, counts_per_slot: int, quickest: float) -> list[list[Passage]]:
    """The stretches of music between silences, each as its passages. Counts past `quickest` a minute are halved."""
    section_starts = [section.start for section in analysis.sections]

    def section_and_steadiness(bar: Bar) -> tuple[int, bool]:
        middle = (bar.start + bar.end) / 2
        return max(bisect_right(section_starts, middle) - 1, 0), bar.steady

    stretches = []
    for stretch in _split_at_silences(analysis.bars):
        passages = []
        for (index, steady), bars in groupby(stretch, section_and_steadiness):
            section = analysis.sections[index]
            for run in _split_where_racing(list(bars)):
                pace = _pace(run, analysis, style, section.label, quickest) if steady else 1
                slots = _slots(run, pace, counts_per_slot)
                if slots:
                    tempo = 60 * counts_per_slot / float(np.median([slot.end - slot.start for slot in slots]))
                    passages.append(Passage(section, slots, steady, tempo))
        if passages:
            stretches.append(passages)
    return stretches


def _split_at_silences(bars: tuple[Bar, ...]) -> list[list[Bar]]:
    stretches = [[bars[0]]]
    for before, bar in pairwise(bars):
        if bar.start - before.end > SHORTEST_SILENCE:
            stretches.append([])
        stretches[-1].append(bar)
    return stretches


def breaks(analysis: Analysis) -> list[tuple[float, float]]:
    """From the band's last hit to the bar on which it comes back."""
    return [(bar.beats[bar.break_at], bar.end) for bar in analysis.bars if bar.break_at is not None]


def _split_where_racing(bars: list[Bar]) -> list[list[Bar]]:
    """Bars far quicker than the rest of their section need a pace of their own."""
    limit = RACING * np.median([_tempo(bar) for bar in bars])
    return [list(run) for _, run in groupby(bars, lambda bar: _tempo(bar) > limit)]


def _tempo(bar: Bar) -> float:
    return 60 * len(bar.beats) / (bar.end - bar.start)


def _pace(bars: list[Bar], analysis: Analysis, style: Style, label: Label, quickest: float) -> float:
    """Counts a beat. Three counts cannot be halved, so in three the moves' own tempo ranges do that work."""
    tempo = float(np.median([_tempo(bar) for bar in bars]))
    if abs(tempo - analysis.tempo) < SAME_TEMPO * analysis.tempo:
        tempo = analysis.tempo
    soft = style in SOFT_STYLES
    slowest = SLOWEST_SOFT if soft else SLOWEST
    fastest = FASTEST_FLAT_OUT if _is_flat_out(bars, style, label) else FASTEST
    pace = 1.0
    if tempo < slowest:
        pace = 2
    elif tempo > fastest and analysis.meter == "4/4":
        pace = 0.5
    return max(pace / 2, 0.5) if pace * tempo > quickest else pace


def _is_flat_out(bars: list[Bar], style: Style, label: Label) -> bool:
    """A clear drive outranks the style. A verse always holds back, to leave the chorus something to add."""
    drives = [bar.drive for bar in bars if bar.drive is not None]
    if drives and np.median(drives) >= HARD_DRIVE:
        return label != "verse"
    if drives and np.median(drives) < CALM_DRIVE:
        return False
    return style not in SOFT_STYLES and label in FLAT_OUT


def _slots(bars: list[Bar], pace: float, size: int) -> tuple[Slot, ...]:
    """Cut the bars into slots. What is too short for one stretches the slot before it, so downbeats stay on count 1."""
    if bars[0].pickup:
        bars = bars[1:]
    halves = [
        _HalfBeat(beat + half * (after - beat) / ACCENTS_PER_BEAT, bar, bar.accents[index * ACCENTS_PER_BEAT + half])
        for bar in bars
        for index, (beat, after) in enumerate(zip(bar.beats, [*bar.beats[1:], bar.end], strict=True))
        for half in range(ACCENTS_PER_BEAT)
    ]
    per_count = round(ACCENTS_PER_BEAT / pace)
    edges, bar_start = [0], 0
    for bar in bars:
        bar_end = bar_start + len(bar.accents)
        whole = (bar_end - edges[-1]) // (size * per_count)
        if whole:
            edges += [*(edges[-1] + n * size * per_count for n in range(1, whole)), bar_end]
        bar_start = bar_end
    if len(edges) == 1:
        return ()
    edges[-1] = len(halves)
    ends = [*(halves[edge].time for edge in edges[1:-1]), bars[-1].end]
    return tuple(_slot(halves[a:b], end, per_count, size) for a, b, end in zip(edges, edges[1:], ends, strict=False))


def _slot(halves: list[_HalfBeat], end: float, per_count: int, size: int) -> Slot:
    """`size` counts over these half beats. In a stretched slot, the last counts are the longer ones."""
    each, spare = divmod(len(halves) // per_count, size)
    on_counts = [per_count * (count * each + max(0, count - (size - spare))) for count in range(size)]
    bars = [halves[index].bar for index in on_counts]
    to_offbeat = per_count // 2  # 0 in double time, where nothing is heard between two counts
    accents = []
    for index in on_counts:
        accents.append(halves[index].accent)
        accents.append(halves[index + to_offbeat].accent if to_offbeat else 0)
    return Slot(
        counts=tuple(round(float(halves[index].time), 4) for index in on_counts),
        end=end,
        energy=sum(bar.energy for bar in bars) / size,
        accents=np.array(accents),
        embedding=q.unit(bars[0].embedding + bars[-1].embedding),
        drive=max((half.bar.drive for half in halves if half.bar.drive is not None), default=None),
    )
