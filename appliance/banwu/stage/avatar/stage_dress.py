"""The stage dress: a waistcoat over a blouse, a pleated skirt over shorts, cuffs and boots."""

import numpy as np

from banwu.motion.quaternion import X
from banwu.stage.avatar.atlas import Tile, deepen
from banwu.stage.avatar.body import HIP, SHOULDER, WRIST, leg_weights, round_arm
from banwu.stage.avatar.garments import front_and_back, shoe, top_weights, trunk_weights
from banwu.stage.avatar.looks import GOLD, NAVY, WHITE, Look
from banwu.stage.avatar.rig import Spring
from banwu.stage.avatar.surface import POINT, Detail, Surface, Weights, by_height, column, handover, ramp, spline
from banwu.stage.avatar.trimmings import bow, gather, ribbon_tile

WAIST, HEM = 1.005, 0.685
PLEATS = 16
SEAM = 0.15  # where the bodice's picture passes from front to back, just beyond its widest
THIGH_PULL = 0.85  # how much of a thigh's swing the hem takes, so that a high knee lifts it instead of piercing it

_TRUNK = [  # height, half width, front, back
    (0.795, 0.02, 0.02, -0.02),
    (0.83, 0.095, 0.055, -0.065),
    (0.90, 0.115, 0.066, -0.078),
    (0.98, 0.093, 0.063, -0.062),
    (1.04, 0.086, 0.064, -0.056),
    (1.10, 0.095, 0.074, -0.060),
    (1.15, 0.104, 0.092, -0.066),
    (1.19, 0.109, 0.099, -0.069),
    (1.235, 0.113, 0.084, -0.070),
    (1.275, 0.134, 0.063, -0.062),
    (1.300, 0.140, 0.046, -0.049),
    (1.326, 0.074, 0.036, -0.043),
    (1.348, 0.028, 0.024, -0.032),
]
_SKIRT = [
    (WAIST, 0.093, 0.067, -0.063),
    (0.955, 0.128, 0.092, -0.098),
    (0.885, 0.170, 0.125, -0.138),
    (0.79, 0.208, 0.162, -0.174),
    (HEM, 0.238, 0.194, -0.202),
]
_PETTICOAT = [
    (HEM + 0.012, 0.218, 0.176, -0.184),
    (HEM - 0.012, 0.229, 0.186, -0.194),
    (HEM - 0.036, 0.242, 0.198, -0.206),
]
# The hem hangs from the thighs on a spring in front and one behind, and flutters after them.
_HEM_SPRINGS = [
    Spring(
        f"leftSkirt{name}",
        "leftUpperLeg",
        HIP + np.array([(0.02, 0.02, z * 0.09), (0.06, -0.16, z * 0.16)]),
        stiffness=2.2,
        drag=0.5,
        gravity=0.8,
    )
    for name, z in (("Front", 1), ("Back", -1))
]


def stage_dress(look: Look, detail: Detail) -> tuple[list[Surface], list[Spring]]:
    left = [_sleeve(look, detail), _cuff(look, detail), _boot_leg(look, detail), _shoe(look, detail)]
    ribbon = ribbon_tile(look.ribbon)
    parts = [
        _bodice(look, detail),
        _collar(look, detail),
        *_skirts(look, detail),
        *bow((0, 1.292, 0.068), (0, 0.45, 1), 0.064, ribbon, "upperChest", detail),
        *bow((0, WAIST + 0.015, -0.082), (0, 0.5, -1), 0.098, ribbon, "spine", detail),
        *(twin for part in left for twin in part.pair()),
    ]
    return parts, [twin for spring in _HEM_SPRINGS for twin in spring.pair()]


def _bodice(look: Look, detail: Detail) -> Surface:
    points = column(detail.spline(_TRUNK, 19), detail.sides(24), squareness=2.2)
    return Surface(points, _waistcoat(look), top_weights(points), front_and_back(points, SEAM))


