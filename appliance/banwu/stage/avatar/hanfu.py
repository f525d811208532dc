"""Hanfu: a cross-collared top with hanging sleeves, a sash with long ties, and a skirt down to the ankles."""

import numpy as np

from banwu.motion.quaternion import X, Y, Z, unit
from banwu.stage.avatar.atlas import Tile, deepen, rgb
from banwu.stage.avatar.body import ELBOW, HIP, KNEE, SHOULDER, WRIST, leg_weights, round_arm
from banwu.stage.avatar.garments import shoe, top_weights, trunk_weights
from banwu.stage.avatar.looks import GOLD, WHITE, Look
from banwu.stage.avatar.rig import Spring
from banwu.stage.avatar.surface import (
    POINT,
    Detail,
    Surface,
    Weights,
    by_height,
    column,
    handover,
    ramp,
    share,
    strand,
    tube,
)
from banwu.stage.avatar.trimmings import bow, gather, ribbon_tile

WAIST, HEM, APRON_HEM = 1.06, 0.115, 0.70
PLEATS = 14
SHIN_PULL = 0.6  # how much of a shin's swing the hem takes; the rest is slack
_TOP = [  # height, half width, front, back
    (1.03, 0.088, 0.066, -0.060),
    (1.10, 0.095, 0.076, -0.063),
    (1.15, 0.104, 0.090, -0.068),
    (1.19, 0.110, 0.095, -0.071),
    (1.235, 0.118, 0.084, -0.072),
    (1.275, 0.138, 0.065, -0.064),
    (1.302, 0.142, 0.049, -0.052),
    (1.330, 0.076, 0.038, -0.046),
    (1.352, 0.036, 0.029, -0.039),
    (1.372, 0.033, 0.026, -0.038),
]
_SKIRT = [
    (WAIST, 0.090, 0.068, -0.062),
    (0.97, 0.124, 0.088, -0.092),
    (0.86, 0.164, 0.112, -0.124),
    (0.70, 0.194, 0.140, -0.148),
    (0.50, 0.222, 0.168, -0.174),
    (0.30, 0.252, 0.194, -0.204),
    (HEM, 0.290, 0.222, -0.240),
]
_SLEEVE = [  # X, radius
    (SHOULDER[0] - 0.026, POINT),
    (SHOULDER[0] - 0.016, 0.022),
    (SHOULDER[0] + 0.012, 0.035),
    (SHOULDER[0] + 0.10, 0.042),
    (ELBOW[0] - 0.05, 0.045),
    (ELBOW[0], 0.047),
    (ELBOW[0] + 0.05, 0.050),
    (WRIST[0] - 0.10, 0.055),
    (WRIST[0] - 0.035, 0.062),
]
_SLIPPER = [
    (-0.046, 0.008, 0.04),
    (-0.036, 0.027, 0.075),
    (0, 0.033, 0.095),
    (0.05, 0.035, 0.078),
    (0.10, 0.038, 0.052),
    (0.145, 0.033, 0.044),
    (0.172, 0.019, 0.048),
    (0.181, POINT, 0.040),
]
# The loose part of a sleeve hangs from the arm on three springs, by gravity. At rest they lean back, so that the
# cloth of a lowered arm falls behind the hand and not over it.
_DRAPE_WAY = unit(np.array([0, -1.0, -0.8]))
_DRAPE_X = np.array([ELBOW[0] - 0.08, ELBOW[0] + 0.07, WRIST[0] - 0.05])
_DRAPES = [
    Spring(f"leftDrape{name}", bone, x * X + SHOULDER[1] * Y + np.outer([0, 0.3], _DRAPE_WAY), 0.55, 0.35, 1.1, True)
    for name, bone, x in zip("ABC", ("leftUpperArm", "leftLowerArm", "leftLowerArm"), _DRAPE_X, strict=True)
]
_HEM_SPRING = Spring("leftHem", "leftLowerLeg", np.array([KNEE, KNEE - 0.35 * Y]), 2.4, 0.45, 1.0)
_TIE_PATH = np.array([(0.018, WAIST, 0.092), (0.034, 0.86, 0.148), (0.05, 0.64, 0.190), (0.062, 0.40, 0.212)])


def hanfu(look: Look, detail: Detail) -> tuple[list[Surface], list[Spring]]:
    left = [*_sleeve(look, detail), _trouser_leg(look, detail), _slipper(look, detail), _tie(look, detail)]
    parts = [
        _top(look, detail),
        _sash(look, detail),
        *_skirts(look, detail),
        *bow((0, WAIST + 0.008, 0.086), Z, 0.05, ribbon_tile(look.dress), "chest", detail),
        *(twin for part in left for twin in part.pair()),
    ]
    return parts, [twin for spring in (*_DRAPES, _HEM_SPRING) for twin in spring.pair()]


