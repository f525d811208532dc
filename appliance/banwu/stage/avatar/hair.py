"""Hair, lock by lock. A place on the scalp is (degrees round from the nose, degrees down from the crown)."""

import numpy as np
from numpy.typing import ArrayLike

from banwu.motion.quaternion import X, Z, unit
from banwu.stage.avatar.atlas import Tile, deepen, rgb
from banwu.stage.avatar.looks import Look
from banwu.stage.avatar.rig import Spring
from banwu.stage.avatar.surface import Detail, Surface, Weights, angles, ball, ramp, spline, strand
from banwu.stage.avatar.trimmings import bow, ribbon_tile

CENTRE, RADII = np.array([0, 1.523, -0.004]), np.array([0.122, 0.126, 0.120])
SHADE = "#ecd2ee"
# Where a lock passes the brow, where its tip lies (round, down), and its half width.
_FRINGE = [
    (2, -6, 103, 0.023),
    (22, 15, 96, 0.024),
    (-19, -24, 96, 0.024),
    (39, 39, 98, 0.020),
    (-38, -44, 100, 0.020),
    (54, 54, 120, 0.018),
    (-55, -55, 120, 0.018),
    (11, 6, 99, 0.010),
    (-10, -13, 95, 0.010),
    (31, 28, 95, 0.010),
]
_TWIN_TAIL = [
    (0.092, 1.600, -0.035),
    (0.158, 1.622, -0.055),
    (0.205, 1.53, -0.075),
    (0.212, 1.39, -0.095),
    (0.195, 1.25, -0.115),
    (0.215, 1.12, -0.12),
    (0.255, 1.04, -0.11),
]
_PONYTAIL = [
    (0, 1.60, -0.085),
    (0, 1.645, -0.15),
    (0, 1.57, -0.215),
    (0, 1.44, -0.22),
    (0, 1.31, -0.19),
    (0, 1.20, -0.19),
    (0, 1.12, -0.22),
]
_BUN_TAIL = [
    (0.10, 1.60, -0.04),
    (0.135, 1.55, -0.05),
    (0.148, 1.47, -0.06),
    (0.15, 1.39, -0.07),
    (0.165, 1.32, -0.075),
]
_COWLICK = [(0, 1.640, 0.02), (0.004, 1.672, 0.028), (0.022, 1.692, 0.04), (0.046, 1.690, 0.05), (0.058, 1.674, 0.052)]


def idol_hair(look: Look, detail: Detail) -> tuple[list[Surface], list[Spring]]:
    builder = HairBuilder(look, detail)
    builder.crown(long=look.hairdo == "bob")
    match look.hairdo:
        case "twin tails":
            builder.tail("leftTail", _TWIN_TAIL, 0.034)
            builder.tie((0.114, 1.624, -0.004), (0.45, 0.5, 1), 0.052, twins=True)
        case "ponytail":
            builder.tail("tail", _PONYTAIL, 0.040)
            builder.tie((0, 1.655, -0.075), (0, 0.35, 1), 0.095)
        case "buns":
            builder.bun((0.098, 1.622, -0.025), 0.050, twins=True)
            builder.tail("leftTail", _BUN_TAIL, 0.013)
            builder.tie((0.112, 1.590, 0.030), (0.7, 0.3, 1), 0.036, twins=True)
        case "bob":
            builder.tie((0.092, 1.614, 0.054), (0.7, 0.7, 0.8), 0.058)
    return builder.parts, builder.springs


def scalp(around: ArrayLike, down: ArrayLike, lift: ArrayLike = 0) -> np.ndarray:
    """Below the ears hair leaves the skull and falls, curving gently in."""
    turn, drop = np.radians(around), np.radians(down)
    fall = np.maximum(drop - np.pi / 2, 0)
    reach = np.sin(drop - fall) * (1 - 0.2 * fall**2)
    direction = np.stack(
        np.broadcast_arrays(reach * np.sin(turn), np.cos(drop - fall) - fall, reach * np.cos(turn)), axis=-1
    )
    return CENTRE + direction * (RADII + np.asarray(lift)[..., None])


def _hair_tile(
    look: Look, size: tuple[int, int], v: tuple[float, float], shine: float, fade: float, locks: int
) -> Tile:
    """Hair with a band of light at `shine` that pales from `fade` on; `locks` lie side by side round the tile."""
    tile = Tile(look.hair, size, v=v, shade=SHADE, outline=0.55)
    length, across = v[1] - v[0], tile.u * locks
    tile.paint(look.hair_tips, ramp(tile.v, fade, v[1]))
    tile.paint(deepen(look.hair, 0.7), 0.55 * ramp(tile.v, shine, v[0]))
    tile.paint(deepen(look.hair, 0.9), 0.6 * ramp(np.abs(np.sin(across)), 0.86, 1) * ramp(tile.v, v[0], shine * 1.3))
    glint = np.abs(tile.v - shine + 0.01 * length * np.cos(across * 3)) / length < 0.014 + 0.012 * np.cos(across * 7)
    sheen = min(0.7, rgb(look.hair).max() - 0.1)  # a white band would look like paint on dark hair
    return tile.paint(rgb(look.hair) * (1 - sheen) + sheen, 0.85 * glint)


