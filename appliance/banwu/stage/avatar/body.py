"""Bare skin: the neck, arms, hands and legs."""

import numpy as np

from banwu.motion.formats.humanoid import FINGERS, finger_bones
from banwu.motion.quaternion import X, Y, Z
from banwu.stage.avatar.atlas import WARM_SHADE, Tile
from banwu.stage.avatar.looks import BLUSH, NAVY, Look
from banwu.stage.avatar.rig import REST
from banwu.stage.avatar.surface import POINT, Detail, Surface, Weights, by_height, column, handover, ramp, strand, tube

SHOULDER, ELBOW, WRIST = (REST["left" + bone] for bone in ("UpperArm", "LowerArm", "Hand"))
HIP, KNEE, ANKLE = (REST["left" + bone] for bone in ("UpperLeg", "LowerLeg", "Foot"))


def body(look: Look, detail: Detail) -> list[Surface]:
    """Only what the troupe's clothes leave bare."""
    skin = look.features.skin
    left = [_palm(Tile(skin, shade=WARM_SHADE, outline=0.55), detail), *_fingers(look, detail)]
    if look.troupe != "street":
        left.append(_arm(skin, detail))
    if look.troupe == "idol":
        left.append(_leg(skin, detail))
    return [_neck(look, detail), *(twin for part in left for twin in part.pair())]


def round_arm(rings: np.ndarray, sides: int, squareness: float = 2) -> np.ndarray:
    """A tube along the left arm, from rows of (X, half height, half depth)."""
    x, height, depth = rings.T[..., None]
    return tube(x * X + SHOULDER[1] * Y, height * Y, depth * Z, sides, squareness)


def leg_weights(points: np.ndarray) -> Weights:
    joints = (
        ("leftUpperLeg", -HIP[1] - 0.01, 0.05),
        ("leftLowerLeg", -KNEE[1], 0.045),
        ("leftFoot", -ANKLE[1] - 0.015, 0.03),
    )
    return handover(-points[..., 1], "hips", *joints)


def _neck(look: Look, detail: Detail) -> Surface:
    rings = [
        (1.32, 0.034, 0.028, -0.038),
        (1.36, 0.026, 0.022, -0.030),
        (1.40, 0.026, 0.022, -0.031),
        (1.45, 0.034, 0.03, -0.04),
    ]
    features = look.features
    points = column(detail.spline(rings, 6), detail.sides(12)) * (features.neck, 1, features.neck)
    tile = Tile(features.skin, v=(1.32, 1.45), shade=WARM_SHADE, outline=0.7)
    tile.paint(features.skin_shadow, ramp(tile.v + 0.008 * np.cos(tile.u), 1.390, 1.394))
    weights = handover(points[..., 1], "upperChest", ("neck", 1.345, 0.02), ("head", 1.41, 0.025))
    return Surface(points, tile, weights, by_height(points))


def _arm(skin: str, detail: Detail) -> Surface:
    elbow, wrist = ELBOW[0], WRIST[0]
    rings = [
        (SHOULDER[0] + 0.04, 0.034, 0.034),
        (elbow - 0.10, 0.032, 0.032),
        (elbow - 0.035, 0.028, 0.028),
        (elbow, 0.027, 0.028),
        (elbow + 0.035, 0.029, 0.030),
        (elbow + 0.10, 0.027, 0.029),
        (wrist - 0.06, 0.019, 0.022),
        (wrist - 0.01, 0.015, 0.018),
    ]
    points = round_arm(detail.spline(rings, 14), detail.sides(12))
    weights = handover(points[..., 0], "leftUpperArm", ("leftLowerArm", elbow, 0.028))
    return Surface(points, Tile(skin, shade=WARM_SHADE), weights)


def _palm(skin: Tile, detail: Detail) -> Surface:
    rings = [
        (-0.025, 0.015, 0.017),
        (0, 0.0145, 0.019),
        (0.025, 0.015, 0.029),
        (0.055, 0.012, 0.032),
        (0.075, 0.009, 0.031),
        (0.082, POINT, 0.024),
    ]
    points = round_arm(detail.spline(rings, 7) + WRIST[0] * X, detail.sides(12), squareness=2.6)
    return Surface(points, skin, handover(points[..., 0], "leftLowerArm", ("leftHand", WRIST[0] - 0.004, 0.016)))


def _fingers(look: Look, detail: Detail) -> list[Surface]:
    tile = Tile(look.features.skin, (64, 64), shade=WARM_SHADE, outline=0.5)
    if look.features.make_up:
        tile.paint(BLUSH, 0.25 * ramp(tile.v, 0.6, 1)).paint(look.dress, tile.oval(0, 0.9, 0.8, 0.075) < 1)
    fingers = []
    for finger, (knuckle, direction, lengths) in FINGERS.items():
        first, second, tip = np.cumsum(lengths)
        base = 0.0135 if finger == "Thumb" else 0.0088
        rings = [(-0.012, base), (0.008, base), (first, 0.0082), (second, 0.0073), (tip - 0.005, 0.0062), (tip, 0)]
        reach, radius = detail.spline(rings, 9).T
        points = strand(WRIST + knuckle + np.outer(reach, direction), radius, radius, Y, detail.sides(6))
        joints = [(bone, at, 0.008) for bone, at in zip(finger_bones("left", finger), (0, first, second), strict=True)]
        uv = np.stack(np.meshgrid(np.linspace(-np.pi, np.pi, points.shape[1]), reach / tip), axis=-1)
        fingers.append(Surface(points, tile, handover(reach[:, None], "leftHand", *joints), uv))
    return fingers


def _leg(skin: str, detail: Detail) -> Surface:
    knee = KNEE[1]
    rings = [
        (0.91, 0.035, 0.045, -0.05),
        (0.85, 0.060, 0.066, -0.074),
        (0.77, 0.066, 0.069, -0.071),
        (0.66, 0.059, 0.063, -0.060),
        (knee + 0.10, 0.049, 0.053, -0.048),
        (knee + 0.04, 0.043, 0.048, -0.041),
        (knee, 0.041, 0.047, -0.039),
        (knee - 0.04, 0.040, 0.040, -0.043),
        (knee - 0.10, 0.040, 0.036, -0.048),
    ]
    points = column(detail.spline(rings, 16), detail.sides(14), x=HIP[0])
    tile = Tile(skin, (64, 256), v=(0.35, 0.92), shade=WARM_SHADE)
    tile.paint(BLUSH, 0.3 * ramp(tile.oval(0, knee + 0.01, 0.9, 0.045), 1, 0)).stripe(NAVY, 0.69, 1)  # shorts
    return Surface(points, tile, leg_weights(points), by_height(points))
