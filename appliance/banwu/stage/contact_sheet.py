"""Contact sheets: a dance as rows of small figures, from the front and from the side."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from banwu.choreo.dance import Dance
from banwu.motion import quaternion as q
from banwu.motion.blend import sample
from banwu.motion.kinematics import forward
from banwu.motion.skeleton import BONE, SIDES, SKULL_CENTRE, TIPS
from banwu.motion.track import Track

PIXELS = 66  # a metre
OVERSAMPLE = 2
ROW_HEIGHT, FLOOR = 2.3, 2.2  # metres
FRONT_WIDTH, SIDE_WIDTH, GROUP_WIDTH = 1.7, 1.0, 7.6  # metres
COUNTS, GROUP_COUNTS, MOST_ROWS = 8, 3, 40
INK, PAPER, RULE, SKIN = "#30323d", "#fbfaf7", "#cfccc4", "#f2c9a5"
COLOURS = {"left": "#2f7fd1", "right": "#e0564c"}

Row = tuple[str, Dance, Sequence[float]]  # a caption, and the times to draw

_TIP = {name: len(BONE) + index for index, name in enumerate([*TIPS, "skull", "nose"])}
_LIMBS = [
    *((BONE[a], BONE[b], 0.17, INK) for a, b in (("hips", "chest"), ("chest", "upperChest"))),
    *((BONE["left" + part], BONE["right" + part], 0.11, INK) for part in ("UpperArm", "UpperLeg")),
    (BONE["upperChest"], BONE["head"], 0.06, INK),
    (_TIP["skull"], _TIP["skull"], 0.22, SKIN),
    (_TIP["nose"], _TIP["nose"], 0.05, INK),
    *(
        (BONE[side + a], BONE[side + b] if b else _TIP[side + a], width, colour or COLOURS[side])
        for side in SIDES
        for a, b, width, colour in (
            ("UpperArm", "LowerArm", 0.065, ""),
            ("LowerArm", "Hand", 0.055, ""),
            ("Hand", "", 0.05, "#d99a68"),
            ("UpperLeg", "LowerLeg", 0.11, ""),
            ("LowerLeg", "Foot", 0.08, ""),
            ("Foot", "Toes", 0.06, INK),
            ("Toes", "", 0.045, INK),
        )
    ),
]


def write_contact_sheet(dance: Dance, path: Path) -> None:
    """A row for each section: the first counts that the lead dances in it."""
    lead = [choice for choice in dance.plan if not choice.dancer]
    first_beat = dance.beats[0] if dance.beats else 0
    rows: list[Row] = []
    for section in dance.sections[:MOST_ROWS]:
        counts = [(count, c.move) for c in lead for count in c.counts if section.start - 0.05 <= count < section.end]
        dancing = [(count, name) for count, name in counts if count >= first_beat - 0.05] or counts
        if dancing:
            is_solo = len(dance.dancers) == 1
            shown = dancing[:COUNTS] if is_solo else dancing[:: math.ceil(len(dancing) / GROUP_COUNTS)]
            names = ", ".join(dict.fromkeys(name for _, name in shown))
            rows.append((f"{section.label} at {section.start:.0f} s: {names}", dance, [count for count, _ in shown]))
    draw_rows(rows or [("", dance, [0.0])], path)


def draw_rows(rows: Sequence[Row], path: Path) -> None:
    def cell(dance: Dance) -> float:
        return FRONT_WIDTH + SIDE_WIDTH if len(dance.dancers) == 1 else GROUP_WIDTH

    scale = PIXELS * OVERSAMPLE
    width = max(len(times) * cell(dance) for _, dance, times in rows)
    image = Image.new("RGB", (round(scale * width), round(scale * ROW_HEIGHT * len(rows))), PAPER)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(12 * OVERSAMPLE)
    for row, (caption, dance, times) in enumerate(rows):
        floor = scale * (row * ROW_HEIGHT + FLOOR)
        pen.line([(0, floor), (image.width, floor)], RULE, OVERSAMPLE)
        pen.text((8, floor - scale * FLOOR + 4), caption, INK, font)
        dancers = [figure_points(sample(track, dance.fps * np.array(times))) for track in dance.dancers]
        for column, bodies in enumerate(np.stack(dancers, 1)):
            left = scale * column * cell(dance)
            if len(bodies) > 1:
                from_above = bodies + bodies[:, :1, 2:] * (0, -0.12, 0) + (0, 0.08, 0)
                _draw(pen, from_above, left + scale * GROUP_WIDTH / 2, floor)
            else:
                draw_front_and_side(pen, bodies, left, floor)
    image.reduce(OVERSAMPLE).save(path, "PNG")


def figure_points(poses: Track) -> np.ndarray:
    """[..., joints and tips, 3]"""
    tips = [*TIPS.items(), ("head", (0, SKULL_CENTRE, 0)), ("head", (0, SKULL_CENTRE - 0.01, 0.1))]
    bones, offsets = [BONE[name] for name, _ in tips], np.array([offset for _, offset in tips])
    places, turns = forward(poses)
    return np.concatenate([places, places[..., bones, :] + q.rotate(turns[..., bones, :], offsets)], -2)


def draw_front_and_side(pen: ImageDraw.ImageDraw, bodies: np.ndarray, left: float, floor: float) -> None:
    """`bodies` are [1, joints and tips, 3], and `left` and `floor` are in pixels."""
    scale = PIXELS * OVERSAMPLE
    centred = bodies - bodies[:, :1] * (1, 0, 1)
    _draw(pen, centred, left + scale * FRONT_WIDTH / 2, floor)
    _draw(pen, centred[..., ::-1] * (1, 1, -1), left + scale * (FRONT_WIDTH + 0.35), floor)


def _draw(pen: ImageDraw.ImageDraw, bodies: np.ndarray, middle: float, floor: float) -> None:
    """Limbs as round-ended strokes, the farthest first."""
    scale = PIXELS * OVERSAMPLE
    bodies = bodies * (scale, -scale, 1) + (middle, floor, 0)
    strokes = [(body[a], body[b], scale * width, colour) for body in bodies for a, b, width, colour in _LIMBS]
    for a, b, width, colour in sorted(strokes, key=lambda stroke: stroke[0][2] + stroke[1][2]):
        pen.line([tuple(a[:2]), tuple(b[:2])], colour, round(width))
        for end in (a, b):
            pen.circle(tuple(end[:2]), width / 2, colour)
