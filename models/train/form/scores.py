"""How well sections are found, on songs that nothing was fitted or tuned on."""

from collections.abc import Sequence
from itertools import permutations

import mir_eval
import numpy as np

from banwu.music.form.sections import find_sections
from banwu.music.karaoke.fit import misfit
from banwu.music.pulse.bars import lay_bars
from banwu.music.pulse.tracking import track
from banwu.terms import Section

from ..places import Places
from .recordings import TEST, recordings
from .reference import Reference
from .renders import renders

WINDOW = 3.0  # seconds


def report(places: Places) -> None:
    recorded = list(recordings(places, TEST))
    sets = {
        "recordings, audio alone": (recorded, False),
        "recordings, with lyrics": (recorded, True),
        "POP909, band swells": (list(renders(places, "test", swells=True)), False),
        "POP909, band level": (list(renders(places, "test", swells=False)), False),
    }
    print(f"{'sections':26}{'songs':>6}{'F ±3 s':>8}{'inner F':>9}{'chorus':>8}")
    for name, (songs, lyrics) in sets.items():
        whole, inner, chorus = np.mean([score(song, sections_of(song, lyrics)) for song in songs], axis=0)
        print(f"{name:26}{len(songs):6}{whole:8.2f}{inner:9.2f}{chorus:8.0%}")
    own = [misfit(song.lyrics, song.hearing) is None for song in recorded]
    swapped = [misfit(one.lyrics, other.hearing) is not None for one, other in permutations(recorded, 2)]
    print(
        f"lyrics: {sum(own)} of {len(own)} kept with their song, {sum(swapped)} of {len(swapped)} refused with another"
    )


def sections_of(song: Reference, lyrics: bool) -> tuple[Section, ...]:
    fitting = song.lyrics if lyrics and not misfit(song.lyrics, song.hearing) else ()
    return find_sections(song.hearing, lay_bars(track(song.hearing)), fitting)


def score(song: Reference, sections: Sequence[Section]) -> tuple[float, float, float]:
    """Boundary F as mir_eval gives it; the same without the song's two ends; the time rightly called chorus or not."""
    truth = np.column_stack([song.starts, np.append(song.starts[1:], song.hearing.duration)])
    found = np.array([(section.start, section.end) for section in sections])
    whole, inner = (mir_eval.segment.detection(truth, found, WINDOW, trim=trim)[2] for trim in (False, True))
    times = np.arange(0, song.hearing.duration, 0.1)
    called = np.array([section.label == "chorus" for section in sections])[np.searchsorted(found[:, 1], times, "right")]
    return whole, inner, float(np.mean(called == song.in_chorus(times)))
