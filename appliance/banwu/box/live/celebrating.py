"""Acting out the guests' cheers and birthday moments, one at a time, each from a bar line."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace

from banwu.box.live.now_playing import LONGEST_WAIT
from banwu.box.live.scene import Scene
from banwu.choreo.celebration import TEMPO, Celebration, Occasion
from banwu.choreo.dance import Dance
from banwu.motion.blend import ease
from banwu.motion.track import Track
from banwu.terms import BEATS_PER_BAR

TAKING_OVER, LETTING_GO = 0.45, 0.7  # seconds in which the arms leave the dance before the bar line, and go back to it
QUICKEST_COUNT = 0.42  # seconds; quicker beats are taken two or three to a count
SLOWEST_COUNT = 1.0  # seconds; slower beats are halved
BREATHER = 3.0  # seconds of plain dancing after each one, so that a room full of thumbs cannot replace the dance


@dataclass(frozen=True)
class _Act:
    """Its times are on the steady clock."""

    occasion: Occasion
    first_count: float
    period: float  # seconds to a count
    end: float
    is_broken_off: bool = False

    def weight(self, now: float) -> float:
        return float(ease(1 + (now - self.first_count) / TAKING_OVER) * ease((self.end - now) / LETTING_GO))


class Celebrating:
    """One thread may ask. All else is for the frame loop."""

    def __init__(self, celebrations: Mapping[Occasion, Celebration]) -> None:
        self._celebrations = celebrations
        self._asked: deque[Occasion] = deque()
        self._act: _Act | None = None
        self._free_at = -math.inf

    def ask(self, occasion: Occasion) -> None:
        """Whoever asks for one that is waiting or under way joins in with it."""
        act = self._act
        if occasion not in self._asked.copy() and not (act and act.occasion == occasion):
            self._asked.append(occasion)

    def showing(self, now: float) -> Occasion | None:
        act = self._act
        return act.occasion if act and now >= act.first_count and not act.is_broken_off else None

    def over(self, poses: Track, now: float, scene: Scene, offset: float, allowed: bool) -> Track:
        """`offset` is the seconds by which the dance runs ahead. One that is no longer `allowed` is broken off."""
        if not allowed:
            self._break_off(now)
        is_free = not self._act and now >= self._free_at
        may_yet_be_barred = scene.mode == "preparing"  # its tags are not known
        if self._asked and is_free and not may_yet_be_barred:
            self._act = self._timed(self._asked[0], now, scene, offset)
            self._asked.popleft()
        act = self._act
        if not act:
            return poses
        if now >= act.end:
            self._act, self._free_at = None, now + BREATHER
            return poses
        return self._celebrations[act.occasion].over(poses, (now - act.first_count) / act.period, act.weight(now))

    def _break_off(self, now: float) -> None:
        self._asked.clear()
        act = self._act
        if act:
            has_begun = now > act.first_count - TAKING_OVER
            self._act = replace(act, end=min(act.end, now + LETTING_GO), is_broken_off=True) if has_begun else None

    def _timed(self, occasion: Occasion, now: float, scene: Scene, offset: float) -> _Act:
        wait, period = TAKING_OVER, 60 / TEMPO
        dance, rate = scene.dance, scene.reading.rate
        if dance and scene.mode == "dancing" and dance.downbeats and len(dance.beats) > 1:
            position = scene.reading(now + offset)
            bar_line, beat = _next_bar(dance, position + TAKING_OVER * rate)
            if bar_line - position < LONGEST_WAIT:
                wait, period = (bar_line - position) / rate, _count_for(beat / rate, BEATS_PER_BAR[dance.meter])
        last_count = now + wait + (self._celebrations[occasion].counts - 1) * period
        return _Act(occasion, now + wait, period, last_count + period / 2 + LETTING_GO)


def _next_bar(dance: Dance, time: float) -> tuple[float, float]:
    """When the first bar from a time starts, and the seconds to its beats. A live dance's bars are counted on."""
    bar_beats = BEATS_PER_BAR[dance.meter]
    bar_line = dance.downbeats[min(bisect_left(dance.downbeats, time), len(dance.downbeats) - 1)]
    first = min(bisect_left(dance.beats, bar_line), len(dance.beats) - 2)
    beats = dance.beats[first : first + 2 * bar_beats + 1]
    beat = (beats[-1] - beats[0]) / (len(beats) - 1)
    bars_to_go = max(math.ceil((time - bar_line) / (bar_beats * beat)), 0)
    return bar_line + bars_to_go * bar_beats * beat, beat


def _count_for(beat: float, bar_beats: int) -> float:
    if beat < QUICKEST_COUNT:
        return beat * (3 if bar_beats == 3 else 2)
    return min(beat / 2 if beat > SLOWEST_COUNT else beat, SLOWEST_COUNT)