def _blossom(tile: Tile, u: np.ndarray, v: np.ndarray, radius: float, colour: str) -> None:
    """Paint five-petalled flowers. `u` and `v` are each pixel's way from the nearest one's centre, in metres."""
    distance = np.hypot(u, v) / radius
    tile.paint(colour, distance < 0.55 + 0.45 * np.abs(np.cos(2.5 * np.arctan2(u, v))))
    tile.paint(GOLD, distance < 0.24)


def _repeated(values: np.ndarray, period: float) -> np.ndarray:
    return values % period - period / 2


def _top(look: Look, detail: Detail) -> Surface:
    """The wearer's left panel lies over the right one, as it must: the other way round is for burial."""
    points = column(detail.spline(_TOP, 17), detail.sides(24), squareness=2.2)
    tile = Tile(WHITE, (512, 320), u=(-0.3, 0.3), v=(1.03, 1.375))
    x, y = tile.u, tile.v
    in_front = np.abs(x) < 0.15
    outer, inner = (0.8 * sign * x - 0.5 * (y - 1.285) for sign in (1, -1))  # metres from each panel's edge
    tile.paint(look.features.skin, in_front & (outer < -0.008) & (inner < -0.008))
    for edge, shows in ((inner, outer < 0), (outer, True)):
        band = in_front & shows & (edge > 0)
        tile.paint(GOLD, band & (edge < 0.028)).paint(look.dress, band & (edge < 0.024))
    tile.paint(look.dress, ~in_front & (y > 1.338))
    _blossom(tile, np.abs(x) - 0.3, y - 1.22, 0.035, look.ribbon)

    x, y, z = np.moveaxis(points, -1, 0)
    behind = z < z.mean(axis=1, keepdims=True)
    side = np.sign(np.linspace(-1, 1, x.shape[1]))
    return Surface(points, tile, top_weights(points), np.stack([np.where(behind, 0.3 * side - x, x), y], -1))


def _sash(look: Look, detail: Detail) -> Surface:
    rings = np.array([(1.02, 0.112, 0.084, -0.081), (WAIST, 0.099, 0.079, -0.069), (1.115, 0.103, 0.086, -0.070)])
    points = column(rings, detail.sides(24), squareness=2.2)
    tile = Tile(GOLD, (32, 64), outline=0.7).stripe(deepen(look.dress, 0.9), 0.1, 0.9).stripe(GOLD, 0.52, 0.6)
    return Surface(points, tile, trunk_weights(points))


def _skirt_weights(points: np.ndarray) -> Weights:
    """Each half follows its own leg, so that no step is too wide for the skirt."""
    x, y, _ = np.moveaxis(points, -1, 0)
    thigh, shin = ramp(y, 0.98, 0.72), SHIN_PULL * ramp(y, 0.60, 0.26)
    flutter, left = ramp(y, 0.45, HEM), ramp(x, -0.17, 0.17)
    weights: Weights = {bone: pull * (1 - thigh) for bone, pull in trunk_weights(points).items()}
    for side, pull in (("left", thigh * left), ("right", thigh * (1 - left))):
        weights[side + "UpperLeg"] = pull * (1 - shin)
        weights[side + "LowerLeg"] = pull * shin * (1 - flutter)
        weights[side + "Hem0"] = pull * shin * flutter
    return weights


def _skirts(look: Look, detail: Detail) -> list[Surface]:
    sides = PLEATS * (4 if detail.share == 1 else 2)
    rings = detail.spline(_SKIRT, 16)
    skirt = gather(column(rings, sides), PLEATS, np.linspace(0, 0.05, len(rings)))
    cloth = Tile(look.dress, (512, 320), v=(HEM, WAIST))
    cloth.paint(look.ribbon, 0.55 * ramp(cloth.v, 0.35, 0.85))
    fold = np.abs(_repeated(cloth.u * PLEATS / (2 * np.pi), 1))  # 0 in the bottom of a pleat
    cloth.paint(deepen(look.dress, 1.1), 0.7 * (fold < 0.11 * (WAIST - cloth.v)))
    for height, radius, shift in ((0.235, 0.028, 0), (0.315, 0.018, 0.25), (0.39, 0.012, 0.85)):
        around = _repeated(cloth.u * PLEATS / (4 * np.pi) + shift, 1) * 0.22
        _blossom(cloth, around, cloth.v - height, radius, WHITE)
    cloth.stripe(GOLD, HEM + 0.012, HEM + 0.04).stripe(GOLD, HEM + 0.052, HEM + 0.058)

    # The short overskirt ends in petals.
    heights = np.linspace(WAIST, APRON_HEM, detail.rows(8))
    fitted = np.column_stack([np.interp(-heights, -rings[:, 0], size) for size in rings.T])
    apron = column(fitted + np.outer(np.linspace(0.005, 0.02, len(fitted)), (0, 1, 1, -1)), sides)
    uv = by_height(apron)
    apron += (np.roll(apron, 1, axis=0) - apron) * _petals(uv)[..., None]
    silk = Tile(WHITE, (256, 96), v=(APRON_HEM, WAIST))
    silk.paint(look.ribbon, ramp(silk.v, 0.98, 0.76)).stripe(GOLD, 0, APRON_HEM + 0.014)
    return [
        Surface(skirt, cloth, _skirt_weights(skirt), by_height(skirt)),
        Surface(apron, silk, _skirt_weights(apron), uv),
    ]


