"""A plan that never ends: phrases are added ahead, old moves are dropped behind, and counts follow the band."""

import dataclasses
import math
from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from banwu.choreo.brief import Brief
from banwu.choreo.plan import NEAR, Choice, Place, Plan, all_within, joined
from banwu.choreo.planning.planner import plan
from banwu.choreo.planning.steering import steer
from banwu.ear.counting import Counting
from banwu.ear.phrases import GROOVE_COUNT, Phrase, label_for
from banwu.library.move import MoveLibrary
from banwu.music.live.forecast import Forecast
from banwu.music.live.mood import Mood

PLANNED_AHEAD = 6.0  # seconds; with less left, the next phrase is planned
KEPT_BEHIND = 40.0  # seconds of moves, which the planner avoids repeating; baking needs the last ten
SHORTEST_MOOD = 4.0  # seconds that a phrase is danced before another mood may replace it, or she and the lights flit
SHORTEST_SEAM = 0.75  # counts, from the last count of one pulse to the first of another


class LivePlan:
    """`plan` is on a clock whose time 0 is `origin`. All other times are on the ear's clock."""

    def __init__(
        self, moves: MoveLibrary, brief: Brief, mood: Mood, origin: float, start: float, places: Sequence[Place]
    ) -> None:
        """The dancers stand on `places`, where those are known, and groove from `start`."""
        self.origin = origin
        self.phrase = Phrase.groove(start, mood)
        self.counting = self.phrase.counting()
        self._moves, self._brief = moves, brief
        self._pulse_since = start  # the first count of the present pulse or groove, which may be yet to come
        self.plan = self._planned(None)
        if len(places) == len(self.plan.parts):
            parts = tuple(map(self._starting_on, self.plan.parts, places))
            self.plan = dataclasses.replace(self.plan, parts=parts)

    def follow(self, fixed_until: float, pulse: Forecast | None, mood: Mood, brief: Brief) -> None:
        """Change the plan after `fixed_until` to suit the band and the brief. With no pulse, the dancers groove."""
        free_from = max(fixed_until, self._pulse_since)
        if pulse and self.phrase.steady and self.counting.agrees_with(pulse, free_from):
            self._bend(self.counting.bent_towards(pulse, free_from))
        elif pulse or self.phrase.steady:
            self._brief = brief
            self._change_pulse(fixed_until, pulse, mood)
            return

        label = label_for(mood.energy, self.phrase.label) if pulse else self.phrase.label
        has_new_mood = (label, mood.styles[0]) != (self.phrase.label, self.phrase.mood.styles[0])
        has_had_its_turn = fixed_until > self.phrase.start + SHORTEST_MOOD
        is_outdated = brief != self._brief or (has_new_mood and has_had_its_turn)
        runs_out = self.counting.times[-1] < fixed_until + PLANNED_AHEAD
        if is_outdated or runs_out:
            self._brief = brief
            start = self._end_of_move(fixed_until) if is_outdated else float(self.counting.times[-1])
            self._go_on(self._phrase(start, pulse, mood), start - NEAR)

    def move_origin(self, seconds: float) -> None:
        """Keep the plan's own times small, since baking costs more the later it is."""
        self.origin += seconds
        self._retime(lambda times: times - seconds)

    def _phrase(self, start: float, pulse: Forecast | None, mood: Mood) -> Phrase:
        if not pulse:
            return Phrase.groove(start, mood)
        return Phrase(start, pulse.period, pulse.beats_per_bar, True, label_for(mood.energy, self.phrase.label), mood)

    def _bend(self, bent: Counting) -> None:
        old_times = self.counting.times - self.origin
        shifts = bent.times - self.counting.times
        self._retime(lambda times: times + np.interp(times, old_times, shifts))
        self.counting = bent

    def _change_pulse(self, fixed_until: float, pulse: Forecast | None, mood: Mood) -> None:
        """The old moves go on until the first downbeat of the new pulse that the dancers can reach."""
        last_count, count_length = self._first_exit(fixed_until)
        seam = SHORTEST_SEAM * max(count_length, pulse.period if pulse else GROOVE_COUNT)
        start = last_count + seam
        if pulse:
            bar = math.ceil(pulse.first_from(start) / pulse.beats_per_bar)
            start = pulse.time(bar * pulse.beats_per_bar)
        cut = start - seam + 2 * NEAR
        for choice in self.plan.parts[0]:  # a turn that could not be finished in time is not begun
            is_cut = choice.start < cut - self.origin < choice.counts[-1] + NEAR
            if is_cut and not self._moves[choice.move].interruptible:
                cut = self.origin + choice.start
        self._pulse_since = start - NEAR
        self._go_on(self._phrase(start, pulse, mood), cut)

    def _first_exit(self, time: float) -> tuple[float, float]:
        """The lead's first count from `time` on after which she can do something else, and how long a count lasts."""
        lead = self.plan.parts[0]
        choice = next((choice for choice in lead if self.origin + choice.counts[-1] >= time), lead[-1])
        exits = choice.counts if self._moves[choice.move].interruptible else choice.counts[-1:]
        count = next((self.origin + count for count in exits if self.origin + count >= time), time)
        return count, min((choice.end - choice.start) / len(choice.counts), GROOVE_COUNT)

    def _end_of_move(self, time: float) -> float:
        """The first bar line on which the lead starts a move, and whose seam lies after `time`."""
        ahead = self.counting.between(max(time, self._pulse_since), math.inf)
        lines = ahead.times[ahead.counts <= 1]
        for choice in self.plan.parts[0]:
            on_line = np.abs(lines - self.origin - choice.end) < NEAR
            if self.origin + choice.counts[-1] >= time and on_line.any():
                return float(lines[on_line][0])
        return float(self.counting.times[-1])

    def _go_on(self, phrase: Phrase, cut: float) -> None:
        """Keep the counts before `cut`, and dance the phrase after them."""
        oldest = phrase.start - self.origin - KEPT_BEHIND
        kept = tuple(
            all_within([choice for choice in part if choice.end > oldest], -math.inf, cut - self.origin)
            for part in self.plan.parts
        )
        self.phrase = phrase
        self.counting = self.counting.between(self.origin + oldest, cut - NEAR).then(phrase.counting())
        self.plan = self._planned(dataclasses.replace(self.plan, parts=kept))

    def _planned(self, earlier: Plan | None) -> Plan:
        """Always by the `bars` selector, since the others need whole sections."""
        banned = (*self._brief.banned, *self._unsuited())
        brief = replace(self._brief, selector="bars", banned=banned, song="", aliases=())
        analysis = self.phrase.analysis(self.origin)
        keep = (earlier, -math.inf) if earlier else None
        return plan(analysis, brief, self._moves, keep=keep, until=analysis.duration)

    def _unsuited(self) -> list[str]:
        """A phrase has no entrance. A groove has no turn either, so that it can be left as soon as the beat is sure."""
        moves = [move for move in self._moves.moves if move.name not in self._brief.banned]
        unsuited = [move.name for move in moves if move.role == "entrance"]
        dances = [move for move in moves if move.role == "dance"]
        if not self.phrase.steady and any(move.interruptible for move in dances):
            unsuited += [move.name for move in dances if not move.interruptible]
        return unsuited

    def _starting_on(self, part: Sequence[Choice], place: Place) -> list[Choice]:
        marks = [choice.place for choice in [*part[1:], part[-1]]]
        return steer(self._moves, part, place, marks)

    def _retime(self, moved: Callable[[np.ndarray], np.ndarray]) -> None:
        duration = float(moved(np.array(self.plan.duration)))
        parts = tuple(
            joined(
                [replace(choice, counts=tuple(moved(np.array(choice.counts)).tolist())) for choice in part], duration
            )
            for part in self.plan.parts
        )
        self.plan = dataclasses.replace(self.plan, parts=parts, duration=duration)
