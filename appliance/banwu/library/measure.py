"""Measuring a move from its frames: its vigour, accents, travel, steps and fastest tempo."""

import numpy as np
from msgspec.structs import asdict

from banwu.library.move import FRAMES_PER_COUNT, Move, Tags
from banwu.motion import quaternion as q
from banwu.motion.kinematics import forward
from banwu.motion.legs import solve
from banwu.motion.planting import AIRBORNE
from banwu.motion.rig import Rig
from banwu.motion.smoothing import runs

SLOWEST, FASTEST = 40.0, 260.0  # counts a minute
SLOWEST_JUMP = 88.0  # counts a minute; any slower and a jump floats
TOP_SPEED = 6.5  # metres a second, of any joint
TOP_JERK = 3100.0  # metres a second cubed; past it a joint seems to jump between frames
FACING_FRONT = np.radians(55)


def measure(tags: Tags, rig: Rig, first_frame: int, places: np.ndarray | None = None) -> Move:
    """`places` are the joints' [frames, BONES, 3], anywhere on the floor, if the caller has them already."""
    places = forward(solve(rig))[0] if places is None else places
    moved = q.length(np.diff(places, axis=0))[..., 0]  # [frames, BONES]
    speed = moved.mean(1) * FRAMES_PER_COUNT
    airborne = rig.soles() > AIRBORNE
    on_counts = slice(FRAMES_PER_COUNT, None, FRAMES_PER_COUNT)
    across = q.rotate(rig.turns[on_counts, 0], q.X)
    uncrossed = rig.balls[on_counts, 0, 0] > rig.balls[on_counts, 1, 0] + 0.05
    grounded = ~airborne[on_counts].all(1)
    x, z = rig.between_feet()[-FRAMES_PER_COUNT - 1].tolist()
    said = asdict(tags)
    said["tempo"] = _tempo_range(tags, places, moved, jumps=bool(airborne.all(1).sum() > 2))
    return Move(
        **said,
        first_frame=first_frame,
        vigour=round(float(speed[FRAMES_PER_COUNT:].mean()) / tags.every, 4),
        accents=_accents(speed, tags.every),
        travel=(round(x, 3), round(z, 3)),
        steps=sum(len(runs(foot)) for foot in airborne[: -FRAMES_PER_COUNT - 1].T),
        interruptible=bool(((across[:, 0] > np.cos(FACING_FRONT)) & uncrossed & grounded).all()),
    )


def _tempo_range(tags: Tags, places: np.ndarray, moved: np.ndarray, jumps: bool) -> tuple[float, float]:
    jerk = q.length(np.diff(places, 3, axis=0)).max() * FRAMES_PER_COUNT**3
    per_second = min(TOP_SPEED / (moved.max() * FRAMES_PER_COUNT + 1e-6), np.cbrt(TOP_JERK / (jerk + 1e-6)))
    slowest, fastest = tags.tempo or (SLOWEST_JUMP if jumps else SLOWEST, FASTEST)
    return slowest, round(min(60 * tags.every * float(per_second), fastest))


def _accents(speed: np.ndarray, every: int) -> tuple[float, ...]:
    """A movement is seen as an accent where it stops: the fall in speed over the half count before."""
    half = FRAMES_PER_COUNT // 2
    before = speed[half:-half].reshape(-1, half)
    arrival = np.kron(before.max(1) - before[:, -1], np.eye(every)[0])
    return tuple((arrival / (arrival.max() + 1e-6)).astype(float).round(2).tolist())
