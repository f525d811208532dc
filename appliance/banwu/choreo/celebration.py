"""A celebration: a few bars for the arms, head and face, over whatever the rest of the body is doing."""

from dataclasses import dataclass
from typing import Literal

from banwu.choreo.dance import FPS
from banwu.motion import quaternion as q
from banwu.motion.blend import sample
from banwu.motion.skeleton import BONE, SIDES
from banwu.motion.track import Track

Occasion = Literal["cheer", "birthday"]

TEMPO = 100.0  # counts a minute at which it is baked, and at which it is acted where there is no beat
_ARMS = [side + part for side in SIDES for part in ("Shoulder", "UpperArm", "LowerArm", "Hand")]
_ACTING = [BONE[bone] for bone in ("neck", "head", *_ARMS)]


@dataclass(frozen=True)
class Celebration:
    track: Track  # at TEMPO, with one count of lead-in
    counts: int

    def over(self, poses: Track, count: float, weight: float) -> Track:
        """`poses` has one row a dancer. `count` is 0 on the first count, and `weight` runs from 0 to 1."""
        acted = sample(self.track, (count + 1) * 60 / TEMPO * FPS)
        rotations = poses.rotations.copy()
        own, new = q.upright(rotations[:, _ACTING]), q.upright(acted.rotations[_ACTING])
        rotations[:, _ACTING] = q.slerp(own, new, weight)
        return Track(rotations, poses.hips, poses.channels + weight * (acted.channels - poses.channels))
