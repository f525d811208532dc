"""A sheet of named poses, for a choreographer to choose from."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from banwu.motion.skeleton import CHANNEL
from banwu.motion.track import Track
from banwu.stage.contact_sheet import (
    FLOOR,
    FRONT_WIDTH,
    INK,
    OVERSAMPLE,
    PAPER,
    PIXELS,
    ROW_HEIGHT,
    RULE,
    SIDE_WIDTH,
    SKIN,
    draw_front_and_side,
    figure_points,
)

COLUMNS = 10
SCALE = PIXELS * OVERSAMPLE  # pixels a metre
CELL_WIDTH, CELL_HEIGHT = SCALE * (FRONT_WIDTH + SIDE_WIDTH), SCALE * ROW_HEIGHT
FACE_RADIUS = 0.6 * SCALE


def write_pose_sheet(tables: Mapping[str, Mapping[str, Track]], path: Path) -> None:
    """Each table starts a row. A pose of the table `face` is drawn close up, and any other as a whole figure."""
    rows = [math.ceil(len(poses) / COLUMNS) for poses in tables.values()]
    image = Image.new("RGB", (round(CELL_WIDTH * COLUMNS), round(CELL_HEIGHT * sum(rows))), PAPER)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(14 * OVERSAMPLE)
    for number, (table, poses) in enumerate(tables.items()):
        for place, (name, pose) in enumerate(poses.items()):
            row, column = divmod(place, COLUMNS)
            left, top = CELL_WIDTH * column, CELL_HEIGHT * (sum(rows[:number]) + row)
            if table == "face":
                _draw_face(pen, pose.channels, np.array([left + CELL_WIDTH / 3, top + CELL_HEIGHT / 2]))
            else:
                draw_front_and_side(pen, figure_points(pose)[None], left, top + SCALE * FLOOR)
            pen.rectangle((left, top, left + CELL_WIDTH, top + CELL_HEIGHT), outline=RULE, width=OVERSAMPLE)
            pen.text((left + 8, top + 4), f"[{table}] {name}", INK, font)
    image.reduce(OVERSAMPLE).save(path, "PNG")


def _draw_face(pen: ImageDraw.ImageDraw, channels: np.ndarray, centre: np.ndarray) -> None:
    def pixels(*points: tuple[float, float]) -> list[float]:
        """From shares of the face's radius, rightwards and downwards."""
        return (centre + FACE_RADIUS * np.array(points)).ravel().tolist()

    pen.ellipse(pixels((-1, -1), (1, 1)), SKIN)
    for blink, x in (("leftBlink", 0.38), ("rightBlink", -0.38)):
        half_height = 0.02 + 0.14 * (1 - np.clip(channels[CHANNEL[blink]], 0, 1))
        pen.ellipse(pixels((x - 0.13, -0.2 - half_height), (x + 0.13, -0.2 + half_height)), INK)
    smile, mouth = channels[CHANNEL["smile"]], channels[CHANNEL["mouth"]]
    across = np.linspace(-1, 1, 9)
    upper_lip = [(0.35 * x, 0.45 - 0.2 * smile * x * x) for x in across]
    lower_lip = [(0.35 * x, 0.49 - 0.2 * smile * x * x + 0.35 * mouth * (1 - x * x)) for x in across[::-1]]
    pen.polygon(pixels(*upper_lip, *lower_lip), INK)
