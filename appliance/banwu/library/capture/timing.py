"""Laying a capture on bars and counts, so that its moves can later be danced at any tempo."""

from dataclasses import dataclass

import numpy as np

from banwu.errors import BanwuError
from banwu.library.capture.counting import SLACK, arrivals, estimate_tempo, even_measures, lag_behind, on_capture_clock
from banwu.library.capture.landing import landed, landing_shifts
from banwu.library.capture.request import Measure, Request
from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion.capture import Capture
from banwu.motion.retarget.figure import Figure
from banwu.terms import BEATS_PER_BAR, Meter

NOTICED_LAG = 0.04  # seconds
SHORTEST_LOOP, LONGEST_LOOP = 1.1, 3.0  # seconds; such a capture is too short to show a tempo, and is taken for one bar
LONE_BAR = 1.25  # bars; a shorter capture starts on its first count, or it would have no whole bar
SURE, FAIRLY_SURE = 0.75, 0.5  # confidences in an estimated tempo


@dataclass(frozen=True, eq=False)
class Timing:
    """Seconds from the figure's first frame."""

    measures: list[Measure]  # the last may have counts that the capture lacks
    counts: np.ndarray  # those that it has
    meter: Meter
    start: float  # the time in the music of that first frame
    notes: list[str]
    shifts: np.ndarray | None  # counts by which the dancer lands after each count, unless the timing is to be kept

    @property
    def bar(self) -> int:
        return BEATS_PER_BAR[self.meter]

    @property
    def tempo(self) -> float:
        return 60 / float(np.median([measure.end - measure.counts[0] for measure in self.measures]) / self.bar)

    def frame_times(self, *, even: bool = False) -> np.ndarray:
        """Of each frame in beat time, from the lead-in to the lead-out. If `even`, the dancer is not retimed."""
        knots = np.r_[self.counts[0] - 60 / self.tempo, self.counts, self.counts[-1] + 60 / self.tempo]
        steps = np.arange((len(knots) - 1) * FRAMES_PER_COUNT + 1) / FRAMES_PER_COUNT
        if self.shifts is not None and not even:
            steps = 1 + landed(steps - 1, self.shifts)
        return np.interp(steps, np.arange(len(knots)), knots)


def time_capture(capture: Capture, figure: Figure, skipped: float, request: Request) -> Timing:
    """`skipped` is the seconds of the capture that come before the figure."""
    pulse, seconds, notes = arrivals(figure), (len(figure) - 1) / figure.fps, []
    start = skipped + next((time for time in (request.start, capture.start) if time is not None), 0)
    music = request.music
    if music:
        meter = music.meter
        counts = np.array([count - start for measure in music.measures for count in measure.counts])
        trusted = request.start is not None or request.pins or not len(counts)
        lag = 0.0 if trusted else lag_behind(pulse, figure.fps, counts)
        if abs(lag) > NOTICED_LAG:
            notes.append(f"the dancer lands {lag:+.2f} s from the music's counts, and was moved onto them")
            start -= lag
        measures = on_capture_clock(music, start)
    else:
        meter, tempo = request.meter or "4/4", request.tempo or capture.tempo
        if not (tempo and 20 <= tempo <= 300):
            tempo, sure = estimate_tempo(pulse, figure.fps)
            if SHORTEST_LOOP <= seconds <= LONGEST_LOOP:
                tempo = round(60 * BEATS_PER_BAR[meter] / seconds, 1)
            notes.append(f"tempo estimated at {tempo:g}, confidence {sure:.0%} ({_in_words(sure)})")
        is_one_bar = seconds < LONE_BAR * BEATS_PER_BAR[meter] * 60 / tempo
        from_start = bool(request.duration or request.pins or is_one_bar)
        measures = even_measures(pulse, figure.fps, tempo, BEATS_PER_BAR[meter], from_start)

    def slack(measure: Measure) -> float:
        return SLACK * (measure.counts[1] - measure.counts[0])

    measures = [m for m in measures if -slack(m) <= m.counts[0] <= seconds - slack(m)]
    if not measures:
        raise BanwuError(f"no bar{' of its music' if music else ''} starts within its {seconds:.1f} s")
    counts = np.array([count for m in measures for count in m.counts if count <= seconds - slack(m)])
    shifts = None if request.pins else landing_shifts(pulse, figure.fps, counts)  # a routine stays as it was danced
    return Timing(measures, counts, meter, start, notes, shifts)


def _in_words(confidence: float) -> str:
    if confidence >= SURE:
        return "sure"
    if confidence >= FAIRLY_SURE:
        return "fairly sure"
    return "a guess: give --tempo"
