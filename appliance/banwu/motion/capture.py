"""A motion capture as its file has it, with its own joints, unit and axes, before it is fitted to our skeleton."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from banwu.motion import quaternion as q

LONGEST = 1200.0  # seconds
MOST_POSES = 12_000_000  # frames × joints; a quarter of an hour of 100 joints at 120 a second
MOST_JOINTS = 10_000  # a scene's props count too
SLOWEST, FASTEST = 2.0, 2000.0  # frames a second


@dataclass(frozen=True, eq=False)
class Capture:
    """A capture of joint positions alone has no turns, rest pose or parents."""

    joints: tuple[str, ...]
    places: np.ndarray  # [frames, joints, 3]; not finite where a marker was lost
    fps: float | None  # None where the file does not say
    turns: np.ndarray | None = None  # [frames, joints, 4]: on the stage, from the rest pose
    rest: np.ndarray | None = None  # [joints, 3]
    parents: tuple[int, ...] = ()  # a parent comes before its children; a root has -1
    name: str = ""  # among the captures of one file
    up: np.ndarray | None = None  # where the format fixes it
    bones: Mapping[str, int] = field(default_factory=dict)  # our bones' joints, where the file names them
    start: float | None = None  # the time in its music of the first frame
    tempo: float | None = None
    face: Mapping[str, np.ndarray] = field(default_factory=dict)  # [frames] for each of our channels that it moves


def check_size(frames: float, joints: int, fps: float | None) -> None:
    """Readers ask before they allocate. Like them, it raises ValueError."""
    if fps is not None and not SLOWEST <= fps <= FASTEST:
        raise ValueError(f"its {fps:g} frames a second are not between {SLOWEST:g} and {FASTEST:g}")
    if joints > MOST_JOINTS:
        raise ValueError(f"it has more than {MOST_JOINTS:,} joints: export the dancer alone")
    if not frames * joints <= MOST_POSES or (fps and frames / fps > LONGEST):
        raise ValueError(f"it is longer than {LONGEST / 60:g} minutes or {MOST_POSES:,} joint poses: split it")


def repeated_pose(pose: np.ndarray, frames: int) -> np.ndarray:
    """[frames, joints, n], to be filled joint by joint. Frames lie side by side in memory, which halves the work."""
    return np.array(np.broadcast_to(pose, (frames, *pose.shape)), order="F")


def articulate(parents: Sequence[int], offsets: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Places and turns on the stage, from [..., joints, 3] offsets and [..., joints, 4] turns against the parents."""
    places, world = np.array(offsets, np.float32, order="F"), np.array(turns, np.float32, order="F")
    depths, parent_of = np.zeros(len(parents), int), np.array(parents)
    for joint, parent in enumerate(parents):
        depths[joint] = depths[parent] + 1 if parent >= 0 else 0
    for depth in range(1, depths.max() + 1):
        level = np.flatnonzero(depths == depth)
        above = parent_of[level]
        places[..., level, :] = places[..., above, :] + q.rotate(world[..., above, :], places[..., level, :])
        world[..., level, :] = q.multiply(world[..., above, :], world[..., level, :])
    return places, world