class HairBuilder:
    def __init__(self, look: Look, detail: Detail) -> None:
        self.detail = detail
        self.lock_tile = _hair_tile(look, (128, 256), (0, 175), 58, 85, 1)
        self.scalp_tile = _hair_tile(look, (256, 64), (0, 175), 58, 150, 7)
        self.tail_tile = _hair_tile(look, (128, 256), (0, 1), 0.25, 0.4, 1)
        self.ribbon = ribbon_tile(look.ribbon)
        self.parts: list[Surface] = []
        self.springs: list[Spring] = []

    def add(self, part: Surface, *, twins: bool = False) -> None:
        self.parts += part.pair() if twins else [part]

    def cover(self, hairline: ArrayLike) -> None:
        """Cover the scalp down to a line through rows of (degrees round, degrees down), on both sides."""
        around = np.degrees(angles(self.detail.sides(24)))
        down = np.linspace(0.5, np.interp(np.abs(around), *np.transpose(hairline)), self.detail.rows(10))
        points = scalp(around, down, -0.003 - 0.02 * ramp(down, 100, 140))
        uv = np.stack(np.broadcast_arrays(np.radians(around), down), axis=-1)
        self.add(Surface(points, self.scalp_tile, {"head": 1.0}, uv))

    def bun(self, centre: ArrayLike, radii: ArrayLike, *, twins: bool = False) -> None:
        self.add(Surface(ball(centre, radii, self.detail.sides(14)), self.scalp_tile, {"head": 1.0}), twins=twins)

    def crown(self, *, long: bool) -> None:
        self.cover([(0, 66), (45, 72), (75, 118), (120, 142), (180, 146)])
        for index, (brow, tip, length, width) in enumerate(_FRINGE):
            lift = 0.003 - 0.0005 * index
            self.add(
                self.lock([(brow * 0.8, 6, -0.003), (brow, 40, lift), (brow, 72, lift), (tip, length, -0.007)], width)
            )

        side = Spring("leftLock", "head", scalp([68, 66], [95, 165]), 1.6)
        self.springs += side.pair()
        self.add(
            self.lock([(66, 10, -0.002), (68, 60, 0.005), (71, 116, 0.001), (58, 172, 0.002)], 0.027, side), twins=True
        )
        back = Spring("leftNape", "head", scalp([125, 125], [95, 160]), 2.2)
        self.springs += back.pair() if long else []
        for turn in (86, 107, 128, 149, 170):
            length, flare = (163 + turn % 3 * 4, 0.014) if long else (143 + turn % 3 * 3, -0.010)
            keys = [(turn, 5, -0.003), (turn, 52, 0.003), (turn, 102, 0.004 + flare / 2), (turn - 5, length, flare)]
            self.add(self.lock(keys, 0.031, back if long else None), twins=True)

        cowlick = Spring("cowlick", "head", np.array(_COWLICK)[[0, 2]], 1.4, 0.3)
        self.springs.append(cowlick)
        path = self.detail.spline(_COWLICK, 9)
        along = np.linspace(0, 1, len(path))
        taper = 0.0055 * np.sin(np.pi * (0.15 + 0.85 * along))
        self.add(Surface(strand(path, taper, taper * 0.6, Z, 4), self.tail_tile, cowlick.weights(along[:, None])))

    def lock(self, keys: ArrayLike, width: float, spring: Spring | None = None, thickness: float = 0.0042) -> Surface:
        """A lock that lies along the scalp through keys of (round, down, lift), and ends in a point."""
        even = np.linspace(0, 1, self.detail.rows(11))
        along = 1 - (1 - even) ** 1.25
        around, down, lift = spline(keys, 101)[np.round(along * 100).astype(int)].T
        path = scalp(around, down, lift)
        taper = np.sin(np.radians(np.minimum(down, 90))) ** 0.7 * (1 - along**4)
        points = strand(path, width * taper, thickness * taper, unit(path - CENTRE), 4)
        uv = np.stack(np.meshgrid(angles(4), down), axis=-1)
        weights: Weights = spring.weights(ramp(down, 85, 170)[:, None] * 0.3) if spring else {"head": 1.0}
        return Surface(points, self.lock_tile, weights, uv)

    def tail(self, name: str, keys: ArrayLike, radius: float) -> None:
        """A thick lock with thinner ones twisting round it, all on one chain."""
        twins = name.startswith("left")
        spring = Spring(name, "head", spline(keys, 25)[[4, 9, 14, 19, 24]], 1.1, 0.5, 0.25, collides=True)
        self.springs += spring.pair() if twins else [spring]
        spine, facing = spline(keys, 101), Z if twins else X
        ring = strand(spine, np.ones(101), np.ones(101), facing, 60) - spine[:, None]
        along = np.linspace(0, 1, self.detail.rows(17))
        fullness = np.interp(along, [0, 0.1, 0.3, 0.5, 0.75, 0.9, 1], [0.45, 0.6, 1, 1.05, 0.75, 0.4, 0])
        outer = [(index * 12, 0.72, 0.72, (0.8, 0.97, 0.86, 0.93, 0.74)[index]) for index in range(5)]
        for start, offset, size, length in [(0, 0, 1, 1), *(outer if radius > 0.02 else [])]:
            rows = np.round(along * length * 100).astype(int)
            out = ring[rows, np.round(start + 9 * along).astype(int) % 60]
            spread = offset * radius * (0.35 + 0.75 * ramp(along, 0.05, 0.4) + 0.3 * along**4)
            width = radius * size * fullness
            points = strand(
                spine[rows] + out * spread[:, None], width, width * (0.6 if offset else 1), out, self.detail.sides(6)
            )
            weights = spring.weights((along[:, None] * length - 1 / 6) * 1.2)
            self.add(Surface(points, self.tail_tile, weights), twins=twins)

    def tie(self, centre: ArrayLike, facing: ArrayLike, size: float, *, twins: bool = False) -> None:
        for part in bow(centre, facing, size, self.ribbon, "head", self.detail):
            self.add(part, twins=twins)
