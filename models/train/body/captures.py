"""The captures that the body learns from, on our skeleton and in beat time, and their splits."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from banwu.library.capture.request import Request
from banwu.library.capture.timing import time_capture
from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion import quaternion as q
from banwu.motion.formats.reading import read_captures
from banwu.motion.placing import headings
from banwu.motion.retarget.bones import match_bones
from banwu.motion.retarget.figure import figure_of
from banwu.motion.retarget.grounding import level
from banwu.motion.retarget.posing import pose
from banwu.motion.retarget.repair import FPS, junk_frames, repaired, resampled
from banwu.motion.rig import Rig
from banwu.motion.smoothing import blurred

SETS = ("aistpp-retargeted", "aistpp-original", "cmu-salsa", "cmu-solo")  # their terms allow shipped weights
FACING_COUNTS = 4  # either way, over which the hips' heading is averaged into the way that the dancer faces

Split = Literal["train", "validation", "test"]
_HELD_OUT: dict[int, Split] = {0: "test", 1: "test", 2: "validation"}  # by the last digit of a routine's hash


@dataclass(frozen=True, eq=False)
class CountedCapture:
    """Its first frame lies on a count."""

    routine: str  # captures of the same steps share it
    rig: Rig
    tempo: float
    has_music: bool  # or else its tempo is estimated from its movement

    @property
    def split(self) -> Split:
        return _HELD_OUT.get(zlib.crc32(self.routine.encode()) % 10, "train")

    def facing(self) -> np.ndarray:
        return blurred(np.unwrap(headings(self.rig)), FACING_COUNTS * FRAMES_PER_COUNT)

    def mirrored(self) -> "CountedCapture":
        rig = Rig(self.rig.values.copy())
        rig.mirror(True)
        return CountedCapture(self.routine, rig, self.tempo, self.has_music)


def read_all(folder: Path) -> list[CountedCapture]:
    return [_counted(path) for name in SETS for path in sorted((folder / name).iterdir())]


def routine_of(name: str) -> str:
    """What must stay within one split.

    In AIST++ several dancers perform each numbered routine of a genre. In CMU's salsa, subjects 60 and 61 are the two
    halves of a couple. CMU's other subjects repeat themselves from take to take.
    """
    parts = name.split("_")
    if parts[-1].startswith("ch"):
        return f"{parts[0]} {parts[-1]}"
    subject, take = parts[-2:]
    return f"salsa {take}" if subject in ("60", "61") else f"subject {subject}"


def _counted(path: Path) -> CountedCapture:
    (capture,) = read_captures(path)
    figure = figure_of(capture, match_bones(capture, {}), capture.fps or FPS)
    junk = junk_frames(figure)
    mended, _, _ = repaired(figure, junk)
    timing = time_capture(capture, mended, junk / figure.fps, Request())
    inside = timing.frame_times()[FRAMES_PER_COUNT:-FRAMES_PER_COUNT]
    rig = Rig(resampled(pose(mended).values, inside * FPS))
    rig.turns[:] = q.unit(rig.turns)
    level(rig, timing.tempo / 60 * FRAMES_PER_COUNT)
    return CountedCapture(routine_of(path.stem), rig, timing.tempo, capture.tempo is not None)
