"""A capture on our own skeleton, for the formats that store turns and no skeleton."""

from collections.abc import Mapping

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.capture import Capture, articulate, repeated_pose
from banwu.motion.formats.humanoid import JOINTS, rest_positions
from banwu.motion.skeleton import BONES


def on_our_skeleton(turns: Mapping[str, np.ndarray], hips: np.ndarray, fps: float | None) -> Capture:
    """From the hips' places [frames, 3], and some joints' turns against their parents. It has fingers if any turns."""
    names = BONES if turns.keys() <= set(BONES) else tuple(JOINTS)
    parents = tuple(names.index(JOINTS[name][0]) if JOINTS[name][0] else -1 for name in names)
    offsets = repeated_pose(np.array([JOINTS[name][1] for name in names], np.float32), len(hips))
    offsets[:, 0] = hips
    posed = repeated_pose(np.tile(q.IDENTITY, (len(names), 1)), len(hips))
    for name, turn in turns.items():
        posed[:, names.index(name)] = turn
    places, world = articulate(parents, offsets, posed)
    rest = rest_positions(JOINTS)
    return Capture(names, places, fps, world, np.array([rest[name] for name in names]), parents)
