"""A song's sections: found, or as a person marked them."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from banwu.music.form.measurements import measure
from banwu.music.form.medley import song_starts
from banwu.music.form.naming import name_segments
from banwu.music.form.segments import find_segments
from banwu.music.form.weights import shipped
from banwu.music.hearing.hear import Hearing
from banwu.music.labels import Mark
from banwu.music.pulse.bars import Grid
from banwu.terms import LABELS, Label, LyricLine, Section

SHORTEST_HALF = 7.0  # seconds; a verse or a bridge is told apart into two only if both are this long


class _Start(NamedTuple):
    time: float  # seconds
    label: Label
    theme: int


def find_sections(hearing: Hearing, grid: Grid, lyrics: tuple[LyricLine, ...]) -> tuple[Section, ...]:
    starts: list[_Start] = []
    for first, last in pairwise([*song_starts(hearing, grid), grid.bars]):
        themes_so_far = max((start.theme + 1 for start in starts), default=0)
        found = _section_starts(hearing, grid.between(first, last), lyrics)
        starts += [start._replace(theme=themes_so_far + start.theme) for start in found]
    return _sections(starts, hearing.duration)


def marked_sections(marks: Iterable[Mark], grid: Grid, duration: float) -> tuple[Section, ...]:
    """Each mark moves to its nearest bar line. Sections of one name are one theme; what comes before any is intro."""
    times = grid.times
    labels: dict[int, Label] = {0: "intro"}
    labels |= {int(np.abs(times - mark.start).argmin()): mark.label for mark in marks}
    bars = sorted(labels.keys() - {grid.bars})
    return _sections([_Start(times[bar], labels[bar], LABELS.index(labels[bar])) for bar in bars], duration)


def _section_starts(hearing: Hearing, grid: Grid, lyrics: tuple[LyricLine, ...]) -> list[_Start]:
    """For one song. Segments of one name that follow on are one section, but for two long and different verses."""
    song = measure(hearing, grid, lyrics)
    model = shipped()
    segments = find_segments(song, model.with_lyrics if song.singing else model.from_audio, model.network)
    times = grid.times
    starts: list[_Start] = []
    for segment, (label, theme) in zip(segments, name_segments(song, segments), strict=True):
        start = _Start(times[segment.first], label, theme)
        if not starts or label != starts[-1].label:
            starts.append(start)
            continue
        seconds_so_far, seconds = start.time - starts[-1].time, times[segment.last] - start.time
        both_are_long = min(seconds_so_far, seconds) >= SHORTEST_HALF
        if label in ("verse", "bridge") and both_are_long and theme != starts[-1].theme:
            starts.append(start)
        elif seconds > seconds_so_far:
            starts[-1] = starts[-1]._replace(theme=theme)
    return starts


def _sections(starts: list[_Start], duration: float) -> tuple[Section, ...]:
    """They cover the whole song, and their themes count from 0 in the order in which they come."""
    edges = [0.0, *(float(start.time) for start in starts[1:]), duration]
    themes = {theme: number for number, theme in enumerate(dict.fromkeys(start.theme for start in starts))}
    return tuple(
        Section(begin, end, start.label, themes[start.theme])
        for (begin, end), start in zip(pairwise(edges), starts, strict=True)
    )
