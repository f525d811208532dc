"""Street clothes: an open baseball jacket with a hood, a T-shirt, a chain, cargo trousers and trainers."""

import numpy as np

from banwu.motion.quaternion import Y, Z
from banwu.stage.avatar.atlas import Tile, deepen
from banwu.stage.avatar.body import ELBOW, HIP, SHOULDER, WRIST, leg_weights, round_arm
from banwu.stage.avatar.garments import front_and_back, shoe, top_weights, trunk_weights
from banwu.stage.avatar.looks import GOLD, WHITE, Look
from banwu.stage.avatar.rig import Spring
from banwu.stage.avatar.surface import POINT, Detail, Surface, by_height, column, handover, ramp, share, strand

DENIM, CHARCOAL, CREAM = "#59618a", "#34324a", "#f7f2ea"
SEAM = 0.2  # where the jacket's picture passes from front to back, just beyond its widest
HEM = 0.895
_JACKET = [  # height, half width, front, back
    (HEM, 0.128, 0.084, -0.088),
    (0.925, 0.130, 0.087, -0.090),
    (0.950, 0.139, 0.098, -0.098),
    (1.02, 0.136, 0.100, -0.095),
    (1.10, 0.139, 0.102, -0.093),
    (1.18, 0.150, 0.104, -0.095),
    (1.25, 0.166, 0.092, -0.090),
    (1.305, 0.178, 0.069, -0.073),
    (1.336, 0.150, 0.050, -0.058),
    (1.356, 0.075, 0.038, -0.048),
    (1.366, 0.036, 0.028, -0.038),
]
_SLEEVE = [  # X, radius
    (SHOULDER[0] - 0.052, POINT),
    (SHOULDER[0] - 0.036, 0.038),
    (SHOULDER[0], 0.054),
    (SHOULDER[0] + 0.07, 0.057),
    (ELBOW[0] - 0.08, 0.053),
    (ELBOW[0] - 0.03, 0.050),
    (ELBOW[0] + 0.02, 0.050),
    (ELBOW[0] + 0.09, 0.050),
    (WRIST[0] - 0.08, 0.045),
    (WRIST[0] - 0.055, 0.030),
    (WRIST[0] - 0.015, 0.025),
]
_TROUSER_LEG = [
    (0.93, 0.030, 0.050, -0.055),
    (0.86, 0.058, 0.074, -0.080),
    (0.77, 0.076, 0.082, -0.084),
    (0.65, 0.076, 0.080, -0.077),
    (0.53, 0.070, 0.074, -0.066),
    (0.46, 0.067, 0.072, -0.062),
    (0.39, 0.066, 0.066, -0.067),
    (0.28, 0.064, 0.061, -0.068),
    (0.19, 0.059, 0.058, -0.061),
    (0.155, 0.041, 0.042, -0.043),
    (0.10, 0.036, 0.040, -0.038),
]
_TRAINER = [
    (-0.058, 0.010, 0.06),
    (-0.046, 0.036, 0.115),
    (0, 0.046, 0.135),
    (0.05, 0.047, 0.115),
    (0.10, 0.051, 0.078),
    (0.145, 0.047, 0.064),
    (0.175, 0.031, 0.054),
    (0.184, POINT, 0.030),
]
_HOOD = [  # X, Y, Z and thickness, from the left collar bone to the nape
    (0.040, 1.300, 0.070, 0.004),
    (0.060, 1.345, 0.040, 0.018),
    (0.072, 1.368, -0.010, 0.026),
    (0.055, 1.368, -0.062, 0.032),
    (0, 1.352, -0.088, 0.038),
]


def street_clothes(look: Look, detail: Detail) -> tuple[list[Surface], list[Spring]]:
    cord = Spring("leftCord", "upperChest", np.array([(0.05, 1.31, 0.076), (0.056, 1.19, 0.118)]), 2.5)
    left = [_sleeve(look, detail), _trouser_leg(look, detail), _trainer(look, detail), _cord(look, cord)]
    parts = [_jacket(look, detail), _hood(detail), _seat(detail), *(twin for part in left for twin in part.pair())]
    return parts, cord.pair()


def _jacket(look: Look, detail: Detail) -> Surface:
    points = column(detail.spline(_JACKET, 21), detail.sides(28), squareness=2.5)
    tile = Tile(look.dress, (512, 384), u=(0, 2 * SEAM), v=(HEM, 1.37))
    across, y = tile.u, tile.v
    tile.stripe(CHARCOAL, 0, 0.935).stripe(CREAM, 0.906, 0.912).stripe(CREAM, 0.919, 0.925)
    pocket = (np.abs(across - 0.1 + 0.3 * (y - 1.01)) < 0.004) & (np.abs(y - 1.01) < 0.035)
    tile.paint(CREAM, pocket)
    for centre, size in (((0.102, 1.215), 0.024), ((2 * SEAM, 1.14), 0.088)):  # on the chest and the back
        tile.paint(CREAM, _star(tile, *centre) < size).paint(look.ribbon, _star(tile, *centre) < 0.72 * size)

    opening = np.interp(y, [HEM, 1.15, 1.3, 1.37], [0.040, 0.047, 0.054, 0.046])
    tile.paint(deepen(look.dress, 0.8), across < opening + 0.016)
    for height in np.arange(0.97, 1.28, 0.07):
        tile.paint(CREAM, np.hypot(across - opening - 0.008, y - height) < 0.0042)
    shirt = across < opening
    tile.paint(CHARCOAL, shirt).paint(deepen(CHARCOAL, 0.5), shirt & (across > opening - 0.006))
    for height in (1.09, 1.11, 1.13):
        tile.paint(CREAM, shirt & (np.abs(y - height) < 0.005))
    chain = np.abs(y - 1.235 - 60 * across**2) < 0.003 + 0.3 * across
    tile.paint(GOLD, chain & shirt).paint(GOLD, across + np.abs(y - 1.218) < 0.014)
    tile.paint(look.features.skin, shirt & (y > 1.328 + 14 * across**2))
    return Surface(points, tile, top_weights(points), front_and_back(points, SEAM))