def _petals(uv: np.ndarray) -> np.ndarray:
    """How far each point of the overskirt is drawn up towards the ring above, as a share of the way."""
    return 0.9 * (1 - np.abs(np.cos(uv[..., 0] * PLEATS / 4))) * ramp(uv[..., 1], APRON_HEM + 0.1, APRON_HEM)


def _tie(look: Look, detail: Detail) -> Surface:
    path = detail.spline(_TIE_PATH, 12)
    width = np.linspace(0.010, 0.022, len(path))
    points = strand(path, width, np.full_like(width, 0.002), Z, 4)
    tile = Tile(deepen(look.dress, 0.9), (16, 128), outline=0.6).stripe(GOLD, 0.9, 0.92).stripe(GOLD, 0.95, 2)
    return Surface(points, tile, _skirt_weights(points))


def _sleeve(look: Look, detail: Detail) -> list[Surface]:
    """A tube round the arm, and the cloth that hangs from it. Apart, neither is wrung when the forearm turns."""
    x, radius = detail.spline(_SLEEVE, 15).T
    tile = Tile(WHITE, (128, 256), u=(0, 1), v=(x[0], x[-1]))
    tile.paint(look.ribbon, ramp(tile.v, ELBOW[0] - 0.12, x[-1]) * (0.45 + 0.55 * tile.u))
    tile.paint(rgb(look.dress), 0.45 * ramp(tile.u, 0.45, 1.1))
    for depth, at, size in ((0.62, 0.52, 0.022), (0.42, 0.46, 0.014), (0.80, 0.555, 0.012)):
        _blossom(tile, 0.34 * (tile.u - depth), tile.v - at, size, WHITE)
    tile.stripe(GOLD, x[-1] - 0.040, 1).stripe(look.dress, x[-1] - 0.034, 1)

    def arm_weights(points: np.ndarray) -> Weights:
        return handover(points[..., 0], "leftUpperArm", ("leftLowerArm", ELBOW[0], 0.04))

    fitted = round_arm(np.stack([x, radius, radius], axis=1), detail.sides(14))
    fitted[..., 1] -= 0.006 * ramp(x, SHOULDER[0] + 0.11, SHOULDER[0])[:, None]  # the shoulder slopes
    on_top = np.stack([0 * fitted[..., 0], fitted[..., 0]], axis=-1)

    x = np.linspace(SHOULDER[0] + 0.06, x[-1] - 0.002, detail.rows(12))
    drop = np.interp(np.linspace(0, 1, len(x)), [0, 0.3, 0.55, 0.8, 1], [0.02, 0.12, 0.25, 0.335, 0.34])[:, None]
    thickness = np.linspace(0.016, 0.036, len(x))[:, None]
    centres = x[:, None] * X + SHOULDER[1] * Y + drop / 2 * _DRAPE_WAY
    drape = tube(centres, thickness * np.cross(X, _DRAPE_WAY), drop / 2 * _DRAPE_WAY, detail.sides(12))
    depth = (drape - SHOULDER) @ _DRAPE_WAY
    first, *others = (spring.bones[0] for spring in _DRAPES)
    middles, blends = (_DRAPE_X[1:] + _DRAPE_X[:-1]) / 2, np.diff(_DRAPE_X) / 2
    hanging = handover(drape[..., 0], first, *zip(others, middles, blends, strict=True))
    hanging = share(hanging, "leftUpperArm", ramp(drape[..., 0], _DRAPE_X[0], x[0]))
    return [
        Surface(fitted, tile, arm_weights(fitted), on_top),
        Surface(drape, tile, hanging, np.stack([depth / drop.max(), drape[..., 0]], axis=-1)),
    ]


def _trouser_leg(look: Look, detail: Detail) -> Surface:
    """In the skirt's colour, for when a kick shows it."""
    rings = [(0.72, 0.05, 0.05, -0.05), (KNEE[1], 0.043, 0.044, -0.042), (0.2, 0.042, 0.042, -0.045)]
    points = column(detail.spline([*rings, (0.07, 0.026, 0.03, -0.03)], 9), detail.sides(10), x=HIP[0])
    tile = Tile(look.dress, (16, 64), v=(0.07, 0.72)).stripe(WHITE, 0, 0.15)
    return Surface(points, tile, leg_weights(points), by_height(points))


def _slipper(look: Look, detail: Detail) -> Surface:
    tile = Tile(look.dress, (128, 96), u=(-0.05, 0.185), v=(0, 0.12))
    tile.paint(GOLD, tile.u > 0.16).paint(WHITE, (tile.v > 0.05) & (tile.u < 0.09)).stripe(WHITE, -1, 0.012)
    return shoe(_SLIPPER, tile, detail)
