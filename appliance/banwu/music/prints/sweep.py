"""Trying every place of a few songs, in every key and at every tempo, without landmarks.

Each place keeps a running score. When a row of sound comes, all scores move on by a row, fade a little, and gain that
row's likeness. The work thus grows with the songs' length, and not with the seconds of sound that count.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from banwu.music.prints.excerpt import FINE_FPS, HALF_ROWS, RATES, SEARCH_ROWS, Alignment, Excerpt
from banwu.music.prints.notes import FPS, PRINTED_BANDS, WIDEST_KEY
from banwu.music.prints.songprint import ROW_FPS, Print, signs

KEYS = range(-WIDEST_KEY, WIDEST_KEY + 1)
MEMORY = 2.5  # seconds in which a row's part in a score fades to 1/e; over more, the tempi tried are too far apart
FADE = float(np.exp(-1 / (MEMORY * ROW_FPS)))
# Standard deviations by which a place must stand out. Songs on the same instruments and grid are all a little alike.
PROMINENCE = 7.0
LONGEST_STRIDE = 1.0  # seconds of sound that one call takes in
FRAME_STEP = FINE_FPS // FPS // 2  # frames of an excerpt between those that are compared: 31 ms


@dataclass
class _Lane:
    """All places and keys, for one tempo and one timing of the rows."""

    rate: float
    row_time: float  # on the listener's clock, of the last row that was taken in
    scores: np.ndarray  # [KEYS × rows]


class Sweep:
    def __init__(self, prints: Mapping[str, Print]) -> None:
        self._tracks = [(song, track) for song, printed in prints.items() for track in range(len(printed.traces))]
        traces = [prints[song].traces[track] for song, track in self._tracks]
        # Blank rows part the tracks, so that a score fades before it runs into the next.
        padded = [signs(trace, -SEARCH_ROWS, len(trace)) for trace in traces]
        self._rows = np.concatenate([np.zeros((0, PRINTED_BANDS), np.float32), *padded]).T.copy()
        self._starts = np.cumsum([0, *map(len, padded)])
        size = len(KEYS) * self._rows.shape[1]
        self._lanes = [
            _Lane(float(rate), float(half / rate), np.zeros(size, np.float32)) for rate in RATES for half in HALF_ROWS
        ]

    def best(self, excerpt: Excerpt, count: int) -> list[Alignment]:
        """Take in the sound since the last call, and give at most so many places that stand out, the best first."""
        if not self._tracks:
            return []
        likeness_by_age: dict[int, np.ndarray] = {}
        for lane in self._lanes:
            interval = 1 / (ROW_FPS * lane.rate)
            rows_missed = max(excerpt.end - LONGEST_STRIDE - lane.row_time, 0) // interval
            lane.row_time += rows_missed * interval
            while lane.row_time + interval <= excerpt.end:
                lane.row_time += interval
                age = FRAME_STEP * round((excerpt.end - lane.row_time) * FINE_FPS / FRAME_STEP)
                if age not in likeness_by_age:
                    heard = np.stack([excerpt.heard(np.array(age), key) for key in KEYS])
                    likeness_by_age[age] = (heard @ self._rows).ravel()
                lane.scores[1:] = FADE * lane.scores[:-1]
                lane.scores += likeness_by_age[age]
        peaks = [(lane, int(lane.scores.argmax())) for lane in self._lanes]
        peaks.sort(key=lambda peak: -peak[0].scores[peak[1]])
        prominent = [(lane, at) for lane, at in peaks[:count] if lane.scores[at] > PROMINENCE * lane.scores.std()]
        return [self._alignment(lane, index) for lane, index in prominent]

    def _alignment(self, lane: _Lane, index: int) -> Alignment:
        key, row = divmod(index, self._rows.shape[1])
        number = int(np.searchsorted(self._starts, row, side="right")) - 1
        position = float(row - self._starts[number] - SEARCH_ROWS) / ROW_FPS
        song, track = self._tracks[number]
        return Alignment(song, track, KEYS[key], lane.rate, lane.row_time, position)
