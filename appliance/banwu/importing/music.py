"""A capture's music, as the importer needs it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from banwu.choreo.planning.pinned_prints import with_print
from banwu.library.capture.request import Measure, Music
from banwu.library.clip_file import Clip
from banwu.music.analysis import Analysis
from banwu.music.identity import song_id
from banwu.music.karaoke.sidecars import AUDIO_SUFFIXES
from banwu.music.labels import Labels
from banwu.terms import BEATS_PER_BAR, Meter


def music_beside(capture: Path) -> Path | None:
    """Audio of the same name. A video there is more likely a film of the dancer."""
    beside = (capture.with_suffix(cased) for suffix in AUDIO_SUFFIXES for cased in (suffix, suffix.upper()))
    return next(filter(Path.is_file, beside), None)


@lru_cache(maxsize=8)
def _heard(path: Path, song: str, tempo: float | None, meter: Meter | None) -> Music:
    from banwu.music.song import analyze  # captures with no music need no networks

    return music_of(analyze(path, labels=Labels(tempo=tempo, meter=meter)), song)


def hear_music(path: Path, tempo: float | None, meter: Meter | None) -> Music:
    return _heard(path, song_id(path), tempo, meter)


def with_prints(clip: Clip, songs: Iterable[Path]) -> Clip:
    """Give a clip's pins the prints of the songs that they are for."""
    from banwu.music.prints.song_files import print_song

    prints = {song_id(path): print_song(path) for path in set(songs)}
    return replace(clip, pins=tuple(with_print(pin, prints[pin.song]) for pin in clip.pins))


def music_of(analysis: Analysis, song: str) -> Music:
    return Music(song, tuple(_measures(analysis)), analysis.meter, analysis.styles, analysis.prototypes.model)


def _measures(analysis: Analysis) -> Iterator[Measure]:
    """With no gap from the first bar on: a silence or an odd bar is counted evenly, as a part of its own."""
    size, starts = BEATS_PER_BAR[analysis.meter], [section.start for section in analysis.sections]
    usual = float(np.median([bar.end - bar.start for bar in analysis.bars]))
    now, odd = analysis.bars[0].start, 0
    for bar in analysis.bars:
        if len(bar.beats) != size or bar.pickup:
            continue
        if bar.start - now > usual / size / 2:
            counts = np.linspace(now, bar.start, size * max(round((bar.start - now) / usual), 1) + 1).tolist()
            odd += len(starts)
            yield from (
                Measure(tuple(counts[n : n + size]), counts[n + size], -1) for n in range(0, len(counts) - 1, size)
            )
        section = max(bisect_right(starts, (bar.start + bar.end) / 2) - 1, 0)
        accents = tuple(bar.accents.astype(float).round(2).tolist())
        yield Measure(bar.beats, bar.end, odd + section, analysis.sections[section].label, bar.embedding, accents)
        now = bar.end
