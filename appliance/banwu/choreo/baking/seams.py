"""Lay one dancer's choices on the song's frames, and join them.

A seam is the last count of a move. Through it the body goes over to the next move's lead-in, and so arrives on that
move's first count. The feet change over at once: what that would make them jump is returned as drift, for `plant`.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from banwu.choreo.baking.playhead import INSTANT, Playhead
from banwu.choreo.baking.seam_feet import change_feet
from banwu.choreo.baking.seam_turns import arriving_pelvis, unwound
from banwu.choreo.baking.variation import Habits, Performer
from banwu.choreo.dance import FPS
from banwu.choreo.plan import Choice
from banwu.choreo.planning.steering import stances, steered
from banwu.library.move import MoveLibrary
from banwu.motion import quaternion as q
from banwu.motion.biarc import biarc
from banwu.motion.blend import ease
from banwu.motion.rig import Rig, crossfade
from banwu.motion.smoothing import interpolated

SEAM_SPEED = 4.5  # radians a second of the joint that has farthest to go; more than a count allows starts sooner
OPPOSED = -0.5  # the product of two quaternions that are two thirds of a whole turn apart
VELOCITY_STEP = 0.25 / FPS  # seconds over which the velocity at either end of a bi-arc is measured


@dataclass(frozen=True, eq=False)
class LaidOut:
    """Frames are counted from the first that was laid."""

    rig: Rig  # the feet are where the moves' own steps take them
    drift: np.ndarray  # [frames, 2 feet, (x, z)]: what each foot must still make up
    counts: np.ndarray  # frames on which counts land; those just before the first frame are negative


def lay_out(library: MoveLibrary, part: Sequence[Choice], frames: range, performer: Performer) -> LaidOut:
    """Some frames of one dancer's whole part."""
    times = np.arange(frames.start, frames.stop) / FPS
    choices, place = _choices_around(library, part, times[0], times[-1])
    playhead = Playhead(library, choices, place, Habits(performer, choices[0].start, choices[-1].end))
    rig = playhead.playing(times)
    biarcs = [seam for seam, choice in enumerate(choices[:-1]) if choice.biarc]
    jumps = _blend_seams(rig, playhead, times, biarcs)

    # Each choice's stride carries the dancer evenly, from the seam before it to the seam after it.
    steered_so_far = np.cumsum([(0, 0), *map(steered, choices)], 0)
    steering = interpolated(times, np.r_[playhead.starts[0], playhead.seam_starts + INSTANT], steered_so_far)
    rig.hips[:, ::2] += steering
    rig.balls[..., ::2] -= jumps

    count_times = np.concatenate([playhead.seam_starts, *playhead.steps])
    counts = np.unique(np.rint(FPS * count_times).astype(int))
    counts = counts[(counts >= 0) & (counts < frames.stop)]
    return LaidOut(rig, jumps + steering[:, None], counts - frames.start)


def _choices_around(
    library: MoveLibrary, part: Sequence[Choice], start: float, end: float
) -> tuple[Sequence[Choice], np.ndarray]:
    """The choices that play between two times with a neighbour on either side, and where the first of them starts."""
    playing_at_start = bisect_right(part, start, key=lambda choice: choice.start) - 1
    playing_at_end = bisect_right(part, end, key=lambda choice: choice.start) - 1
    first = max(playing_at_start - 1, 0)
    place = np.array(part[0].place, float)
    if first > 0:  # A choice's own `place` is rounded, so the way there is summed instead.
        first_stances, last_stances = stances(library, part[:first])
        place += (last_stances - first_stances).sum(0, dtype=float) + np.sum(list(map(steered, part[:first])), 0)
    return part[first : playing_at_end + 2], place


