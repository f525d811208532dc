"""Compiling a written move: its rows of named poses become frames."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from banwu.library.authoring.arms import Arm
from banwu.library.authoring.body.dancing import pulses_of, renditions_of
from banwu.library.authoring.body.hands import Hands
from banwu.library.authoring.curves import FEELS, INSIDE, Feel, through, timeline
from banwu.library.authoring.footwork import dance_feet
from banwu.library.authoring.move_file import Definitions, Face, Names, WrittenMove
from banwu.library.authoring.rows import Keyframe, keys_of, read_row, with_holds
from banwu.library.authoring.trunk import body_curve, pose_trunk
from banwu.library.move import Tags
from banwu.library.renditions import RigWithRenditions
from banwu.motion.rig import Rig
from banwu.motion.skeleton import CHANNEL
from banwu.terms import BEATS_PER_BAR

_ROWS = ("feet", "facing", "groove", "body", "head", "arms", "face")
_FACE = [CHANNEL[name] for name in ("smile", "mouth", "leftBlink", "rightBlink")]


def compile_move(name: str, written: WrittenMove, definitions: Definitions) -> tuple[Tags, RigWithRenditions]:
    """Raises ValueError, naming the row at fault."""
    cells = {}
    for row in _ROWS:
        with _blame(row):
            cells[row] = read_row(getattr(written, row), definitions.rows)
    counts = _count(written, written.every * max(map(len, cells.values())))
    feel, at = FEELS[written.feel], timeline(counts // written.every)
    if written.every > 1:
        feel = feel.stepping_once_a_bar()

    @contextmanager
    def keys(row: str) -> Iterator[list[Keyframe]]:
        with _blame(row):
            listed = keys_of(cells[row], counts // written.every, written.loops)
            yield listed if row == "feet" else with_holds(listed)

    with keys("facing") as row_keys:
        facing = _facing(row_keys, at, feel)
    with keys("feet") as row_keys:
        feet = dance_feet(row_keys, written.stance, definitions.steps, facing, at, feel)
    body = np.zeros(1)
    for row in ("groove", "body", "head"):
        with keys(row) as row_keys:
            body = body + body_curve(row_keys, definitions.bodies, at, feel)

    rig = Rig.blank(len(at))
    rig.balls[:], rig.feet[:] = feet.balls, feet.turns
    with keys("arms") as row_keys:
        arms = [Arm.read(row_keys, right, definitions.arms) for right in (False, True)]
        wrists = np.stack([arm.wrists(at, feel) for arm in arms], 1)
        shrug = pose_trunk(rig, body, feet, wrists, facing, feel, exact=written.trunk == "exact")
        for arm in arms:
            arm.pose(rig, shrug[:, int(arm.right)], at, feel)
    with keys("face") as row_keys:
        rig.channels[:, _FACE] = _face(row_keys, definitions.faces, at, feel)

    rig.shift(-rig[INSIDE].between_feet()[0])
    renditions = renditions_of(rig, facing, at, pulses_of(written))
    hands = Hands(rig, arms, at)
    for rendition in renditions:
        hands.restore(rendition)
    return written.tags(name, counts), RigWithRenditions.of(rig[INSIDE], [each[INSIDE] for each in renditions])


@contextmanager
def _blame(row: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{row}: {error}") from error


def _count(written: WrittenMove, longest: int) -> int:
    """The longest row's counts, in whole bars; an ending has one more, for its pose."""
    bars = {BEATS_PER_BAR[meter] for meter in written.meters}
    bar = bars.pop()
    if written.every > 1 and (written.every != bar or written.role == "ending"):
        raise ValueError("every: a cell is one count or, except in an ending, one bar")
    if written.role in ("idle", "bow"):
        return longest
    if bars:
        raise ValueError("meters: a move is in four or in three, not both")
    if written.role == "ending":
        if longest != bar + 1:
            raise ValueError(f"an ending has {bar + 1} counts, a bar and then its pose, not {longest}")
        return longest
    if longest % bar and longest > bar:
        raise ValueError(f"its longest row has {longest} counts, which is no whole number of bars of {bar}")
    return max(longest, bar)


def _facing(keys: list[Keyframe], at: np.ndarray, feel: Feel) -> np.ndarray:
    """Radians to the left. Each cell is reached by the shorter way round."""
    degrees = [float(key.cell) * (-1 if key.mirrored else 1) for key in keys]
    if not all(map(math.isfinite, degrees)):
        raise ValueError("a cell is no number of degrees")
    return through(np.array([key.count for key in keys]), np.unwrap(np.radians(degrees))[:, None], at, feel)[:, 0]


def _face(keys: list[Keyframe], faces: Names[Face], at: np.ndarray, feel: Feel) -> np.ndarray:
    def numbers(key: Keyframe) -> tuple[float, ...]:
        face = faces[key.cell]
        return (face.smile, face.mouth, *(face.eyes[::-1] if key.mirrored else face.eyes))

    return through(np.array([key.count for key in keys]), np.array([numbers(key) for key in keys], float), at, feel)