def _star(tile: Tile, u: float, v: float) -> np.ndarray:
    """For each pixel, the radius of the five-pointed star about a centre on whose edge it lies."""
    fifth = 2 * np.pi / 5
    from_point = np.abs((np.arctan2(tile.u - u, tile.v - v) + fifth / 2) % fifth - fifth / 2)
    return np.hypot(tile.u - u, tile.v - v) * (np.cos(from_point) + 2.3 * np.sin(from_point))


def _hood(detail: Detail) -> Surface:
    left = np.array(_HOOD)
    rings = detail.spline(np.vstack([left, left[-2::-1] * (-1, 1, 1, 1)]), 19)
    points = strand(rings[:, :3], 0.8 * rings[:, 3], rings[:, 3], Y, detail.sides(10))
    return Surface(points, Tile(CREAM), {"upperChest": 1.0})


def _cord(look: Look, spring: Spring) -> Surface:
    along = np.linspace(0, 1, 4)[:, None]
    radius = np.array([0.003, 0.003, 0.003, 0.004])
    points = strand(spring.path[0] + along * (spring.path[1] - spring.path[0]), radius, radius, Z, 4)
    return Surface(points, Tile(CREAM, outline=0.4).stripe(look.ribbon, 0.85, 2), spring.weights(along))


def _sleeve(look: Look, detail: Detail) -> Surface:
    x, radius = detail.spline(_SLEEVE, 21).T
    points = round_arm(np.stack([x, radius, radius], axis=1), detail.sides(14))
    tile = Tile(CREAM, (128, 256), v=(x[0], x[-1]))
    creases = np.abs(np.abs(tile.v - ELBOW[0] + 0.012 * np.sin(2 * tile.u)) - 0.022) < 0.003 * np.cos(tile.u)
    tile.paint("#cfc6d8", creases)
    tile.stripe(look.dress, 0.255, 0.275).stripe(look.dress, 0.287, 0.307)
    cuff = WRIST[0] - 0.056
    tile.stripe(CHARCOAL, cuff, 1).stripe(look.dress, cuff + 0.014, cuff + 0.026)
    weights = handover(points[..., 0], "leftUpperArm", ("leftLowerArm", ELBOW[0], 0.04))
    return Surface(points, tile, weights, by_height(points[..., [1, 0, 2]]))


def _seat(detail: Detail) -> Surface:
    rings = [(0.755, 0.01, 0.02, -0.02), (0.79, 0.085, 0.066, -0.072), (0.86, 0.126, 0.080, -0.086), _JACKET[1]]
    points = column(detail.spline(rings, 7) * (1, 0.97, 0.96, 0.96), detail.sides(20), squareness=2.5)
    weights = trunk_weights(points)
    for side, sign in (("left", 1), ("right", -1)):
        thigh = 0.6 * ramp(sign * points[..., 0], -0.02, 0.08) * ramp(points[..., 1], 0.89, 0.79)
        weights = share(weights, side + "UpperLeg", thigh)
    return Surface(points, Tile(DENIM, outline=0.4), weights)


def _trouser_leg(look: Look, detail: Detail) -> Surface:
    points = column(detail.spline(_TROUSER_LEG, 21), detail.sides(14), x=HIP[0])
    tile = Tile(DENIM, (192, 384), v=(0.1, 0.93))
    outside, y = np.abs(tile.u - np.pi / 2), tile.v
    tile.paint("#7f89b5", 0.6 * ramp(tile.oval(0, 0.58, 0.9, 0.24), 1, 0.2))  # worn pale down the thigh
    for height in (0.2, 0.235, 0.42, 0.5):
        crease = np.abs(y - height - 0.014 * np.sin(2 * tile.u + 40 * height)) < 0.004 * np.cos(tile.u + 90 * height)
        tile.paint(deepen(DENIM, 0.45), crease)
    tile.paint(CREAM, outside < 0.2).paint(look.dress, outside < 0.1)
    pocket = (outside < 0.85) & (np.abs(y - 0.62) < 0.062)
    tile.paint(deepen(DENIM, 0.3), pocket).paint(CHARCOAL, pocket & (y > 0.652))
    tile.paint(look.ribbon, (np.abs(outside - 0.5) < 0.08) & (np.abs(y - 0.648) < 0.016))
    return Surface(points, tile.stripe(CHARCOAL, 0, 0.158), leg_weights(points), by_height(points))


def _trainer(look: Look, detail: Detail) -> Surface:
    tile = Tile(WHITE, (128, 96), u=(-0.06, 0.19), v=(0, 0.14))
    z, y = tile.u, tile.v
    tile.paint(look.dress, (z < 0.02 - 0.4 * (y - 0.03)) | (z > 0.15) | (y > 0.112))
    tile.paint(CHARCOAL, (y > 0.128 - 0.62 * z) & (z > 0.04) & (z < 0.115) & (np.cos(z * 340) > 0.2))  # laces
    tile.stripe(WHITE, -1, 0.026).stripe(CHARCOAL, 0.024, 0.028).stripe(look.ribbon, -1, 0.008)
    return shoe(_TRAINER, tile, detail)