def _waistcoat(look: Look) -> Tile:
    """Half the front and then half the back, each as seen straight on, so that trims stay smooth where it tapers."""
    tile = Tile(WHITE, (512, 384), u=(0, 2 * SEAM), v=(0.95, 1.36))
    across, y = tile.u, tile.v
    x = SEAM - np.abs(across - SEAM)
    tile.paint("#ddd3ee", (np.abs(across - 0.011) < 0.0008) | (np.abs(across - 0.023) < 0.0006))  # the blouse's tucks
    heights, openings = spline([(1.05, -0.09), (1.135, 0), (1.19, 0.04), (1.26, 0.056), (1.37, 0.036)], 60).T
    armhole = 0.05 * (np.hypot((x - 0.14) / 0.05, (y - 1.30) / 0.125) - 1)
    edge = np.minimum(across - np.interp(y, heights, openings), armhole)
    tile.paint(GOLD, edge > 0).paint(look.dress, edge > 0.005)
    flank = x > 0.72 * np.interp(y, *spline(_TRUNK, 100).T[:2])
    tile.paint(deepen(look.dress, 0.5), flank & (edge > 0.005))
    for height in (1.06, 1.085, 1.11):
        tile.paint(GOLD, (np.abs(y - height) < 0.001) & (across < 0.022))
        tile.paint(GOLD, np.hypot(across - 0.022, y - height) < 0.006)
    tile.stripe(NAVY, 0, 1.036).stripe(GOLD, 1.032, 1.037).stripe(GOLD, WAIST, WAIST + 0.005)
    buckle = 0.8 * across + np.abs(y - 1.021)
    return tile.paint(GOLD, buckle < 0.016).paint(look.ribbon, buckle < 0.009)


def _collar(look: Look, detail: Detail) -> Surface:
    rings = [(1.326, 0.046, 0.043, -0.049), (1.348, 0.037, 0.033, -0.041), (1.376, 0.033, 0.029, -0.037)]
    points = column(np.array(rings), detail.sides(14))
    tile = Tile(WHITE, outline=0.7).stripe(GOLD, 0.62, 2).stripe(look.dress, 0.72, 2)
    return Surface(points, tile, handover(points[..., 1], "upperChest", ("neck", 1.36, 0.03)))


def _skirt_weights(points: np.ndarray) -> Weights:
    x, y, z = np.moveaxis(points, -1, 0)
    swing = THIGH_PULL * ramp(y, 0.95, 0.78) * (0.55 + 0.45 * ramp(z, -0.1, 0.1))
    flutter = ramp(y, 0.90, HEM)
    left, front = ramp(x, -0.10, 0.10), ramp(z, -0.09, 0.09)
    weights: Weights = {bone: pull * (1 - swing) for bone, pull in trunk_weights(points).items()}
    for side, pull in (("left", swing * left), ("right", swing * (1 - left))):
        weights[side + "UpperLeg"] = pull * (1 - flutter)
        weights[side + "SkirtFront0"] = pull * flutter * front
        weights[side + "SkirtBack0"] = pull * flutter * (1 - front)
    return weights


def _skirts(look: Look, detail: Detail) -> list[Surface]:
    sides = PLEATS * (4 if detail.share == 1 else 2)
    rings = detail.spline(_SKIRT, 7)
    skirt = gather(column(rings, sides), PLEATS, np.linspace(0, 0.045, len(rings)))
    cloth = Tile(look.dress, (512, 192), v=(HEM, WAIST))
    fold = np.abs((cloth.u * PLEATS / (2 * np.pi)) % 1 - 0.5)  # 0 in the bottom of a pleat
    cloth.paint("#ffffff", 0.16 * ramp(cloth.v, 0.9, HEM))
    cloth.paint(deepen(look.dress, 1.3), fold < 0.17 * (WAIST - cloth.v) / (WAIST - HEM))
    cloth.stripe(GOLD, HEM + 0.016, HEM + 0.028).stripe(WHITE, HEM + 0.036, HEM + 0.040)

    frill = gather(column(np.array(_PETTICOAT), sides), PLEATS, np.array([0, -0.02, -0.05]))
    lace = Tile(WHITE, (512, 32), outline=0.7)
    lace.paint("#e0d4f2", np.cos(lace.u * PLEATS * 3) > 0.75)
    return [Surface(skirt, cloth, _skirt_weights(skirt), by_height(skirt)), Surface(frill, lace, _skirt_weights(frill))]


