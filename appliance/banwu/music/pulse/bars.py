"""Cutting the music into bars: on the beats where there are some, and into even counts where there are none."""

from dataclasses import dataclass, replace

import numpy as np

from banwu.music.pulse.tracking import Pulse
from banwu.terms import BEATS_PER_BAR

FREE_COUNT = 0.85  # seconds; a count of free time is as slow as a ballad's beat, so that it dances gently
SHORTEST_FREE = 0.45  # seconds; less music than this before or after the beat is no count of its own


@dataclass(frozen=True, eq=False)
class Grid:
    """Every beat or count of a song, and the bars that they fall into."""

    starts: np.ndarray  # [beats] seconds
    ends: np.ndarray  # [beats] seconds; the next start, except before a gap
    steady: np.ndarray  # [beats] False for a count of free time
    lines: np.ndarray  # [bars + 1] the first beat of each bar, then the number of beats
    pickups: np.ndarray  # [bars] True where a bar's first beat is no downbeat

    @property
    def bars(self) -> int:
        return len(self.pickups)

    @property
    def times(self) -> np.ndarray:
        """[bars + 1] when each bar starts, then when the last one ends."""
        return np.append(self.starts[self.lines[:-1]], self.ends[-1])

    def bar_means(self, values: np.ndarray) -> np.ndarray:
        """From [beats, ...] to [bars, ...]."""
        return (np.add.reduceat(values, self.lines[:-1]).T / np.diff(self.lines)).T

    def between(self, first: int, last: int) -> "Grid":
        """The bars from `first` up to `last`."""
        beats = slice(self.lines[first], self.lines[last])
        lines = self.lines[first : last + 1] - beats.start
        return Grid(self.starts[beats], self.ends[beats], self.steady[beats], lines, self.pickups[first:last])


def with_downbeat(pulse: Pulse, downbeat: float) -> Pulse:
    """Move every bar line by as many beats as it takes to put one on the beat nearest to `downbeat`."""
    if not len(pulse.beats):
        return pulse
    size = BEATS_PER_BAR[pulse.meter]
    late = pulse.positions[np.abs(pulse.beats - downbeat).argmin()] - 1
    before = (pulse.positions[0] - 1 - np.arange(late, 0, -1)) % size + 1
    return replace(pulse, positions=np.concatenate([before, pulse.positions])[: len(pulse.beats)])


def lay_bars(pulse: Pulse) -> Grid:
    size = BEATS_PER_BAR[pulse.meter]
    runs: list[tuple[np.ndarray, np.ndarray, bool]] = []  # edges [beats + 1], positions [beats], steady
    for start, end in pulse.music:
        done = start
        for first, last in pulse.steady:
            inside = slice(*np.searchsorted(pulse.beats, [max(first, start) - 1e-6, min(last, end) - 1e-6]))
            if inside.stop <= inside.start:
                continue
            edges = np.append(pulse.beats[inside], min(last, end))
            if edges[0] - done >= SHORTEST_FREE:
                runs.append(_free_run(done, edges[0], size))
            elif done > start:
                runs[-1][0][-1] = edges[0]
            runs.append((edges, pulse.positions[inside], True))
            done = edges[-1]
        if end - done >= SHORTEST_FREE or done == start:
            runs.append(_free_run(done, end, size))
        else:
            runs[-1][0][-1] = end
    positions = np.concatenate([positions for _, positions, _ in runs])
    opens = np.concatenate([(positions == 1) | (np.arange(len(positions)) == 0) for _, positions, _ in runs])
    return Grid(
        starts=np.concatenate([edges[:-1] for edges, _, _ in runs]),
        ends=np.concatenate([edges[1:] for edges, _, _ in runs]),
        steady=np.concatenate([np.full(len(positions), steady) for _, positions, steady in runs]),
        lines=np.append(np.flatnonzero(opens), len(opens)),
        pickups=positions[opens] != 1,
    )


def _free_run(start: float, end: float, size: int) -> tuple[np.ndarray, np.ndarray, bool]:
    """Whole bars, unless there is time for less than one."""
    counts = max(1, round((end - start) / FREE_COUNT))
    counts = counts if counts < size else size * round(counts / size)
    return np.linspace(start, end, counts + 1), np.arange(counts) % size + 1, False


def means_between(values: np.ndarray, rate: float, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The mean [spans, ...] of `values` [frames, ...] over each span in seconds. Frame n starts at n / rate."""
    first = np.clip(starts * rate, 0, len(values) - 0.01)
    last = np.clip(ends * rate, first + 0.005, len(values) - 0.001)
    skipped = int(first.min())  # only the frames in reach are summed, so a part of a medley costs no more than a song
    values, first, last = values[skipped : int(last.max()) + 1], first - skipped, last - skipped
    totals = np.cumsum(values, axis=0, dtype=np.float64) - values

    def total_to(frames: np.ndarray) -> np.ndarray:
        whole = frames.astype(int)
        return totals[whole].T + values[whole].T * (frames - whole)

    return ((total_to(last) - total_to(first)) / (last - first)).T.astype(np.float32)
