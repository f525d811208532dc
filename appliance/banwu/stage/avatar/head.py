"""The shape of the head, and the skin of the face."""

import numpy as np

from banwu.stage.avatar.atlas import WARM_SHADE, Tile
from banwu.stage.avatar.looks import BLUSH, Features, Look
from banwu.stage.avatar.surface import POINT, Detail, Surface, ball, column, ramp, spline

EYE_LINE, NOSE, MOUTH_LINE = 1.478, 1.452, 1.433  # heights
SQUARENESS = 2.35  # a flattish face keeps large eyes in view from the side
_RINGS = [  # height, half width, front, back
    (1.400, POINT, 0.056, 0.0556),
    (1.404, 0.019, 0.069, 0.020),
    (1.415, 0.046, 0.081, -0.020),
    (1.431, 0.072, 0.091, -0.052),
    (NOSE, 0.092, 0.097, -0.078),
    (EYE_LINE, 0.102, 0.098, -0.096),
    (1.515, 0.106, 0.101, -0.106),
    (1.555, 0.101, 0.099, -0.102),
    (1.595, 0.074, 0.072, -0.076),
    (1.622, POINT, POINT, -POINT),
]
_JAW_SHARES = [0, 0.8, 1, 0.7, 0.2, 0, 0, 0, 0, 0]  # how much each ring widens with the jaw


def head(look: Look, detail: Detail) -> Surface:
    points = column(
        spline(_rings(look.features), 28 if detail.share == 1 else 14), detail.sides(32), squareness=SQUARENESS
    )
    x, y, z = np.moveaxis(points, -1, 0)
    z += 0.006 * (z > 0) * np.exp(-((x / 0.008) ** 2) - ((y - NOSE) / 0.008) ** 2)
    return Surface(points, _complexion(look), {"head": 1.0}, np.stack([np.abs(x), y], axis=-1))


def ears(look: Look, detail: Detail) -> list[Surface]:
    points = ball((0.103, 1.468, -0.004), (0.010, 0.022, 0.014), detail.sides(8))
    return Surface(points, Tile(look.features.skin, shade=WARM_SHADE, outline=0.6), {"head": 1.0}).pair()


def on_face(features: Features, x: np.ndarray, y: np.ndarray, lift: float) -> np.ndarray:
    """Points drawn on the face as seen from the front, and lifted off the skin."""
    heights, *sizes = spline(_rings(features), 200).T
    width, front, back = (np.interp(y, heights, size) for size in sizes)
    bulge = (1 - np.abs(x / width) ** SQUARENESS) ** (1 / SQUARENESS)
    return np.stack([x, y, (front + back) / 2 + (front - back) / 2 * bulge + lift], axis=-1)


def _rings(features: Features) -> np.ndarray:
    return np.array(_RINGS) + np.outer(_JAW_SHARES, (0, features.jaw, 0, 0))


def _complexion(look: Look) -> Tile:
    """Half a face. Its shadows are painted, because lamps draw ugly ones on so simple a shape."""
    features, make_up = look.features, look.features.make_up
    tile = Tile(features.skin, (192, 256), u=(0, 0.11), v=(1.40, 1.58), shade="#fff4f2", outline=0.6)
    cheek = tile.oval(0.060, 1.448, 0.030, 0.016)
    tile.paint(BLUSH, 0.55 * make_up * ramp(cheek, 1.1, 0.1))
    if look.troupe == "idol":
        tile.paint("#ff7f92", 0.4 * (cheek < 0.5) * (np.cos((tile.u - 0.5 * tile.v) * 950) > 0.7))
    tile.paint(BLUSH, 0.3 * make_up * ramp(tile.oval(0.052, EYE_LINE + 0.016, 0.034, 0.018), 1, 0.5))  # eyeshadow
    tile.paint(features.skin_shadow, 0.8 * ramp(tile.v + 2 * tile.u**2 - features.fringe_shadow, 0, 0.012))
    if look.troupe == "hanfu":  # a huadian, the flower that is painted between the brows
        petals = np.minimum(tile.oval(0, 1.530, 0.0026, 0.0075), tile.oval(0.0058, 1.5255, 0.003, 0.0026))
        tile.paint(features.lips, petals < 1)
    tile.paint("#e09a90", ramp(tile.oval(0, NOSE - 0.001, 0.0024, 0.0020), 1.2, 0.5))
    return tile.paint(BLUSH, 0.4 * make_up * ramp(tile.oval(0, MOUTH_LINE - 0.004, 0.009, 0.004), 1, 0.2))
