"""Long hair that is parted in the middle and half put up, with flowers and a hairpin whose beads swing."""

import numpy as np
from numpy.typing import ArrayLike

from banwu.motion.quaternion import Y, Z, unit
from banwu.stage.avatar.atlas import Tile
from banwu.stage.avatar.hair import CENTRE, HairBuilder, scalp
from banwu.stage.avatar.looks import GOLD, WHITE, Look
from banwu.stage.avatar.rig import Spring
from banwu.stage.avatar.surface import POINT, Detail, Surface, angles, ball, ramp, spline, strand, tube

_LOOP = [
    (0.012, 1.635, -0.04),
    (0.022, 1.695, -0.05),
    (0.060, 1.735, -0.06),
    (0.098, 1.712, -0.06),
    (0.084, 1.662, -0.05),
    (0.035, 1.630, -0.04),
]
_DOWN_THE_BACK = [(0, 1.56, -0.085), (0, 1.46, -0.112), (0, 1.33, -0.118), (0, 1.18, -0.122), (0, 1.0, -0.135)]


def hanfu_hair(look: Look, detail: Detail) -> tuple[list[Surface], list[Spring]]:
    builder = HairBuilder(look, detail)
    builder.cover([(0, 58), (45, 74), (75, 118), (120, 142), (180, 146)])
    _add_parted_locks(builder)
    _add_long_locks(builder)
    match look.hairdo:
        case "loops":
            path = detail.spline(_LOOP, 15)
            radius = np.full(len(path), 0.016)
            loop = strand(path, radius, radius * 1.2, Z, detail.sides(8))
            builder.add(Surface(loop, builder.tail_tile, {"head": 1.0}), twins=True)
            builder.bun((0, 1.645, -0.04), (0.058, 0.036, 0.048))
        case "topknot":
            builder.bun((0, 1.650, -0.04), (0.072, 0.036, 0.058))
            builder.bun((0, 1.698, -0.05), (0.044, 0.040, 0.042))
        case "side knots":
            builder.bun((0.088, 1.630, -0.035), (0.046, 0.052, 0.046), twins=True)
    for around, down, size, colour in (
        (52, 42, 0.030, look.dress),
        (72, 58, 0.021, WHITE),
        (22, 26, 0.018, look.ribbon),
    ):
        builder.add(_flower(scalp(around, down, 0.016), size, colour, detail), twins=True)
    _add_hairpins(builder, look)
    return builder.parts, builder.springs


def _add_parted_locks(builder: HairBuilder) -> None:
    for keys, width in (
        ([(2, 44, -0.003), (22, 62, 0.004), (50, 84, 0.003), (72, 116, -0.004)], 0.021),
        ([(2, 24, -0.003), (34, 48, 0.006), (64, 78, 0.006), (88, 118, -0.002)], 0.027),
        ([(4, 6, -0.003), (64, 34, 0.005), (88, 74, 0.005), (106, 125, -0.002)], 0.030),
    ):
        builder.add(builder.lock(keys, width), twins=True)
    side = Spring("leftLock", "head", scalp([64, 62], [95, 175]), 1.4)
    builder.springs += side.pair()
    keys = [(52, 50, -0.002), (62, 88, 0.001), (64, 130, -0.002), (52, 188, 0.008)]
    builder.add(builder.lock(keys, 0.012, side), twins=True)
    for turn in (118, 142, 167):
        keys = [(turn, 5, -0.003), (turn, 52, 0.003), (turn, 102, 0.003), (turn + 8, 152, -0.006)]
        builder.add(builder.lock(keys, 0.032), twins=True)


def _add_long_locks(builder: HairBuilder) -> None:
    spring = Spring("tail", "head", spline(_DOWN_THE_BACK, 5)[1:], 0.9, 0.5, 0.5, collides=True)
    builder.springs.append(spring)
    along = np.linspace(0, 1, builder.detail.rows(13))
    taper = np.interp(along, [0, 0.2, 0.7, 0.9, 1], [0.7, 1, 0.95, 0.5, 0])
    for across, length in ((0, 1.0), (0.034, 0.95), (-0.034, 0.93), (0.064, 0.84), (-0.064, 0.86)):
        path = spline(_DOWN_THE_BACK, 101)[np.round(100 * length * along).astype(int)]
        path = path + np.outer(1 - 0.2 * along, (across, 0, 6 * across**2))
        points = strand(path, 0.028 * taper, 0.012 * taper, Z, builder.detail.sides(6))
        builder.add(Surface(points, builder.tail_tile, spring.weights((length * along[:, None] - 0.25) / 0.75)))


def _flower(centre: np.ndarray, radius: float, colour: str, detail: Detail) -> Surface:
    """Five petals that face away from the head, and a little forward."""
    facing = unit(unit(centre - CENTRE) + 0.8 * Z)
    across = unit(np.cross(Y, facing))
    reach, height = radius * np.array([(POINT, -0.3), (1, 0.05), (0.6, 0.2), (POINT, 0.12)]).T[..., None]
    sides = 20 if detail.share == 1 else 10
    disc = tube(height * facing, reach * across, reach * np.cross(facing, across), sides)
    petals = 0.62 + 0.38 * np.abs(np.cos(2.5 * angles(sides)))
    tile = Tile(colour, (16, 32), outline=0.4, shade="#f4e8f4")
    tile.paint(WHITE, 0.6 * ramp(tile.v, 0.5, 0.85)).stripe(GOLD, 0.86, 2)
    return Surface(centre + disc * petals[:, None], tile, {"head": 1.0})


def _add_hairpins(builder: HairBuilder, look: Look) -> None:
    gold = Tile(GOLD, (16, 16), outline=0.4)
    end = np.array([0.150, 1.640, -0.03])
    builder.add(_wire((0.03, 1.655, -0.04), end, 0.0035, gold, "head"), twins=True)
    beads = Spring("leftBeads", "head", np.array([end, end - 0.09 * Y]), 0.3, 0.25, 0.8)
    builder.springs += beads.pair()
    builder.add(_wire(end, beads.path[1], 0.0014, gold, beads.bones[0]), twins=True)
    for drop, radius, tile in ((0, 0.008, gold), (0.05, 0.006, gold), (0.09, 0.009, Tile(look.dress, outline=0.4))):
        builder.add(
            Surface(ball(end - drop * Y, radius, builder.detail.sides(6)), tile, {beads.bones[0]: 1.0}), twins=True
        )


def _wire(start: ArrayLike, end: ArrayLike, radius: float, tile: Tile, bone: str) -> Surface:
    radii = np.full(2, radius)
    return Surface(strand(np.array([start, end]), radii, radii, Z, 4), tile, {bone: 1.0})
