"""BVH with VRM bone names: centimetres, Y up, the T-pose as its rest."""

from pathlib import Path

import msgspec
import numpy as np

from banwu.motion.skeleton import BONES, OFFSETS, PARENTS, TIPS
from banwu.motion.track import Track

CENTIMETRES = 100
BATCH = 200  # frames turned into text at once


def write_bvh(track: Track, fps: float, path: Path) -> None:
    lines, order = _joint(0, "")
    table = np.hstack([track.hips * CENTIMETRES, *(_degrees(track.rotations[:, bone]) for bone in order)])
    header = ["HIERARCHY", *lines, "MOTION", f"Frames: {len(track)}", f"Frame Time: {1 / fps:.10f}", ""]
    with path.open("wb") as file:
        file.write("\n".join(header).encode())
        for start in range(0, len(table), BATCH):
            # A JSON encoder prints numbers several times faster than np.savetxt does.
            rows = msgspec.json.Encoder().encode_lines(table[start : start + BATCH].round(3).tolist())
            file.write(rows.translate(bytes.maketrans(b",", b" "), delete=b"[]"))


def _degrees(rotations: np.ndarray) -> np.ndarray:
    """[frames, 3] about Z, X and Y, never jumping by a whole turn. Half angles stay exact in gimbal lock."""
    x, y, z, w = rotations.T.astype(float, order="C")
    half_sum, half_difference = np.arctan2(z + y, w + x), np.arctan2(z - y, w - x)
    about_x = 2 * np.arctan2(np.sqrt((z + y) ** 2 + (w + x) ** 2), np.sqrt((z - y) ** 2 + (w - x) ** 2)) - np.pi / 2
    degrees = np.degrees([half_sum + half_difference, about_x, half_sum - half_difference])
    return (degrees - 360 * np.rint(np.diff(degrees, prepend=0) / 360).cumsum(1)).T


def _joint(bone: int, indent: str) -> tuple[list[str], list[int]]:
    """A joint's lines with its descendants', and those bones in the order of their channels."""
    name, inner = BONES[bone], indent + "  "
    # Readers differ on whether the root's position adds to its offset or replaces it; at zero both agree.
    if bone == 0:
        kind, offset, moves = "ROOT", np.zeros(3), "6 Xposition Yposition Zposition"
    else:
        kind, offset, moves = "JOINT", OFFSETS[bone], "3"
    lines = [f"{indent}{kind} {name}", indent + "{", inner + _offset(offset)]
    lines.append(f"{inner}CHANNELS {moves} Zrotation Xrotation Yrotation")
    order = [bone]
    for child in (child for child, parent in enumerate(PARENTS) if parent == bone):
        child_lines, child_order = _joint(child, inner)
        lines += child_lines
        order += child_order
    if name in TIPS:
        lines += [inner + "End Site", inner + "{", f"{inner}  {_offset(TIPS[name])}", inner + "}"]
    return [*lines, indent + "}"], order


def _offset(metres: np.ndarray | tuple[float, float, float]) -> str:
    return "OFFSET " + " ".join(f"{CENTIMETRES * value + 0:.2f}" for value in metres)
