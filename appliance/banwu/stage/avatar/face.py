"""Eyes, brows and mouth, drawn for any expression: each morph is the difference between two drawings."""

from dataclasses import dataclass, replace

import numpy as np

from banwu.stage.avatar.atlas import Tile, deepen, rgb
from banwu.stage.avatar.head import EYE_LINE, MOUTH_LINE, on_face
from banwu.stage.avatar.looks import INK, Look
from banwu.stage.avatar.surface import Detail, Surface, ramp


@dataclass(frozen=True)
class Expression:
    left_blink: float = 0
    right_blink: float = 0
    smile: float = 0
    mouth: float = 0


MORPHS = {
    "blinkLeft": Expression(left_blink=1),
    "blinkRight": Expression(right_blink=1),
    "smile": Expression(smile=1),
    "aa": Expression(mouth=1),
}
EYE_X, EYE_HALF_WIDTH = 0.0485, 0.0275
FLICKS = ((0.62, (0.010, 0.0055)), (0.90, (0.011, 0.003)))  # long lashes: where on the lid, their run and their rise
FILL, LINE = 0.0012, 0.0019  # metres off the skin: lines lie over fills


def face(look: Look, detail: Detail) -> list[Surface]:
    builder = _FaceBuilder(look, detail)
    drawings = {name: builder.draw(expression) for name, expression in MORPHS.items()}
    return [
        replace(part, morphs={name: drawing[index].points - part.points for name, drawing in drawings.items()})
        for index, part in enumerate(builder.draw(Expression()))
    ]


