"""Baking a live plan just ahead of the present.

Frames up to half a second ahead are final. Those beyond are baked too, in case the next dance is late in coming, and
are baked again when more has been heard.
"""

import dataclasses
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from banwu.choreo.baking.bake import Piece, bake
from banwu.choreo.brief import Brief
from banwu.choreo.dance import FPS, Dance
from banwu.choreo.plan import Choice, Place
from banwu.ear.live_plan import LivePlan
from banwu.ear.moments import LiveDance
from banwu.library.move import MoveLibrary
from banwu.motion.track import Track
from banwu.music.live.forecast import Forecast
from banwu.music.live.mood import Mood
from banwu.terms import Section

RENEW_EVERY = 0.95  # seconds, so with every tenth moment
RENEW_STEADY = 1.95  # seconds likewise while nothing changes; baking is most of what listening costs
IN_STEP = 0.025  # seconds by which the next count may miss the pulse, for nothing to have changed
BEHIND = 1.2  # seconds that a dance reaches back: more than the operator's largest offset
FINAL = 0.5  # seconds ahead that never change: longer than the box takes to fade from one dance to the next
AHEAD = 4.0  # seconds that a dance reaches ahead, so that over two are left when the next one comes
LOOK_PAST = 1.5  # seconds after that which the baker sees, so that the last steps know where they lead
FIRST_COUNT = 0.6  # seconds from the start of the music to the groove's first count
ORIGIN_STEP = 60  # seconds; a whole number of breaths, so that moving the plan's origin by it does not show


class LiveDancer:
    """For one stretch of music."""

    def __init__(self, moves: MoveLibrary, brief: Brief, mood: Mood, now: float, places: Sequence[Place]) -> None:
        self._live = LivePlan(moves, brief, mood, now - BEHIND, now + FIRST_COUNT, places)
        self._final: Piece | None = None  # the latest of the final frames
        self._recent: list[Track] = []  # each dancer's final frames, back to those of the last dance
        self._latest: LiveDance | None = None
        self._renewed_at, self._brief = now, brief

    def is_due(self, now: float, pulse: Forecast | None, brief: Brief) -> bool:
        has_found_beat = pulse is not None and not self._live.phrase.steady
        if self._latest is None or has_found_beat:
            return True
        is_unchanged = brief == self._brief and self._is_in_step(now, pulse)
        return now - self._renewed_at >= (RENEW_STEADY if is_unchanged else RENEW_EVERY)

    def _is_in_step(self, now: float, pulse: Forecast | None) -> bool:
        if pulse is None:
            return not self._live.phrase.steady
        counting = self._live.counting
        if not counting.agrees_with(pulse, now + FINAL):
            return False
        next_count = float(counting.between(now + FINAL, np.inf).times[0])
        return abs(pulse.time(pulse.nearest(next_count)) - next_count) < IN_STEP

    def places(self, now: float) -> list[Place]:
        """Where the dancers are."""
        if not self._latest:
            return []
        frame = round((now - self._latest.start) * FPS)
        hips = [track.hips[min(frame, len(track) - 1)].tolist() for track in self._latest.dance.dancers]
        return [(x, z) for x, _, z in hips]

    def renew(self, now: float, pulse: Forecast | None, mood: Mood, brief: Brief) -> LiveDance:
        live = self._live
        live.follow(now + FINAL, pulse, mood, brief)
        if self._final and now - live.origin > 2 * ORIGIN_STEP:
            live.move_origin(ORIGIN_STEP)
            frames, shift = self._final.frames, ORIGIN_STEP * FPS
            self._final = dataclasses.replace(self._final, frames=range(frames.start - shift, frames.stop - shift))

        present = now - live.origin
        plan = dataclasses.replace(live.plan, duration=present + AHEAD + LOOK_PAST)
        self._final = bake(plan, until=present + FINAL, after=self._final, overrun=round((AHEAD - FINAL) * FPS))
        ahead = [handover.overrun for handover in self._final.handovers]
        self._remember(self._final.dancers)
        start = live.origin + (self._final.frames.stop - len(self._recent[0])) / FPS
        tracks = tuple(Track.joined(pair) for pair in zip(self._recent, ahead, strict=True))
        self._latest = LiveDance(start, self._dance(start, tracks))
        self._renewed_at, self._brief = now, brief
        return self._latest

    def _remember(self, fresh: Sequence[Track]) -> None:
        """A dancer who has just joined has stood in her first pose until now."""
        length = round((BEHIND + FINAL) * FPS)
        earlier = [*self._recent, *(track[:1] for track in fresh[len(self._recent) :])]
        self._recent = []
        for before, track in zip(earlier, fresh, strict=False):
            whole = Track.joined([before, track])
            self._recent.append(whole[np.maximum(np.arange(len(whole) - length, len(whole)), 0)])

    def _dance(self, start: float, tracks: tuple[Track, ...]) -> Dance:
        live, duration = self._live, (len(tracks[0]) - 1) / FPS
        counting = live.counting.between(start, start + duration)
        times, counts = counting.times - start, counting.counts
        shift = live.origin - start
        choices = (_shifted(choice, shift) for choice in live.plan.choices)
        return Dance(
            duration=duration,
            fps=FPS,
            dancers=tracks,
            tempo=60 / live.phrase.period if live.phrase.steady else 0.0,
            meter=live.phrase.meter,
            style=live.plan.style,
            beats=tuple(times[counts > 0].tolist()),
            downbeats=tuple(times[counts == 1].tolist()),
            sections=(Section(0.0, duration, live.phrase.label, 0),),
            lyrics=(),
            plan=tuple(choice for choice in choices if choice.end > 0 and choice.start < duration),
        )


def _shifted(choice: Choice, seconds: float) -> Choice:
    return replace(choice, counts=tuple(count + seconds for count in choice.counts), end=choice.end + seconds)
