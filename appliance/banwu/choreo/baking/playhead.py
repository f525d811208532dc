"""One dancer's choices against the song's clock: which frame of which move plays when, and where the seams are."""

from collections.abc import Sequence

import numpy as np

from banwu.choreo.baking.variation import Habits, attack, carriage, rendition_changes
from banwu.choreo.plan import Choice
from banwu.choreo.planning.steering import stances
from banwu.library.move import FRAMES_PER_COUNT, MoveLibrary, frames_at
from banwu.library.renditions import add_varied
from banwu.motion import quaternion as q
from banwu.motion.rig import TURN, Rig, between_frames

LONE_STEP = 0.5  # seconds; stands in for the tempo of a choice with one step
LONGEST_SLERP, LONGEST_BIARC = 1.6, 3.0  # steps that a seam may last; a longer wait is a held pose
HURRIED = 1.3  # times a move's fastest tempo, beyond which its lead-in would snap
CREEP = 0.05  # steps that a held move goes on, so that it settles and does not stop dead
INSTANT = 1e-6  # seconds in which the playhead jumps from one move to the next


class Playhead:
    """Arrays here run parallel to the choices, and times are seconds. Seam n leads from choice n to choice n + 1.

    A step is a count, except in a move that steps once a bar.
    """

    def __init__(self, library: MoveLibrary, choices: Sequence[Choice], place: np.ndarray, habits: Habits) -> None:
        """`place` is the point (x, z) on which the first choice starts."""
        moves = [library[choice.move] for choice in choices]
        self._library = library
        self._habits = habits
        self._varies = np.array([move.role != "idle" for move in moves])  # an idle must loop exactly
        self._mirrored = np.array([choice.mirrored for choice in choices])
        self._lead_in_frames = frames_at(moves, (choice.first_count - 1 for choice in choices))
        self._last_step_frames = frames_at(moves, (choice.last_count for choice in choices))

        self.steps = [choice.counts[:: move.every] for choice, move in zip(choices, moves, strict=True)]
        self.starts = np.array([choice.start for choice in choices])
        self.ends = np.array([choice.end for choice in choices])
        self.periods = np.array([steps[-1] - steps[-2] if len(steps) > 1 else LONE_STEP for steps in self.steps])
        self._tempi = np.array([_tempo(steps) for steps in self.steps])

        # A seam starts on the last step. Where the next move is long in coming, the pose is held and the seam is late.
        last_steps = np.array([steps[-1] for steps in self.steps])
        waits = self.ends - last_steps
        # Nor may the next move's lead-in be drawn out far beyond its slowest tempo, or a jump would float.
        slowest_lead_ins = [60 * move.every / move.tempo[0] for move in moves[1:]]
        seam_steps = np.minimum(self.periods, [*slowest_lead_ins, np.inf])
        longest_seams = seam_steps * [LONGEST_BIARC if choice.biarc else LONGEST_SLERP for choice in choices]
        held = waits > longest_seams
        self.seam_starts = np.where(held, self.ends - np.clip(seam_steps, LONE_STEP, waits), last_steps)

        # Where slow steps follow quick ones, the seam has time for only the second half of the lead-in.
        quickest_lead_ins = np.array([60 * move.every / move.tempo[1] for move in moves[1:]])
        is_hurried = HURRIED * (self.ends - self.seam_starts)[:-1] < quickest_lead_ins
        self._skipped = np.where(is_hurried, 0.5, 0)

        # Each move is shifted along the floor, so that it starts where the one before has ended.
        first_stances, last_stances = stances(library, choices)
        travels = last_stances - first_stances
        self._origins = np.cumsum([place, *travels[:-1]], 0) - first_stances

        self._knot_times, self._knot_frames = self._knots(held)

    def choice_at(self, times: np.ndarray) -> np.ndarray:
        return np.maximum(np.searchsorted(self.starts - INSTANT / 2, times, "right") - 1, 0)

    def playing(self, times: np.ndarray) -> Rig:
        """The poses of the moves themselves, with no seam blended."""
        return self._poses(self.choice_at(times), np.interp(times, self._knot_times, self._knot_frames), times)

    def leading_in(self, seams: np.ndarray, shares: np.ndarray | float) -> Rig:
        """The move after each seam, at a share of its lead-in."""
        times = self.seam_starts[seams] + shares * (self.ends - self.seam_starts)[seams]
        danced = shares + self._skipped[seams] * (1 - shares)
        return self._poses(seams + 1, self._lead_in_frames[seams + 1] + FRAMES_PER_COUNT * danced, times)

    def _knots(self, held: np.ndarray) -> tuple[list[float], list[float]]:
        """Times, and the library's frame at each. Between two knots the frames run evenly."""
        times = [self.starts[0] - self.periods[0]]
        frames = [float(self._lead_in_frames[0])]
        for steps, end, lead_in, holds in zip(self.steps, self.ends, self._lead_in_frames, held, strict=True):
            times += steps
            frames += [lead_in + FRAMES_PER_COUNT * (step + 1) for step in range(len(steps))]
            lead_out = CREEP if holds else 1
            times.append(end - INSTANT)
            frames.append(frames[-1] + FRAMES_PER_COUNT * lead_out)
        return times, frames

    def _poses(self, choices: np.ndarray, frames: np.ndarray, times: np.ndarray) -> Rig:
        """For each choice's index, its pose on the stage at a fractional frame of the library, danced at a time."""
        habits = self._habits.at(times) * self._varies[choices, None]
        frames = frames + attack(habits, (frames - self._lead_in_frames[choices]) / FRAMES_PER_COUNT)
        before = np.minimum(frames.astype(int), self._last_step_frames[choices] + FRAMES_PER_COUNT - 1)
        earlier = self._library.poses(before, mirrored=False)
        later = self._library.poses(before + 1, mirrored=False)
        changes = rendition_changes(self._library, before, habits, self._tempi[choices])
        add_varied(earlier, changes[0])
        add_varied(later, changes[1])
        rig = between_frames(earlier, later, frames - before)
        rig.turns[:, TURN["spine"]] = q.unit(q.multiply(rig.turns[:, TURN["spine"]], carriage(habits)))
        rig.mirror(self._mirrored[choices])
        rig.shift(self._origins[choices])
        return rig


def _tempo(steps: Sequence[float]) -> float:
    """Steps a minute. It is taken from the first two, so that it stays the same when a choice is cut short."""
    return 60 / (steps[1] - steps[0] if len(steps) > 1 else LONE_STEP)
