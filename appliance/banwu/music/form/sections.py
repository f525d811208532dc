"""A song's sections: found, or as a person marked them."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from banwu.music.form.cues import measure
from banwu.music.form.naming import name_passages
from banwu.music.form.outline import outline
from banwu.music.form.weights import shipped
from banwu.music.hearing.hear import COARSE_FPS, Hearing
from banwu.music.labels import Mark
from banwu.music.pulse.bars import Grid, means_between
from banwu.terms import LABELS, Label, LyricLine, Section
from banwu.vectors import unit

# Comparing each beat with each other is quadratic, so a medley is taken a song's length at a time.
LONGEST_PART = 450.0  # seconds
SHORTEST_PART = 120.0  # seconds
PART_CONTEXT = 45.0  # seconds either side of a bar line whose key and sound are compared
CLEAR = 0.7  # of the greatest change in reach, or of the last one cut at
SHORTEST_HALF = 7.0  # seconds; a verse or a bridge is told apart into two only if both are this long
PAUSE = 1.0  # seconds of gap that make a new song certain


def find_sections(hearing: Hearing, grid: Grid, lyrics: tuple[LyricLine, ...]) -> tuple[Section, ...]:
    model, times = shipped(), grid.times
    found: list[tuple[float, Label, int]] = []
    for first, last in pairwise(_parts(hearing, grid)):
        cues = measure(hearing, grid.between(first, last), lyrics)
        passages = outline(cues, model.with_lyrics if cues.singing else model.from_audio)
        themes = max((theme + 1 for _, _, theme in found), default=0)
        seconds = 0.0
        for passage, (label, theme) in zip(passages, name_passages(cues, passages), strict=True):
            start, end = times[first + passage.first], times[first + passage.last]
            is_new = label in ("verse", "bridge") and min(seconds, end - start) >= SHORTEST_HALF
            if not passage.first or label != found[-1][1] or (is_new and themes + theme != found[-1][2]):
                found.append((start, label, themes + theme))
            elif end - start > seconds:
                found[-1] = (found[-1][0], label, themes + theme)
            seconds = end - found[-1][0]
    return _tile(found, hearing.duration)


def marked_sections(marks: Iterable[Mark], grid: Grid, duration: float) -> tuple[Section, ...]:
    """Each mark moves to its nearest bar line. Sections of one name are one theme; what comes before any is intro."""
    times = grid.times
    labels: dict[int, Label] = {0: "intro"}
    labels |= {int(np.abs(times - mark.start).argmin()): mark.label for mark in marks}
    return _tile(
        [(times[bar], labels[bar], LABELS.index(labels[bar])) for bar in sorted(labels.keys() - {grid.bars})], duration
    )


def _tile(found: list[tuple[float, Label, int]], duration: float) -> tuple[Section, ...]:
    edges = [0.0, *(float(start) for start, _, _ in found[1:]), duration]
    themes = {theme: number for number, theme in enumerate(dict.fromkeys(theme for _, _, theme in found))}
    return tuple(
        Section(start, end, label, themes[theme])
        for (start, end), (_, label, theme) in zip(pairwise(edges), found, strict=True)
    )


def _parts(hearing: Hearing, grid: Grid) -> list[int]:
    """The bars at which a long recording most likely moves on to another song, from 0 to the last."""
    times, cuts = grid.times[:-1], [0]
    if grid.ends[-1] - times[0] > LONGEST_PART:
        change = np.append(0, times[1:] - grid.ends[grid.lines[1:-1] - 1] > PAUSE) * 2.0
        for values in (hearing.chroma, hearing.timbre):
            centred = values - values.mean(axis=0)
            before, after = (
                means_between(centred, COARSE_FPS, times + s, times + s + PART_CONTEXT) for s in (-PART_CONTEXT, 0)
            )
            change += np.maximum(1 - np.sum(unit(before) * unit(after), axis=1), 0)
        while (left := times[-1] - times[cuts[-1]]) > 2 * SHORTEST_PART:
            since = times - times[cuts[-1]]
            allowed = (since >= SHORTEST_PART) & (since <= min(LONGEST_PART, left - SHORTEST_PART))
            options = np.flatnonzero(allowed if allowed.any() else since >= SHORTEST_PART)
            if left <= LONGEST_PART and change[options].max() < CLEAR * change[cuts[-1]]:
                break
            # The first clear change, since the clearest may be the one after it.
            clear = options[change[options] >= CLEAR * change[options].max()]
            clear = clear[times[clear] - times[clear[0]] < PART_CONTEXT]
            cuts.append(int(clear[change[clear].argmax()]))
    return [*cuts, grid.bars]
