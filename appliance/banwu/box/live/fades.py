"""Poses that never pop: whatever the dancers were doing fades into what they are asked to do."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from banwu.box.live.clock import Reading
from banwu.choreo.dance import FPS, Dance
from banwu.motion.blend import blend, ease, sample
from banwu.motion.stepping import Steps
from banwu.motion.track import Track
from banwu.stage.wire import poses_at

INTO_DANCE, INTO_IDLE = 0.4, 0.8  # seconds; back on the beat within half a second of a seek, but in no hurry to rest
DEEPEST = 3  # fades within fades; past that, as when a slider is dragged, the old pose is held still
SPACING = 1.0  # metres between dancers who have no place from a dance
STAGGER = 0.9  # seconds between neighbours in the idle loop, so that they don't breathe as one
FLOOR = np.array([1, 0, 1], np.float32)

Act = Callable[[float], Track]  # the steady clock → one pose a dancer


@dataclass
class _Dancing:
    dance: Dance
    reading: Reading
    offset: float

    def __call__(self, now: float) -> Track:
        return poses_at(self.dance, self.reading(now + self.offset))


@dataclass(frozen=True)
class _Idling:
    loop: Track
    places: np.ndarray  # [dancers, 3]

    def __call__(self, now: float) -> Track:
        poses = sample(self.loop, (now + STAGGER * np.arange(len(self.places))) * FPS % (len(self.loop) - 1))
        return Track(poses.rotations, poses.hips + self.places, poses.channels)


@dataclass(frozen=True)
class _Fade:
    old: Act
    new: Act
    start: float
    seconds: float
    crossing: float  # seconds to get from the old places to the new; the pose does not wait for it
    steps: Steps | None
    depth: int

    def __call__(self, now: float) -> Track:
        new = self.new(now)
        if now >= self.start + self.crossing:
            return new
        old = _with_rows_of(self.old(now), new)
        poses = blend(old, new, ease((now - self.start) / self.seconds))
        return self.steps.under(poses, old, new, (now - self.start) / self.crossing) if self.steps else poses


class Fader:
    """For the frame loop's thread alone."""

    def __init__(self, idle: Track) -> None:
        self._loop = Track.joined([idle, idle[:1]])
        self._aim: _Dancing | _Idling = _Idling(self._loop, _row(1))
        self._act: Act = self._aim
        self._idlers = 1

    def dance(self, now: float, dance: Dance, reading: Reading, offset: float) -> Track:
        aim = self._aim
        if (
            isinstance(aim, _Dancing)
            and aim.dance is dance
            and (aim.reading.jumps, aim.offset) == (reading.jumps, offset)
        ):
            aim.reading = reading
        else:
            self._fade(now, _Dancing(dance, reading, offset), INTO_DANCE)
        return self._poses(now)

    def idle(self, now: float, dancers: int) -> Track:
        """Dancers rest where they stand."""
        if not isinstance(self._aim, _Idling) or dancers != self._idlers:
            places = self._act(now).hips * FLOOR
            self._idlers = dancers
            self._fade(now, _Idling(self._loop, places if len(places) == dancers else _row(dancers)), INTO_IDLE)
        return self._poses(now)

    def _fade(self, now: float, aim: _Dancing | _Idling, seconds: float) -> None:
        old, depth = self._act, self._act.depth + 1 if isinstance(self._act, _Fade) else 1
        before, after = old(now), aim(now)
        if depth > DEEPEST:
            old, depth = lambda _: before, 1
        steps = Steps.between(_with_rows_of(before, after), after)
        crossing = max(seconds, steps.seconds) if steps else seconds
        self._aim, self._act = aim, _Fade(old, aim, now, seconds, crossing, steps, depth)

    def _poses(self, now: float) -> Track:
        if isinstance(self._act, _Fade) and now >= self._act.start + self._act.crossing:
            self._act = self._aim  # and the old dance is let go
        return self._act(now)


def _with_rows_of(old: Track, new: Track) -> Track:
    """A pose to fade from for each of the new dancers. A newcomer has only her new one."""
    return Track.joined([old[: len(new)], new[len(old) :]])


def _row(dancers: int) -> np.ndarray:
    """The lead in front, and the others by turns to either side and behind."""
    rank, side = np.divmod(np.arange(1, dancers + 1), 2)
    return (SPACING * rank[:, None] * np.column_stack([1 - 2 * side, 0 * side, np.full(dancers, -0.5)])).astype("f4")
