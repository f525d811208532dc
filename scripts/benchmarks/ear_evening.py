"""A twelve-hour evening by ear, with 30,000 prints: the listening process's memory and CPU time.

Known songs, songs that are not in the library, and silence follow each other. It needs ../shared.
"""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil

from banwu.box.ear.learning.stretches import StretchCutter
from banwu.box.ear.listening import open_listener
from banwu.box.songs.audio import sound_of
from banwu.choreo.brief import Brief
from banwu.ear.moments import MOMENTS_A_SECOND, Mode
from scripts.benchmarks.prints import BACKINGS, MUSIC, SONGS, fill, peak_memory
from scripts.benchmarks.timing import apart, heading, row, scratch

HOURS, ROWS = 12.0, 12
RATE = 48_000  # Hz, as from a sound card
GAP = 5  # seconds between songs
MODES: tuple[Mode, ...] = ("live", "known", "idle")


def main() -> None:
    with scratch() as state:
        fill(state)
        apart(evening, state, HOURS)


def evening(state: Path, hours: float) -> None:
    """The CPU time leaves out decoding, which a sound card does not need."""
    heading("Memory, and the share of a core in each mode", "now", "peak", *MODES)
    listener, cutter, sound = open_listener(state, Brief()), StretchCutter(), _sound()
    mode: Mode = "idle"
    for number in range(1, ROWS + 1):
        cost, moments = dict.fromkeys(MODES, 0.0), Counter[Mode]()
        while moments.total() < hours / ROWS * 3600 * MOMENTS_A_SECOND:
            block, started = next(sound), time.process_time()
            heard = listener.feed(block, RATE)
            cutter.feed(block, RATE, heard)
            moments.update(moment.mode for moment in heard)
            mode = heard[-1].mode if heard else mode
            cost[mode] += time.process_time() - started
        sizes = (f"{size / 1e6:.0f} MB" for size in (psutil.Process().memory_info().rss, peak_memory()))
        shares = (f"{MOMENTS_A_SECOND * cost[mode] / moments[mode]:.1%}" if moments[mode] else "" for mode in MODES)
        row(f"after {60 * hours * number / ROWS:.0f} minutes", *sizes, *shares)


def _sound() -> Iterator[np.ndarray]:
    """Without end, a moment at a time."""
    printed = {backing.name for backing in BACKINGS}
    unknown = cycle(path for path in sorted(MUSIC.glob("mir1k/*.opus")) if path.name not in printed)
    size = RATE // MOMENTS_A_SECOND
    for known in cycle(SONGS):
        for song in (next(unknown), known, next(unknown)):
            for block in sound_of(song, RATE):
                yield from np.split(block, range(size, block.shape[1], size), axis=1)
            yield from np.zeros((GAP * MOMENTS_A_SECOND, 2, size), np.float32)
