"""Short hair, worn in spikes, under a cap or over a headband."""

import numpy as np

from banwu.motion.quaternion import X, Y, Z
from banwu.stage.avatar.atlas import Tile, deepen
from banwu.stage.avatar.hair import HairBuilder, scalp
from banwu.stage.avatar.head import ears
from banwu.stage.avatar.looks import WHITE, Look
from banwu.stage.avatar.rig import Spring
from banwu.stage.avatar.surface import POINT, Detail, Surface, angles, tube

# Where a lock passes the brow, where its tip lies (round, down), and its half width.
_FRINGE = [
    (-48, -58, 96, 0.020),
    (-28, -40, 88, 0.024),
    (-8, -20, 90, 0.025),
    (10, -2, 95, 0.022),
    (28, 20, 84, 0.022),
    (44, 46, 88, 0.020),
    (58, 60, 100, 0.016),
]
# Rings of spikes: how many, the degrees down of their roots and their tips, and how far the tips stand off.
_SPIKES = [(5, 2, 32, 0.046), (9, 18, 60, 0.036), (9, 45, 88, 0.022)]


def street_hair(look: Look, detail: Detail) -> tuple[list[Surface], list[Spring]]:
    builder = HairBuilder(look, detail)
    builder.parts += ears(look, detail)
    builder.cover([(0, 62), (45, 68), (75, 100), (100, 100), (125, 128), (180, 138)])
    if look.hairdo != "headband":
        for brow, tip, length, width in _FRINGE:
            builder.add(
                builder.lock([(brow, 12, -0.003), (brow, 42, 0.004), (brow, 68, 0.004), (tip, length, -0.004)], width)
            )
    builder.add(
        builder.lock([(72, 40, -0.003), (74, 80, 0.002), (74, 102, -0.004), (70, 124, -0.016)], 0.016), twins=True
    )
    for turn, length in ((94, 108), (116, 124), (140, 138), (166, 144)):
        keys = [(turn, 30, -0.003), (turn, 70, 0.003), (turn, 100, 0.002), (turn + 6, length, -0.004)]
        builder.add(builder.lock(keys, 0.028), twins=True)

    if look.hairdo == "cap":
        builder.parts += _backward_cap(look, detail)
    else:
        _add_spikes(builder)
    if look.hairdo == "headband":
        builder.add(_headband(look, detail))
        for brow in (-42, -20, 2, 24, 44):
            quiff = [(brow * 0.7, 15, 0.0), (brow, 42, 0.014), (brow, 60, 0.020), (brow * 1.2 + 6, 78, 0.018)]
            builder.add(builder.lock(quiff, 0.024))
    return builder.parts, builder.springs


def _add_spikes(builder: HairBuilder) -> None:
    for ring, (count, root, tip, height) in enumerate(_SPIKES):
        clear_of_face = 55 if tip > 70 else 12
        for index, turn in enumerate(np.linspace(clear_of_face, 360 - clear_of_face - 20, count) + 9 * ring):
            lift = height * (1 - 0.2 * (index % 3))
            keys = [(turn, root, -0.002), (turn + 3, (root + tip) / 2, 0.3 * lift + 0.004), (turn + 14, tip, lift)]
            builder.add(builder.lock(keys, 0.036, thickness=0.014))


def _backward_cap(look: Look, detail: Detail) -> list[Surface]:
    around = np.degrees(angles(detail.sides(24)))
    down = np.linspace(0.5, 78 - 14 * np.cos(np.radians(around)), detail.rows(9))
    cloth = Tile(look.dress, (256, 96))
    cloth.paint(deepen(look.dress, 0.7), np.cos(6 * cloth.u) < -0.985).stripe(look.ribbon, -1, 0.07)
    opening = cloth.oval(0, 1, 0.42, 0.3) < 1
    cloth.paint(look.hair, opening).paint(look.ribbon, opening & (cloth.v > 0.89))
    crown = Surface(scalp(around, down, 0.012), cloth, {"head": 1.0})

    keys = [(0, 0.085), (0.04, 0.088), (0.08, 0.078), (0.105, 0.05), (0.112, POINT)]
    reach, width = detail.spline(keys, 7).T[..., None]
    peak = tube((1.528 - 0.2 * reach) * Y - (0.09 + reach) * Z, width * X, 0.004 * Y + 0 * width, detail.sides(10))
    peak[..., 1] -= 2 * peak[..., 0] ** 2
    return [crown, Surface(peak, Tile(look.ribbon), {"head": 1.0})]


def _headband(look: Look, detail: Detail) -> Surface:
    around = np.degrees(angles(detail.sides(24)))
    down = np.array([[-10], [-9], [9], [10]]) + 86 - 9 * np.cos(np.radians(around))
    points = scalp(around, down, np.array([[-0.004], [0.008], [0.006], [-0.012]]))
    return Surface(points, Tile(look.ribbon, (16, 64), outline=0.7).stripe(WHITE, 0.47, 0.53), {"head": 1.0})
