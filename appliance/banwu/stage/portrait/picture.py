"""An avatar's head and chest, seen from the front and shaded like a toon."""

from collections.abc import Iterator
from io import BytesIO

import numpy as np
from PIL import Image

from banwu.errors import BanwuError
from banwu.motion import quaternion as q
from banwu.stage.portrait.figure import Figure, Part, load_figure

SIZE = 256  # pixels a side
OVERSAMPLING = 2
CANVAS = SIZE * OVERSAMPLING
BATCH = 200_000  # pixels that are tried at a time, which bounds the memory
LEAST_COVER = 0.005  # of the picture; with less there is no avatar to be seen
WAIST = 0.6  # of the way from the head joint to the hips, where the picture ends
HEADROOM = 1.06  # times the height of what is shown
LIGHT = q.unit(np.array([-0.45, 0.6, 1]))
SHADE = np.array([0.86, 0.8, 0.9])
INK, OUTLINE_STEP = 0.5, 0.04  # an outline keeps this much colour, where the depth leaps by this share of the picture
BACKDROP = np.array([(0.80, 0.74, 0.98), (0.99, 0.84, 0.92)])  # at the top and the bottom


def portrait(vrm: bytes) -> bytes:
    """A PNG. Raises BanwuError, with the cause, for a file that cannot be loaded or that shows nothing."""
    try:
        with np.errstate(all="ignore"):
            colours = _draw(load_figure(vrm))
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        raise BanwuError("its meshes or bones are damaged") from error
    file = BytesIO()
    Image.fromarray((255 * colours.clip(0, 1)).astype(np.uint8)).reduce(OVERSAMPLING).save(file, "PNG")
    return file.getvalue()


def _draw(figure: Figure) -> np.ndarray:
    """[CANVAS, CANVAS, RGB]."""
    head, hips = figure.joints["head"], figure.joints["hips"]
    top = max((part.points[:, 1].max() for part in figure.parts if len(part.points)), default=head[1])
    bottom = head[1] + WAIST * (hips[1] - head[1])
    side = HEADROOM * (top - bottom)
    corner = np.array([head[0] - side / 2, bottom + side, head[2]])

    colours = np.repeat(np.linspace(BACKDROP[0], BACKDROP[1], CANVAS), CANVAS, axis=0)
    nearness = np.full(CANVAS * CANVAS, -np.inf)
    for part in figure.parts if side > 0 else ():
        _paint(part, (part.points - corner) / side * (CANVAS, -CANVAS, 1), colours, nearness)
    if np.isfinite(nearness).mean() < LEAST_COVER:
        raise BanwuError("it has nothing to draw")

    depths = nearness.reshape(CANVAS, CANVAS)
    around = np.pad(depths, 1, "edge")
    farthest = np.min([around[2:, 1:-1], around[:-2, 1:-1], around[1:-1, 2:], around[1:-1, :-2]], axis=0)
    colours[(depths - farthest > OUTLINE_STEP).ravel()] *= INK
    return colours.reshape(CANVAS, CANVAS, 3)


def _paint(part: Part, points: np.ndarray, colours: np.ndarray, nearness: np.ndarray) -> None:
    """Paint a part wherever it is the nearest so far. Its `points` are (column, row, nearness)."""
    values = np.column_stack([points[:, 2], part.normals @ LIGHT, part.uv])
    rows, columns, _ = part.texture.shape
    tint = part.tint ** (1 / 2.2)  # glTF's factors are linear, and its textures are sRGB
    for pixels, corners, shares in _covered_pixels(points[:, :2], part.triangles, part.is_two_sided):
        near, light, u, v = np.einsum("pc,pcv->vp", shares, values[corners])
        texels = part.texture[np.floor(v * rows).astype(int) % rows, np.floor(u * columns).astype(int) % columns]
        colour = texels / 255 * tint
        near[(colour[:, 3] < 0.5) & (not part.is_opaque)] = -np.inf
        np.maximum.at(nearness, pixels, near)
        seen = (near == nearness[pixels]) & np.isfinite(near)
        shade = np.clip((0.12 - light[seen, None]) * 8, 0, 1)
        colours[pixels[seen]] = colour[seen, :3] * (1 + shade * (SHADE - 1))


def _covered_pixels(
    points: np.ndarray, triangles: np.ndarray, is_two_sided: bool
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """In batches: each pixel that a triangle covers, that triangle's three vertices, and the share of each."""
    corners = points[triangles]
    areas = _cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    first = np.ceil(corners.min(1) - 0.5).clip(0, CANVAS).astype(int)
    sizes = np.ceil(corners.max(1) - 0.5).clip(0, CANVAS).astype(int) - first
    shows = areas != 0 if is_two_sided else areas < 0  # rows run downward, so a front face turns clockwise
    counts = np.where(shows, sizes.prod(1), 0)
    ends = counts.cumsum()
    for start in range(0, counts.sum(), BATCH):
        tries = np.arange(start, min(start + BATCH, ends[-1]))
        triangle = np.searchsorted(ends, tries, "right")
        row, column = np.divmod(tries - (ends - counts)[triangle], sizes[triangle, 0])
        pixels = first[triangle] + np.column_stack([column, row])
        ways = corners[triangle] - (pixels[:, None] + 0.5)
        shares = _cross(np.roll(ways, -1, axis=1), np.roll(ways, -2, axis=1)) / areas[triangle, None]
        inside = (shares >= 0).all(1)
        yield pixels[inside] @ (1, CANVAS), triangles[triangle[inside]], shares[inside]


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
