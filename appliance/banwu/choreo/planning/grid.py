"""The song as a dancer counts it: bars at a pace that a body can keep, grouped into passages."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

import numpy as np

from banwu.motion import quaternion as q
from banwu.music.analysis import ACCENTS_PER_BEAT, Analysis, Bar
from banwu.terms import SOFT_STYLES, Label, Section, Style

FLAT_OUT: tuple[Label, ...] = ("chorus", "interlude", "outro")  # the sections of a quick song that take every beat
SLOWEST, SLOWEST_SOFT = 76, 56  # beats a minute; below, double time
FASTEST, FASTEST_FLAT_OUT = 142, 168  # above, half time
SAME_TEMPO = 0.08  # share within which a section keeps the song's pace
RACING = 1.4  # times the tempo of a section
SHORTEST_SILENCE = 2.5  # seconds; through a shorter one the dancer only holds


@dataclass(frozen=True, eq=False)
class Slot:
    """One bar of a move: a bar of the song, two in half time, or half of one in double time."""

    counts: tuple[float, ...]
    end: float
    energy: float
    accents: np.ndarray  # [counts × 2]
    embedding: np.ndarray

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
    bars, starts = analysis.bars, [section.start for section in analysis.sections]
    silences = accumulate((b.start - a.end > SHORTEST_SILENCE for a, b in pairwise(bars)), initial=0)
    sections = (max(bisect_right(starts, (bar.start + bar.end) / 2) - 1, 0) for bar in bars)
    stretches: dict[int, list[Passage]] = {}
    keyed = zip(silences, sections, (bar.steady for bar in bars), bars, strict=True)
    for (stretch, section, steady), group in groupby(keyed, lambda row: row[:3]):
        for run in _split_where_racing([row[3] for row in group]):
            pace = _pace(run, analysis, style, analysis.sections[section].label, quickest) if steady else 1
            slots = _slots(run, pace, counts_per_slot)
            if slots:
                tempo = 60 * counts_per_slot / float(np.median([slot.end - slot.start for slot in slots]))
                stretches.setdefault(stretch, []).append(Passage(analysis.sections[section], slots, steady, tempo))
    return list(stretches.values())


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
    fastest = FASTEST_FLAT_OUT if not soft and label in FLAT_OUT else FASTEST
    pace = 1.0
    if tempo < slowest:
        pace = 2
    elif tempo > fastest and analysis.meter == "4/4":
        pace = 0.5
    return max(pace / 2, 0.5) if pace * tempo > quickest else pace


def _slots(bars: list[Bar], pace: float, size: int) -> tuple[Slot, ...]:
    """Cut the bars into slots. What is too short for one stretches the slot before it, so downbeats stay on count 1."""
    if bars[0].pickup:
        bars = bars[1:]
    halves = [
        (beat + half * (after - beat) / ACCENTS_PER_BEAT, bar, bar.accents[index * ACCENTS_PER_BEAT + half])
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
    ends = [*(halves[edge][0] for edge in edges[1:-1]), bars[-1].end]
    return tuple(_slot(halves[a:b], end, per_count, size) for a, b, end in zip(edges, edges[1:], ends, strict=False))


def _slot(halves: list[tuple[float, Bar, float]], end: float, per_count: int, size: int) -> Slot:
    each, spare = divmod(len(halves) // per_count, size)
    on = [per_count * (count * each + max(0, count - (size - spare))) for count in range(size)]
    bars = [halves[index][1] for index in on]
    between = per_count // 2
    return Slot(
        counts=tuple(round(float(halves[index][0]), 4) for index in on),
        end=end,
        energy=sum(bar.energy for bar in bars) / size,
        accents=np.array([(halves[index][2], halves[index + between][2] if between else 0) for index in on]).ravel(),
        embedding=q.unit(bars[0].embedding + bars[-1].embedding),
    )
