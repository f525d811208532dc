"""The last few seconds of sound, and how well they fit a place in a song's trace."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from banwu.music.prints.index import FASTEST, SLOWEST
from banwu.music.prints.notes import FPS, PRINTED_BANDS, WIDEST_KEY
from banwu.music.prints.songprint import ROW_FPS, signs

PHASES = 4  # frames of an excerpt to each of a print's, so that a place is found to about 10 ms
FINE_FPS = PHASES * FPS
STAGGER = FINE_FPS // ROW_FPS // 2  # frames by which a trace's odd bands are earlier
SQUASH = 10.0  # per neper: past a tenth of one, a singer's loud note counts no more than the band's soft one
SHARPENING = 0.33  # of each neighbouring band that is taken off; the same drums and bass then make no likeness
RATES = np.linspace(SLOWEST, FASTEST, 7)  # between two of these, a search's ends are still within 50 ms
HALF_ROWS = np.array([0, 0.5]) / ROW_FPS  # seconds
SEARCH_ROWS = 3 * ROW_FPS
LONGEST_ROWS = 8 * ROW_FPS
SHIFTS = np.arange(-4, 5) / FINE_FPS  # seconds by which a place may move when it is refined
RATE_CHANGES = np.array([-0.025, -0.012, -0.004, 0, 0.004, 0.012, 0.025])
OWN_TEMPO_BONUS = 1.02  # most songs are played at their own tempo, so a near tie goes to that
RATE_MARGIN = 0.03  # beyond the range of song machines, for a clock that drifts
FAINTEST_POWER = 0.1  # of squashed contrast; under it the sound is dying away, and a fit counts for less


@dataclass(frozen=True)
class Alignment:
    """A way in which the sound might be a song."""

    song: str
    track: int
    key: int  # semitones by which the sound is above the song
    rate: float  # seconds of the song in a second of sound
    time: float  # seconds on the listener's clock
    position: float  # seconds into the song at that time

    def position_at(self, time: float) -> float:
        return self.position + self.rate * (time - self.time)


@dataclass(frozen=True)
class Fit:
    """How well an alignment fits, over the latest row, the latest two rows, and so on."""

    alignment: Alignment
    likeness: np.ndarray  # [LONGEST_ROWS], a correlation
    seconds: np.ndarray  # [LONGEST_ROWS], for which the song is not silent

    def over(self, rows: int) -> float:
        return float(self.likeness[rows - 1])


class Excerpt:
    def __init__(self, contrast: np.ndarray, end: float) -> None:
        """`contrast` is [frames at FINE_FPS, BANDS], and its last frame is at `end` on the listener's clock."""
        self.end = end
        squashed = np.tanh(SQUASH * contrast[::-1])
        self._newest_first = squashed.copy()
        self._newest_first[:, 1:-1] -= SHARPENING * (squashed[:, :-2] + squashed[:, 2:])
        self._in_key: dict[int, np.ndarray] = {}
        self._patterns: dict[int, np.ndarray] = {}

    def search(self, song: str, track: int, trace: np.ndarray, key: int, earliest: float, latest: float) -> "Found":
        """The best rate and place for the excerpt's end, from `earliest` to `latest` seconds into a song."""
        first, last = int(np.floor(earliest * ROW_FPS)), int(np.ceil(latest * ROW_FPS))
        rows = signs(trace, first - SEARCH_ROWS + 1, last + 1)
        # Each row of the song against each row of each pattern; a place's score is then the sum along a diagonal.
        products = (rows @ self._pattern(key)).reshape(len(rows), SEARCH_ROWS, -1)
        scores = np.einsum("trpr->tp", sliding_window_view(products, SEARCH_ROWS, axis=0))
        row, pattern = divmod(int(scores.argmax()), scores.shape[1])
        rate, half = divmod(pattern, len(HALF_ROWS))
        position = (first + row) / ROW_FPS + float(HALF_ROWS[half])
        return Found(float(scores[row, pattern]), Alignment(song, track, key, float(RATES[rate]), self.end, position))

    def refine(self, alignment: Alignment, trace: np.ndarray, rows: int) -> Alignment:
        """The best alignment close to this one, over so many rows."""
        song_rows, ages = self._rows_before_end(alignment, trace, rows)
        reach = len(SHIFTS) + int(RATE_CHANGES.max() * rows / ROW_FPS * FINE_FPS)
        nearest = np.rint(ages * FINE_FPS).astype(int)
        around = self.heard(nearest[:, None] + np.arange(-reach, reach + 1), alignment.key)
        agreement = np.einsum("rlb,rb->rl", around, song_rows)
        # A change of rate turns the alignment about the middle of the rows, where the place is known best.
        middle = float(ages.mean())
        rates = np.clip(alignment.rate + RATE_CHANGES, SLOWEST - RATE_MARGIN, FASTEST + RATE_MARGIN)
        if abs(alignment.rate - 1) <= RATE_CHANGES.max():
            rates = np.append(rates, 1.0)
        moved = middle + (ages - middle) * (alignment.rate / rates[:, None, None]) + SHIFTS[:, None]
        lags = np.clip(moved * FINE_FPS - nearest + reach, 0, 2 * reach - 1)
        below, fraction = lags.astype(int), lags % 1
        row = np.arange(rows)
        scores = (agreement[row, below] * (1 - fraction) + agreement[row, below + 1] * fraction).sum(axis=2)
        scores[rates == 1] *= OWN_TEMPO_BONUS
        rate, shift = np.unravel_index(scores.argmax(), scores.shape)
        if scores[rate, shift] <= 0:
            return alignment
        position = alignment.position_at(self.end - middle) + rates[rate] * (middle + SHIFTS[shift])
        return replace(alignment, rate=float(rates[rate]), time=self.end, position=float(position))

    def fit(self, alignment: Alignment, trace: np.ndarray) -> Fit:
        song_rows, ages = self._rows_before_end(alignment, trace, LONGEST_ROWS)
        heard = self.heard(np.rint(ages * FINE_FPS).astype(int), alignment.key)
        sounding = song_rows.any(axis=1)
        power = np.maximum(np.mean(heard**2, axis=1), FAINTEST_POWER) * sounding
        rows = np.cumsum(sounding)
        agreement = np.cumsum(np.mean(heard * song_rows, axis=1))
        return Fit(alignment, agreement / np.sqrt(np.cumsum(power) * rows + 1e-9), rows / ROW_FPS)

    def _rows_before_end(self, alignment: Alignment, trace: np.ndarray, rows: int) -> tuple[np.ndarray, np.ndarray]:
        """The song's latest rows, newest first, and how many seconds before the end each one would have been heard."""
        position = alignment.position_at(self.end)
        last = int(np.floor(position * ROW_FPS))
        ages = (position - (last - np.arange(rows)) / ROW_FPS) / alignment.rate
        return signs(trace, last + 1 - rows, last + 1)[::-1], ages

    def heard(self, frames_ago: np.ndarray, key: int) -> np.ndarray:
        """Those frames [..., PRINTED_BANDS], brought back to the song's own key."""
        if key not in self._in_key:
            bands = self._newest_first[:, WIDEST_KEY + key : WIDEST_KEY + key + PRINTED_BANDS]
            self._in_key[key] = bands[:-STAGGER].copy()
            self._in_key[key][:, 1::2] = bands[STAGGER:, 1::2]
        return self._in_key[key].take(frames_ago, axis=0, mode="clip")

    def _pattern(self, key: int) -> np.ndarray:
        """What SEARCH_ROWS rows of the song would hold, oldest first, for each of the RATES and HALF_ROWS.

        Its shape is [PRINTED_BANDS, rows × rates × halves].
        """
        if key not in self._patterns:
            ages = (np.arange(SEARCH_ROWS)[::-1, None, None] / ROW_FPS + HALF_ROWS) / RATES[:, None]
            heard = self.heard(np.rint(ages * FINE_FPS).astype(int).ravel(), key)
            scale = SEARCH_ROWS * PRINTED_BANDS * np.sqrt(max(float(np.mean(heard**2)), FAINTEST_POWER))
            self._patterns[key] = heard.T / np.float32(scale)
        return self._patterns[key]


@dataclass(frozen=True)
class Found:
    likeness: float  # over SEARCH_ROWS
    alignment: Alignment
