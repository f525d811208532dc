"""What the clothes of every troupe have in common: how a top follows the trunk, and the shape of a shoe."""

import numpy as np
from numpy.typing import ArrayLike

from banwu.motion.quaternion import X, Y, Z
from banwu.stage.avatar.atlas import Tile
from banwu.stage.avatar.body import ANKLE
from banwu.stage.avatar.rig import REST
from banwu.stage.avatar.surface import Detail, Surface, Weights, handover, ramp, share, tube


def trunk_weights(points: np.ndarray) -> Weights:
    joints = [(bone, REST[bone][1], 0.055) for bone in ("spine", "chest", "upperChest")]
    return handover(points[..., 1], "hips", *joints)


def top_weights(points: np.ndarray) -> Weights:
    """The trunk's, with the corners of the garment lifted by the collar bones."""
    weights = trunk_weights(points)
    for side, sign in (("left", 1), ("right", -1)):
        corner = ramp(sign * points[..., 0], 0.05, 0.14) * ramp(points[..., 1], 1.2, 1.29)
        weights = share(weights, side + "Shoulder", corner)
    return weights


def front_and_back(points: np.ndarray, seam: float) -> np.ndarray:
    """Coordinates in a tile that shows half the front and then, from `seam` on, half the back, each straight on."""
    x, y, z = np.moveaxis(points, -1, 0)
    behind = z < z.mean(axis=1, keepdims=True)
    return np.stack([np.where(behind, 2 * seam - abs(x), abs(x)), y], -1)


def shoe(keys: ArrayLike, tile: Tile, detail: Detail) -> Surface:
    """A left shoe from rows of (Z, half width, height). The tile shows it from the side, by Z and Y."""
    z, width, top = detail.spline(keys, 11).T[..., None]
    points = tube(ANKLE[0] * X + top * 0.4 * Y + z * Z, width * X, top * 0.6 * Y, detail.sides(14), squareness=2.5)
    points[..., 1] = np.maximum(points[..., 1], 0)  # a flat sole
    weights = handover(points[..., 2], "leftFoot", ("leftToes", REST["leftToes"][2], 0.02))
    return Surface(points, tile, weights, points[..., [2, 1]])
