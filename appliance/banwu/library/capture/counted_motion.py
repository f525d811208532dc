"""A cleaned capture laid on its counts, and which stretches of it can be danced as moves.

Generated phrases pass the same checks.
"""

from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from banwu.library.measure import measure
from banwu.library.move import FRAMES_PER_COUNT, Move, Tags, Window
from banwu.motion import quaternion as q
from banwu.motion.kinematics import forward
from banwu.motion.legs import solve
from banwu.motion.placing import headings, place
from banwu.motion.retarget.axes import both
from banwu.motion.rig import Rig
from banwu.motion.shins import shin_gaps
from banwu.motion.smoothing import blurred, runs

TOUCHING_SHINS = 0.055  # metres between their axes
DETOUR = 0.4  # metres farther that a move may go on its way
ARMS_OUT, POSED_SPEED = 0.45, 0.2  # metres from shoulder to wrist, sideways; and metres a second
SETTING_UP = 3.0  # seconds at either end of a capture, in which a dancer calibrates
LONGEST_HOLD = 2.0  # seconds for which a dance holds a pose
LOWEST_JOINT = 0.015  # metres
SLOWED, HURRIED = 0.6, 1.5  # times its own tempo, within which a capture still looks danced
SLOWEST_SHARE = 0.6  # of its own tempo; what can be danced only slower than this is noise


@dataclass(frozen=True)
class SeamLimits:
    turned: float  # radians from the audience, in a seam
    travel: float  # metres from where a move starts to where it ends
    lift: float  # metres under the lower foot, where a seam starts


EASY_SEAMS = SeamLimits(np.radians(65), 1.1, 0.02)
ROUGH_SEAMS = SeamLimits(np.radians(100), 3.5, 0.3)


@dataclass(frozen=True, eq=False)
class CountedMotion:
    """A capture in beat time. Count n is frame (n + 1) × FRAMES_PER_COUNT."""

    rig: Rig
    places: np.ndarray  # [frames, BONES, 3]
    tempo: float
    faults: dict[str, np.ndarray]  # the frames that have each
    facing: np.ndarray = field(repr=False)  # [frames]: headings, as complex numbers of unit length

    @staticmethod
    def of(rig: Rig, tempo: float, faults: dict[str, np.ndarray]) -> "CountedMotion":
        places = forward(solve(rig))[0]
        hips, knees, ankles = (both(places, part) for part in ("UpperLeg", "LowerLeg", "Foot"))
        bends = q.dot(np.cross(q.unit(knees - hips), q.unit(ankles - knees)), q.rotate(rig.turns[:, :1], q.X))
        faults = faults | {
            "it goes down to the floor": places[..., 1].min(1) < LOWEST_JOINT,
            "the legs pass through each other": q.length(shin_gaps(places)).min((1, 2)) < TOUCHING_SHINS,
            "it is a calibration pose": _t_posed(places, hips, tempo),
            "a knee bends backward": bends.min((1, 2)) < -0.1,
        }
        return CountedMotion(rig, places, tempo, faults, np.exp(1j * headings(rig)))

    def fault(self, first: int, counts: int, limits: SeamLimits) -> str | None:
        """Why these counts cannot be a move that others lead into and out of."""
        frames = _frames(first, counts)
        found = next((fault for fault, has in self.faults.items() if has[frames].any()), None)
        if found:
            return found
        facing_the_audience = (self._seams(frames) / np.exp(1j * self._heading(frames))).real  # cosines
        if facing_the_audience.min() < np.cos(limits.turned):
            return "it starts or ends in the middle of a turn"
        stands = self.rig[frames].between_feet()
        reach = q.length(stands - stands[0])[:, 0]
        if max(reach[-1 - FRAMES_PER_COUNT], reach.max() - DETOUR) > limits.travel:
            return "it travels too far for the stage"
        seam_starts = self.rig[frames][np.array([0, -1 - FRAMES_PER_COUNT])]
        both_feet_up = (seam_starts.soles() > limits.lift).all(1)
        if both_feet_up.any():
            return "it starts or ends in the air"
        return None

    def cut(self, first: int, tags: Tags) -> Move:
        frames = _frames(first, tags.counts)
        rig = Rig(self.rig.values[frames].copy())
        # A routine has no seams to speak of, and faces the way that it mostly does.
        heading = float(np.angle(self.facing[frames].sum())) if tags.role == "routine" else self._heading(frames)
        x, z = rig.between_feet()[0].tolist()
        place(rig, np.array([x, z], np.float32), np.array(heading, np.float32))
        window = Window(frames.start, round(x, 4), round(z, 4), round(heading, 4))
        return replace(measure(tags, rig, 0, self.places[frames]), window=window)

    def is_noise(self, move: Move) -> bool:
        return move.tempo[1] < SLOWEST_SHARE * self.tempo

    def _seams(self, frames: slice) -> np.ndarray:
        facing = self.facing[frames]
        return np.r_[facing[: FRAMES_PER_COUNT + 1], facing[-FRAMES_PER_COUNT - 1 :]]

    def _heading(self, frames: slice) -> float:
        return float(np.angle(self._seams(frames).sum()))


def danceable_tempi(own: float) -> tuple[float, float]:
    return round(SLOWED * own), round(HURRIED * own)


def _t_posed(places: np.ndarray, hips: np.ndarray, tempo: float) -> np.ndarray:
    """Frames in which the dancer stands still with both arms straight out, to calibrate the cameras.

    A dancer who strikes that pose briefly in the middle of the capture is dancing it, there and at the ends too.
    """
    shoulders, wrists = both(places, "UpperArm"), both(places, "Hand")
    out = q.dot(wrists - shoulders, q.unit(hips - hips[:, ::-1])).min((1, 2)) > ARMS_OUT
    fps = FRAMES_PER_COUNT * tempo / 60
    speed = q.length(np.gradient(places, axis=0)).max((1, 2)) * fps
    posed = blurred((out & (speed < POSED_SPEED)).astype(float), FRAMES_PER_COUNT // 2) > 0.95
    starts, ends = runs(posed).T / fps
    is_brief = ends - starts < LONGEST_HOLD
    in_the_middle = (starts > SETTING_UP) & (ends < len(posed) / fps - SETTING_UP)
    if (is_brief & in_the_middle).any():
        for first, after in runs(posed)[is_brief]:
            posed[first:after] = False
    return posed


def _frames(first: int, counts: int) -> slice:
    return slice(first * FRAMES_PER_COUNT, (first + counts + 1) * FRAMES_PER_COUNT + 1)