class _FaceBuilder:
    def __init__(self, look: Look, detail: Detail) -> None:
        self.sweep = np.linspace(0, np.pi, detail.rows(19))  # points crowd into the corners, where curves are tight
        self.features = look.features
        self.eye, self.mouth = _eye_tile(look), _mouth_tile()
        self.lash, self.lip, self.crease = (Tile(colour, (16, 16)) for colour in (INK, look.features.lips, "#d9918c"))
        self.brow = Tile(deepen(look.hair, 1.8), (16, 16))

    def draw(self, expression: Expression) -> list[Surface]:
        return [
            *self._eye(1, expression.left_blink, expression.smile),
            *self._eye(-1, expression.right_blink, expression.smile),
            *self._mouth(expression.smile, expression.mouth),
        ]

    def _eye(self, side: int, blink: float, smile: float) -> list[Surface]:
        features = self.features
        across, arch = -np.cos(self.sweep), np.abs(np.sin(self.sweep))  # from the inner corner to the outer
        x = side * (EYE_X + EYE_HALF_WIDTH * across)
        corners = EYE_LINE + 0.001 + features.eye_tilt * across
        shut = EYE_LINE - 0.47 * features.lower_lid * (1 - arch**1.6)
        upper = (corners + features.upper_lid * arch**0.75) * (1 - blink) + shut * blink
        lower = (corners - features.lower_lid * (1 - 0.17 * smile * arch) * arch**0.7) * (1 - blink) + shut * blink
        white = self._fill(x, lower, upper, self.eye)
        seen = white.points[..., :2] - (side * (EYE_X - 0.002), EYE_LINE)  # not mirrored: both eyes catch one light

        lash = np.interp(across, [-1, -0.75, 0, 0.8, 1], [0.0005, 0.0036, 0.0060, 0.0078, 0.0030]) * (1 - 0.25 * blink)
        parts = [
            replace(white, uv=seen / features.iris),
            self._stroke(x, upper, features.lashes * lash, side, self.lash),
        ]
        for at, (run, rise) in FLICKS if features.make_up else ():
            taper = np.linspace(0, 1, 3)
            flick_x = side * (EYE_X + EYE_HALF_WIDTH * at + run * taper)
            flick_y = np.interp(at, across, upper) + rise * (1 - blink) * taper**2
            parts.append(self._stroke(flick_x, flick_y, 0.0052 * (1.02 - taper), side, self.lash))

        def along(curve: np.ndarray, start: float, end: float, width: float, tile: Tile) -> Surface:
            span = np.linspace(start, end, len(across) // 2)
            taper = width * (0.15 + np.sin(np.linspace(0, np.pi, len(span))))
            return self._stroke(
                side * (EYE_X + EYE_HALF_WIDTH * span), np.interp(span, across, curve), taper, side, tile
            )

        brow = EYE_LINE + features.brow_height + features.brow_arch * arch**2 + features.brow_tilt * across
        brow += 0.003 * (smile - blink)
        return [
            *parts,
            along(lower - 0.0006, -0.35, 0.85, 0.0010, self.lip),
            along(upper + 0.0085, -0.75, 0.35, 0.0008, self.crease),
            along(brow, -0.9, 0.98, features.brow_width, self.brow),
        ]

    def _mouth(self, smile: float, mouth: float) -> list[Surface]:
        across, arch = -np.cos(self.sweep), np.abs(np.sin(self.sweep))
        x = across * (self.features.mouth_width + 0.008 * smile)
        line = MOUTH_LINE + (0.0032 + 0.0026 * smile) * across**2 + 0.001 * smile
        upper = line + 0.0035 * mouth * arch
        lower = line - (0.0003 + 0.0085 * smile + 0.0080 * mouth) * arch
        width = 0.0009 + 0.0005 * arch
        return [
            self._fill(x, lower, upper, self.mouth),
            self._stroke(x, upper, width, 1, self.lip),
            self._stroke(x, lower, width * 0.6, 1, self.lip),
        ]

    def _fill(self, x: np.ndarray, lower: np.ndarray, upper: np.ndarray, tile: Tile) -> Surface:
        y = np.linspace(lower, upper, 4)
        return Surface(on_face(self.features, np.broadcast_to(x, y.shape), y, FILL), tile, {"head": 1.0})

    def _stroke(self, x: np.ndarray, y: np.ndarray, width: np.ndarray, side: int, tile: Tile) -> Surface:
        """A line that thickens upwards from a curve, which runs away from the nose on that side."""
        run, rise = np.gradient(x), np.gradient(y)
        reach = np.outer([-0.15, 0.85], side * width / np.hypot(run, rise))
        return Surface(on_face(self.features, x - rise * reach, y + run * reach, LINE), tile, {"head": 1.0})


def _eye_tile(look: Look) -> Tile:
    tile = Tile("#ffffff", (256, 256), u=(-0.03, 0.03), v=(-0.026, 0.026))
    tile.paint("#cfc6e8", ramp(tile.v + 18 * tile.u**2, 0.010, 0.014))  # the lid's shadow
    iris, dark = tile.oval(0, -0.0005, 0.0198, 0.0240), deepen(look.eyes, 1.5) * 0.5
    inside = iris < 0.91
    tile.paint(dark, iris < 1).paint(look.eyes, inside * ramp(tile.v, 0.016, -0.004))
    tile.paint(look.eye_glow, inside * ramp(tile.oval(0, -0.018, 0.017, 0.015), 1.05, 0.25))
    rays = np.cos(np.arctan2(tile.u, tile.v) * 17) > 0.55
    tile.paint(look.eyes, 0.35 * (rays & (iris > 0.5) & (iris < 0.76) & (tile.v < 0)))
    tile.paint(dark * 0.6 + rgb(look.eyes) * 0.15, ramp(tile.oval(0, 0.001, 0.0078, 0.0108), 1.05, 0.92))
    tile.paint("#ffb8e0", 0.55 * (tile.oval(0.0095, 0.008, 0.0032, 0.0042) < 1))
    for u, v, size in ((-0.0075, 0.0085, 0.0054), (0.0085, -0.0095, 0.0025), (-0.0115, 0.0005, 0.0014)):
        tile.paint("#ffffff", tile.oval(u, v, size, size * 1.08) < 1)
    return tile


def _mouth_tile() -> Tile:
    tile = Tile("#c93c5a", (64, 64), u=(-1, 1))
    return tile.paint("#ff8f9c", tile.oval(0, 0, 0.62, 0.58) < 1).stripe("#ffffff", 0.9, 2)
