"""Every named pose, each held by a dancer who otherwise stands at rest."""

from typing import Any

from banwu.errors import BanwuError
from banwu.library.authoring.compiler import compile_move
from banwu.library.authoring.move_file import Definitions, WrittenMove
from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion.legs import solve
from banwu.motion.track import Track


def held_poses(definitions: Definitions) -> dict[str, dict[str, Track]]:
    """By table and name, one pose each. The left arm or foot takes the pose."""
    return {
        "arm": {name: _held(definitions, arms=f"{name}/down") for name in definitions.arms},
        "body": {name: _held(definitions, body=name) for name in definitions.bodies},
        "step": {name: _held(definitions, feet=f"L.{name}") for name in definitions.steps},
        "face": {name: _held(definitions, face=name) for name in definitions.faces},
    }


def _held(definitions: Definitions, **row: Any) -> Track:
    one_count = WrittenMove(role="bow", feel="smooth", **row)  # a bow needs no whole bar, and does not loop
    try:
        _, rig = compile_move("pose", one_count, definitions)
    except ValueError as error:
        raise BanwuError(f"the pose {', '.join(row.values())!r} cannot be drawn: {error}") from error
    return solve(rig)[FRAMES_PER_COUNT]