def _blend_seams(rig: Rig, playhead: Playhead, times: np.ndarray, biarcs: list[int]) -> np.ndarray:
    """Blend every seam in place. Returns the sum so far of the feet's jumps, [frames, 2 feet, (x, z)]."""
    jumps = np.zeros((len(rig) + 1, 2, 2))  # the spare row takes those of seams after the last frame
    starts, ends = playhead.seam_starts[:-1], playhead.ends[:-1]  # the last choice leads nowhere
    if len(starts) == 0:
        return jumps[:-1]
    leaving = playhead.playing(starts)
    arriving = playhead.leading_in(np.arange(len(starts)), 0)
    np.add.at(jumps, np.searchsorted(times, starts), (arriving.balls - leaving.balls)[..., ::2])

    # From here on, arrays run parallel to the frames that are blended.
    blend_starts = _blend_starts(playhead, leaving, arriving)
    playing = playhead.choice_at(times)
    frames = np.flatnonzero(times >= np.r_[blend_starts, np.inf][playing])
    if len(frames) == 0:
        return jumps[:-1].cumsum(0)
    seam, time = playing[frames], times[frames]
    seam_share = (time - starts[seam]) / (ends - starts)[seam]  # negative where the body sets off early
    blend_share = (time - blend_starts[seam]) / (ends - blend_starts)[seam]
    incoming = playhead.leading_in(seam, np.maximum(seam_share, 0))
    outgoing = rig[frames]
    blended = crossfade(outgoing, incoming, ease(blend_share))
    old_pelvis = unwound(outgoing.turns[:, 0], seam, seam_share, leaving.turns[:, 0])
    new_pelvis = unwound(incoming.turns[:, 0], seam, seam_share, arriving_pelvis(leaving, arriving))
    turns_away = np.bincount(seam, q.dot(old_pelvis, new_pelvis)[:, 0] < OPPOSED)[seam] > 0
    dropped = turns_away & (seam_share >= 0)  # an old turn that goes against the new one ends with its last count
    old_pelvis[dropped] = leaving.turns[seam[dropped], 0]
    blended.turns[:, 0] = q.slerp(old_pelvis, new_pelvis, ease(blend_share)[:, None])

    # The body may set off early, but the feet are the old move's until its last count.
    blended.feet[:] = rig.feet[frames]
    blended.balls[:] = rig.balls[frames]
    in_seam = seam_share >= 0
    changed, carried = change_feet(playhead, leaving, arriving, seam[in_seam], seam_share[in_seam])
    blended.feet[in_seam] = changed.feet
    blended.balls[in_seam] = changed.balls
    jumps[frames[in_seam]] -= carried

    for curved in biarcs:
        inside = np.flatnonzero(seam == curved)
        _follow_biarc(blended, inside, playhead, time[inside], blend_starts[curved], ends[curved])
    rig.values[frames] = blended.values
    return jumps[:-1].cumsum(0)


def _blend_starts(playhead: Playhead, leaving: Rig, arriving: Rig) -> np.ndarray:
    """[seams]: when the body sets off. That is up to a step before the seam, where a joint has far to go."""
    starts, ends = playhead.seam_starts[:-1], playhead.ends[:-1]
    widest_turn = q.angle_between(leaving.turns, arriving.turns).max(1)
    earliest = np.maximum(starts - playhead.periods[:-1], playhead.starts[:-1])
    return np.clip(ends - widest_turn / SEAM_SPEED, earliest, starts)


def _follow_biarc(
    rig: Rig, frames: np.ndarray, playhead: Playhead, times: np.ndarray, start: float, end: float
) -> None:
    """Take the hips and each upper joint along a bi-arc, from the old move's pose and velocity to the new one's."""
    samples = playhead.playing(np.array([start, start + VELOCITY_STEP, end, end + VELOCITY_STEP]))
    share = (times - start) / (end - start)

    def curve(points: np.ndarray) -> np.ndarray:
        first, after_first, last, after_last = points
        leaving = (after_first - first) * (end - start) / VELOCITY_STEP
        arriving = (after_last - last) * (end - start) / VELOCITY_STEP
        return biarc(first, leaving, last, arriving, share)

    upper_body = slice(0, -2)  # the last two turns are the feet
    rig.turns[frames, upper_body] = curve(q.upright(samples.turns[:, upper_body]))
    rig.hips[frames] = curve(samples.hips)
    rig.turns[frames] = q.unit(rig.turns[frames])
