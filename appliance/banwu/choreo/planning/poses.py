"""How far apart two poses are, which tells how hard it is to join one move to the next."""

import numpy as np

from banwu.library.move import Move, MoveLibrary, frames_at
from banwu.motion import quaternion as q
from banwu.motion.rig import BALL_HEIGHT, TURN, Rig
from banwu.motion.skeleton import OFFSETS

# Against a quaternion's numbers, of which 1 is about 115° at one joint. The wrong foot in the air shows most.
HIPS_WEIGHT, FEET_WEIGHT, LIFT_WEIGHT = 5.0, 2.5, 12.0  # a metre


def pose_vectors(
    library: MoveLibrary, moves: list[Move], counts: list[int], mirrored: np.ndarray | list[bool]
) -> np.ndarray:
    """[moves, n]: the pose on a count of each, wherever it stands, such that distance says how hard a seam is."""
    return as_vectors(library.poses(frames_at(moves, counts), np.array(mirrored, bool)))


def standing() -> Rig:
    """With the feet under the hips and the arms hanging."""
    rig = Rig.blank(1)
    rig.hips[:], rig.balls[:] = OFFSETS[0] - (0, 0, 0.1), [(0.1, BALL_HEIGHT, 0), (-0.1, BALL_HEIGHT, 0)]
    rig.turns[0, [TURN["leftUpperArm"], TURN["rightUpperArm"]]] = q.about(q.Z, np.radians([-75, 75]))
    return rig


def standard_pose() -> np.ndarray:
    return as_vectors(standing())[0]


def centred(rig: Rig) -> Rig:
    """Each pose by itself, wherever it stands."""
    here = Rig(rig.values.copy())
    here.shift(-rig.between_feet())
    here.turns[:] = q.upright(here.turns)
    return here


def as_vectors(rig: Rig) -> np.ndarray:
    here = centred(rig)
    parts = (here.turns, HIPS_WEIGHT * here.hips, FEET_WEIGHT * here.balls, LIFT_WEIGHT * here.soles())
    return np.hstack([part.reshape(len(rig), -1) for part in parts])


def distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """[len(a), len(b)], between pose vectors."""
    return np.sqrt(np.maximum(q.dot(a, a) + q.dot(b, b).T - 2 * a @ b.T, 0))
