"""The song's time, fitted to a player's reports."""

from collections import deque
from dataclasses import dataclass
from statistics import fmean, median

SEEK = 0.2  # seconds; one report that is further out is believed at once
NUDGE = 0.045  # seconds; reports this far out are believed once two of them agree
WINDOW = 2.5  # seconds of reports whose median smooths their jitter; short enough to follow any drift
JUMP = 0.07  # seconds; a larger correction is made at once, and the pose blends instead
CATCH_UP = 0.2  # seconds of correction a second, which the eye does not take for a change of tempo
BASELINE, BASELINES = 0.9, 3  # the rate is measured over this many seconds, this many times running
WRONG_RATE = 0.02  # share by which a stated rate must be out to be disbelieved; a semitone is 6%


@dataclass(frozen=True)
class Reading:
    """A straight line through time, which joins the fitted one from where the last reading had got to."""

    at: float = 0.0  # on the steady clock
    position: float = 0.0
    rate: float = 0.0  # 0 while paused
    behind: float = 0.0  # seconds still to be made up at `at`
    jumps: int = 0  # how many times the position has broken off

    def __call__(self, now: float) -> float:
        elapsed = now - self.at
        left = max(abs(self.behind) - CATCH_UP * self.rate * max(elapsed, 0), 0)
        return self.position + self.rate * elapsed - (left if self.behind > 0 else -left)


class Clock:
    """One thread at a time reports. Any thread may take `reading`, which is never changed in place."""

    def __init__(self) -> None:
        self.reading = Reading()
        self.stated_rate = 1.0
        self._reports: deque[tuple[float, float]] = deque(maxlen=64)
        self._rates: deque[float] = deque(maxlen=BASELINES)
        self._mark: tuple[float, float] | None = None
        self._doubt = 0.0

    def report(self, now: float, position: float | None, playing: bool, rate: float | None = None) -> None:
        """With no position, the song carries on from where it is."""
        old = self.reading
        position = old(now) if position is None else position
        restart = (rate or self.stated_rate) != self.stated_rate or not (playing and old.rate)
        self.stated_rate = rate or self.stated_rate
        error = position - old.position - old.rate * (now - old.at)
        if restart:
            self._rates.clear()
            self._mark = None
        speed = self._measured_rate(now, position) if playing else 0.0
        nudged = abs(error) > NUDGE and abs(error - self._doubt) < NUDGE / 2
        if restart or nudged or abs(error) > SEEK or abs(speed - old.rate) > WRONG_RATE:
            self._reports.clear()
        elif abs(error) > NUDGE and self._reports and not self._doubt and now - self._reports[-1][0] < WINDOW:
            self._doubt = error  # most likely a report that was held up on its way
            return
        self._doubt = 0.0
        self._reports.append((now, position))
        fitted = median(was + speed * (now - at) for at, was in self._reports if now - at < WINDOW)
        behind = fitted - old(now)
        jumped = abs(behind) > JUMP
        self.reading = Reading(now, fitted, speed, behind if speed and not jumped else 0.0, old.jumps + jumped)

    def forget(self) -> None:
        """The next report is believed at once, however near it is: the player has said that it sought."""
        self._reports.clear()

    def _measured_rate(self, now: float, position: float) -> float:
        """The stated rate, unless the positions keep saying otherwise: a change of key can misstate it."""
        at, was = self._mark = self._mark or (now, position)
        if now - at >= BASELINE:
            self._mark = now, position
            rate = (position - was) / (now - at)
            if 0.5 < rate / self.stated_rate < 2:  # anything else is a seek or a stall
                self._rates.append(rate)
        errors = [rate / self.stated_rate - 1 for rate in self._rates]
        if len(errors) == BASELINES and (min(errors) > WRONG_RATE or max(errors) < -WRONG_RATE):
            steady = max(errors) - min(errors) < 4 * WRONG_RATE
            return fmean(self._rates) if steady else self.reading.rate
        return self.stated_rate
