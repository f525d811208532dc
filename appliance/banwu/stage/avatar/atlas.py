"""Textures: each part paints a tile of its own in its own coordinates, and the tiles are packed into one atlas."""

from collections.abc import Iterable
from io import BytesIO
from typing import Self

import numpy as np
from PIL import Image, ImageColor

Colour = str | np.ndarray
Span = tuple[float, float]

SIZE = 1024
MARGIN = 4  # pixels round a tile, so that smaller mipmaps do not bleed
OVERSAMPLING = 2  # smooths the edges of masks
AROUND = (-np.pi, np.pi)  # the angle round a tube, from its front
COOL_SHADE, WARM_SHADE = "#cfc4ee", "#f7d3d2"
SHADE_GAMMA = 1.25  # shadows are richer in colour, not just darker


def rgb(colour: Colour) -> np.ndarray:
    return np.array(ImageColor.getrgb(colour)) / 255 if isinstance(colour, str) else colour


def deepen(colour: Colour, amount: float) -> np.ndarray:
    """A darker and richer tone of a colour."""
    return rgb(colour) ** (1 + amount) * (1 - 0.16 * amount)


class Tile:
    """A picture whose pixels know their coordinates, `u` and `v`, so that masks can be written as formulas."""

    def __init__(
        self,
        colour: Colour,
        size: tuple[int, int] = (32, 32),
        u: Span = AROUND,
        v: Span = (0, 1),
        shade: str = COOL_SHADE,
        outline: float = 1,
    ) -> None:
        self.size, self.spans, self.shade, self.outline = np.array(size), np.array([u, v]), shade, outline
        pixels = [(np.arange(side * OVERSAMPLING) + 0.5) / OVERSAMPLING for side in size]
        shares = [(along - MARGIN) / (side - 2 * MARGIN) for along, side in zip(pixels, size, strict=True)]
        self.u, self.v = np.meshgrid(
            *(low + along * (high - low) for along, (low, high) in zip(shares, (u, v), strict=True))
        )
        self.pixels = np.broadcast_to(rgb(colour), (*self.u.shape, 3)).astype(np.float32)

    def paint(self, colour: Colour, mask: np.ndarray) -> Self:
        """`colour` is one colour, and `mask` has its strength at each pixel."""
        touched = np.nonzero(mask > 0)
        self.pixels[touched] += (rgb(colour) - self.pixels[touched]) * np.minimum(mask[touched], 1)[:, None]
        return self

    def stripe(self, colour: Colour, low: float, high: float) -> Self:
        return self.paint(colour, (self.v > low) & (self.v < high))

    def oval(self, u: float, v: float, half_width: float, half_height: float) -> np.ndarray:
        """Each pixel's distance from a centre, where 1 is the oval's edge."""
        return np.hypot((self.u - u) / half_width, (self.v - v) / half_height)


class Atlas:
    def __init__(self, tiles: Iterable[Tile]) -> None:
        self.corners: dict[Tile, tuple[int, int]] = {}
        x = y = shelf = 0
        for tile in sorted(dict.fromkeys(tiles), key=lambda tile: -tile.size[1]):
            if x + tile.size[0] > SIZE:
                x, y, shelf = 0, y + shelf, 0
            self.corners[tile] = (x, y)
            x, shelf = x + tile.size[0], max(shelf, tile.size[1])
        if y + shelf > SIZE:
            raise ValueError("the tiles do not fit the atlas")

    def locate(self, tile: Tile, uv: np.ndarray) -> np.ndarray:
        """Turn a tile's own coordinates into texture coordinates."""
        shares = np.clip((uv - tile.spans[:, 0]) / np.diff(tile.spans).T, 0, 1)
        return (self.corners[tile] + shares * (tile.size - 2 * MARGIN) + MARGIN) / SIZE

    def pictures(self, size: int) -> list[bytes]:
        """PNGs of the lit colour, the shaded colour and the width of the outline."""
        layers = [Image.new("RGB", (SIZE, SIZE), "white") for _ in range(3)]
        for tile, corner in self.corners.items():
            shaded = tile.pixels**SHADE_GAMMA * rgb(tile.shade).astype(np.float32)
            for layer, pixels in zip(layers, (tile.pixels, shaded, np.full_like(shaded, tile.outline)), strict=True):
                layer.paste(Image.fromarray((pixels * 255).round().astype(np.uint8)).reduce(OVERSAMPLING), corner)
        files = [BytesIO() for _ in layers]
        for layer, file, side in zip(layers, files, (size, size, SIZE // MARGIN), strict=True):
            layer.reduce(SIZE // side).save(file, "PNG")
        return [file.getvalue() for file in files]
