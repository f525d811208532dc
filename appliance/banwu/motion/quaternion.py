"""Rotations as unit quaternions (x, y, z, w) on the last axis. Every function broadcasts over the others."""

import numpy as np

from banwu.vectors import dot, length, unit

IDENTITY = np.array([0, 0, 0, 1], np.float32)
X, Y, Z = np.eye(3, dtype=np.float32)
MIRROR = np.array([1, -1, -1, 1], np.float32)  # times a rotation: its image across the plane X = 0


def multiply(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The rotation b, then a."""
    ax, ay, az, aw = a[..., 0], a[..., 1], a[..., 2], a[..., 3]
    bx, by, bz, bw = b[..., 0], b[..., 1], b[..., 2], b[..., 3]
    x = aw * bx + ax * bw + ay * bz - az * by
    y = aw * by - ax * bz + ay * bw + az * bx
    z = aw * bz + ax * by - ay * bx + az * bw
    w = aw * bw - ax * bx - ay * by - az * bz
    return _joined(x, y, z, w)


def inverse(rotation: np.ndarray) -> np.ndarray:
    return rotation * np.array([-1, -1, -1, 1], np.float32)


def rotate(rotation: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """v + w t + axis × t, where t = 2 axis × v. Written out, it takes half the time that it does with np.cross."""
    x, y, z, w = rotation[..., 0], rotation[..., 1], rotation[..., 2], rotation[..., 3]
    vx, vy, vz = vector[..., 0], vector[..., 1], vector[..., 2]
    tx, ty, tz = 2 * (y * vz - z * vy), 2 * (z * vx - x * vz), 2 * (x * vy - y * vx)
    return _joined(vx + w * tx + (y * tz - z * ty), vy + w * ty + (z * tx - x * tz), vz + w * tz + (x * ty - y * tx))


def about(axis: np.ndarray, radians: np.ndarray) -> np.ndarray:
    """The rotation about a unit axis."""
    half = np.asarray(radians) / 2
    sine = np.sin(half)
    x, y, z = axis[..., 0] * sine, axis[..., 1] * sine, axis[..., 2] * sine
    return _joined(x, y, z, np.broadcast_to(np.cos(half), x.shape))


def from_angles(radians: np.ndarray) -> np.ndarray:
    """From [..., 3] pitch (forward), yaw (to the left) and roll (the left side up)."""
    pitch, yaw, roll = np.moveaxis(radians, -1, 0)
    return multiply(about(Y, yaw), multiply(about(X, pitch), about(Z, roll)))


def from_axes(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The rotation that takes X and Y onto two perpendicular unit vectors."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = (np.moveaxis(axis, -1, 0) for axis in (x, y, np.cross(x, y)))
    # Each row is the quaternion times one of its own components; the largest loses the least precision.
    rows = np.array(
        [
            [1 + xx - yy - zz, xy + yx, zx + xz, yz - zy],
            [xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz],
            [zx + xz, yz + zy, 1 - xx - yy + zz, xy - yx],
            [yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz],
        ]
    )
    best = np.einsum("ii...->i...", rows).argmax(0)
    return upright(unit(np.moveaxis(np.take_along_axis(rows, best[None, None], 0)[0], 0, -1)))


def upright(rotation: np.ndarray) -> np.ndarray:
    """The same rotation with w ≥ 0."""
    return np.where(rotation[..., 3:] < 0, -rotation, rotation)


def nearest(rotation: np.ndarray, to: np.ndarray) -> np.ndarray:
    """The same rotation, with the sign that lies nearer another."""
    return np.where(dot(rotation, to) < 0, -rotation, rotation)


def continuous(rotations: np.ndarray) -> np.ndarray:
    """The same rotations, with no change of sign along the first axis."""
    flips = np.logical_xor.accumulate(dot(rotations[1:], rotations[:-1]) < 0)
    steady = rotations.copy()
    np.negative(steady[1:], out=steady[1:], where=flips)
    return steady


def angle_between(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Radians, 0 to π."""
    return 4 * np.arcsin(np.minimum(length(a - nearest(b, a))[..., 0] / 2, 1))


def slerp(a: np.ndarray, b: np.ndarray, share: np.ndarray | float) -> np.ndarray:
    """Turn evenly from a to b along the arc between them as they are signed; see `nearest` and `upright`."""
    arc = np.maximum(np.arccos(np.clip(dot(a, b), -1, 1)), 1e-4)
    return unit(a * np.sin((1 - share) * arc) + b * np.sin(share * arc))


def _joined(*parts: np.ndarray) -> np.ndarray:
    """On a new last axis. In Fortran order each part stays in one piece, which is quicker to write and to read."""
    return np.array([part.T for part in parts]).T
