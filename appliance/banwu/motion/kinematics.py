"""From joint rotations to places, and back for a limb of two bones."""

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.skeleton import OFFSETS, PARENTS
from banwu.motion.track import Track


def forward(track: Track) -> tuple[np.ndarray, np.ndarray]:
    """Each joint's place [..., BONES, 3] and rotation [..., BONES, 4] on the stage."""
    places, rotations = [track.hips], [track.rotations[..., 0, :]]
    for bone, parent in enumerate(PARENTS[1:], 1):
        places.append(places[parent] + q.rotate(rotations[parent], OFFSETS[bone]))
        rotations.append(q.multiply(rotations[parent], track.rotations[..., bone, :]))
    return np.stack(places, -2), np.stack(rotations, -2)


def two_bone(
    target: np.ndarray, pole: np.ndarray, upper: np.ndarray, lower: np.ndarray, rest_pole: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Bend a limb so that its end lies at `target` from its root, or points at it when it is out of reach.

    At rest the bones `upper` and `lower` lie in line and the knee or elbow points along `rest_pole`. Afterwards it
    points as near `pole` as it can. Returns the upper bone's rotation, and the lower's against the upper.
    """
    a, b = float(np.linalg.norm(upper)), float(np.linalg.norm(lower))
    distance = np.clip(q.length(target), abs(a - b) + 1e-3, a + b)
    along = q.unit(target)
    outward = q.unit(pole - along * q.dot(pole, along))
    lift = np.arccos(np.clip((a * a + distance**2 - b * b) / (2 * a * distance), -1, 1))
    bend = np.arccos(np.clip((distance**2 - a * a - b * b) / (2 * a * b), -1, 1))
    aimed = q.from_axes(along * np.cos(lift) + outward * np.sin(lift), outward * np.cos(lift) - along * np.sin(lift))
    rest = q.from_axes(upper / a, rest_pole)
    return q.multiply(aimed, q.inverse(rest)), q.about(np.cross(rest_pole, upper / a), bend[..., 0])


def nearest_on(points: np.ndarray, line: np.ndarray, share: float = 1) -> np.ndarray:
    """The place nearest each point on a line from the origin, within its first `share`."""
    return line * np.clip(q.dot(points, line) / q.dot(line, line), 0, share)
