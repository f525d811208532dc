"""Candidates for the chorus. Each is a span of bars, with the places where it repeats."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from banwu.music.form.measurements import Measurements

SHORTEST_CHORUS, LONGEST_CHORUS = 7.0, 45.0  # seconds
LARGEST_CHORUS_SHARE = 0.7  # of a song, which leaves room for a verse
LINES_PER_MINUTE = 14  # of the likeliest bar lines, on which a candidate may start or end
MOST_PLACES = 7  # at which a chorus is sung
WEAKEST_REPEAT = 0.3  # similarity
OVERLAP_BEATS = 2  # by which two repeats may overlap


@dataclass(frozen=True, eq=False)
class Candidates:
    firsts: np.ndarray  # [candidates, MOST_PLACES] bars; a place that is not used is empty, with first = last
    lasts: np.ndarray  # [candidates, MOST_PLACES] the bar after each
    weakest_taken: np.ndarray  # [candidates] similarity of the worst repeat taken; 0 where there is none
    best_left_out: np.ndarray  # [candidates] similarity of the best repeat not taken

    def total(self, values: np.ndarray) -> np.ndarray:
        """[candidates] the sum of `values` [bars] over each one's bars."""
        running = np.append(0, np.cumsum(values))
        return (running[self.lasts] - running[self.firsts]).sum(axis=1)

    @cached_property
    def used(self) -> np.ndarray:
        return self.firsts < self.lasts

    def run_edges(self) -> tuple[np.ndarray, np.ndarray]:
        """Which places open, and which close, a run. Where one leads straight into the next there is no boundary."""
        both_used = self.used[:, :, None] & self.used[:, None, :]
        follows = (self.firsts[:, :, None] == self.lasts[:, None, :]) & both_used
        return self.used & ~follows.any(axis=2), self.used & ~follows.any(axis=1)


def chorus_candidates(song: Measurements, odds: np.ndarray) -> Candidates | None:
    """`odds` [bars + 1] is the log odds of a boundary at each bar line. None where there is too little music."""
    grid, times = song.grid, song.grid.times
    duration = times[-1] - times[0]
    likely_lines = np.sort(np.argsort(-odds)[: 4 + round(duration / 60 * LINES_PER_MINUTE)])
    first, last = (ends.ravel() for ends in np.meshgrid(likely_lines, likely_lines))
    seconds = times[last] - times[first]
    fits = (seconds >= SHORTEST_CHORUS) & (seconds <= min(LONGEST_CHORUS, duration * LARGEST_CHORUS_SHARE))
    if not fits.any():
        return None
    starts = grid.lines[first[fits]]
    beats = grid.lines[last[fits]] - starts
    places, matches = _best_repeats(song, starts, beats)

    # Each span is a candidate once for each number of its best repeats.
    seconds_covered = seconds[fits, None] * np.arange(1, MOST_PLACES + 1)
    allowed = (matches[:, :-1] >= WEAKEST_REPEAT) & (seconds_covered <= duration * LARGEST_CHORUS_SHARE)
    span, repeats = np.nonzero(allowed)
    used = np.arange(MOST_PLACES) <= repeats[:, None]
    first_beats = places[span, :-1]
    last_beats = np.minimum(first_beats + beats[span, None], grid.lines[-1])
    nearest_line = np.rint(np.interp(np.arange(grid.lines[-1] + 1), grid.lines, np.arange(grid.bars + 1))).astype(int)
    return Candidates(
        firsts=np.where(used, nearest_line[first_beats], 0),
        lasts=np.where(used, nearest_line[last_beats], 0),
        weakest_taken=np.where(repeats > 0, matches[span, repeats], 0),
        best_left_out=matches[span, repeats + 1],
    )


def _best_repeats(song: Measurements, starts: np.ndarray, beats: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first beats and the similarity [spans, MOST_PLACES + 1] of each span itself and of its best repeats."""
    similarity = song.similarity.after(starts, beats)
    every_beat, rows = np.arange(similarity.shape[1]), np.arange(len(starts))
    places, matches = [starts], [np.ones(len(starts))]
    for _ in range(MOST_PLACES):
        overlaps = np.abs(every_beat - places[-1][:, None]) < beats[:, None] - OVERLAP_BEATS
        similarity[overlaps] = -1
        places.append(similarity.argmax(axis=1))
        matches.append(similarity[rows, places[-1]])
    return np.column_stack(places), np.column_stack(matches)