def _sleeve(look: Look, detail: Detail) -> Surface:
    """A puff centred on the joint, so that the shoulder stays round wherever the arm goes."""
    keys = [
        (-0.036, POINT),
        (-0.024, 0.026),
        (0.005, 0.040),
        (0.04, 0.048),
        (0.075, 0.049),
        (0.098, 0.037),
        (0.118, 0.036),
    ]
    x, radius = detail.spline(keys, 11).T
    points = round_arm(np.stack([x + SHOULDER[0], radius, radius], axis=1), detail.sides(16))
    tile = Tile(WHITE, (128, 128))
    tile.paint("#dcd0f0", np.cos(tile.u * 9) > 1.9 - 1.45 * tile.v).stripe(GOLD, 0.82, 2).stripe(look.dress, 0.86, 2)
    points[..., 1] -= 0.006 * ramp(x, 0.11, 0)[:, None]  # a lowered arm then tucks the puff into the shoulder
    return Surface(points, tile, {"leftUpperArm": 1.0})


def _cuff(look: Look, detail: Detail) -> Surface:
    keys = np.array([(-0.075, 0.031), (-0.05, 0.026), (-0.022, 0.023), (-0.004, 0.029)])
    points = round_arm(keys[:, [0, 1, 1]] + WRIST[0] * X, detail.sides(12))
    tile = Tile(WHITE, (32, 64), outline=0.8).stripe(GOLD, 0.24, 0.72).stripe(look.dress, 0.3, 0.66)
    return Surface(points, tile, {"leftLowerArm": 1.0})


def _boot_leg(look: Look, detail: Detail) -> Surface:
    rings = [
        (0.40, 0.049, 0.047, -0.055),
        (0.35, 0.048, 0.043, -0.058),
        (0.29, 0.045, 0.040, -0.055),
        (0.20, 0.034, 0.033, -0.040),
        (0.13, 0.029, 0.033, -0.033),
        (0.06, 0.032, 0.048, -0.040),
    ]
    points = column(detail.spline(rings, 9), detail.sides(14), x=HIP[0])
    tile = Tile(WHITE, (192, 256), v=(0.05, 0.41))
    around = np.abs(tile.u)
    top = tile.v + 0.022 * ramp(around, 1.3, -0.4)
    lacing = np.abs(around / 0.36 - np.abs((tile.v / 0.017) % 2 - 1)) < 0.17
    tile.paint("#e6ddf3", around < 0.36).paint(look.dress, lacing & (around < 0.38))
    tile.paint(GOLD, top > 0.352).paint(look.dress, top > 0.359)
    return Surface(points, tile, leg_weights(points), by_height(points))


def _shoe(look: Look, detail: Detail) -> Surface:
    keys = [
        (-0.048, 0.008, 0.05),
        (-0.038, 0.028, 0.085),
        (0, 0.035, 0.11),
        (0.05, 0.036, 0.095),
        (0.10, 0.041, 0.064),
        (0.145, 0.037, 0.052),
        (0.172, 0.023, 0.042),
        (0.181, POINT, 0.022),
    ]
    tile = Tile(WHITE, (128, 96), u=(-0.05, 0.185), v=(0, 0.12))
    tile.paint(GOLD, tile.u > 0.112).paint(look.dress, tile.u > 0.118)
    tile.paint(deepen(look.dress, 1), tile.v < 0.012 + 0.022 * ramp(tile.u, 0.05, 0.01))
    return shoe(keys, tile, detail)
