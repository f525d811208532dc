"""A move, authored or captured, and a library of them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from banwu.errors import BanwuError
from banwu.motion.placing import expanded, place
from banwu.motion.rig import COLUMNS, Rig
from banwu.terms import Genre, Label, Meter, Style

FRAMES_PER_COUNT = 16
FILL_DURATIONS = (20, 15, 10, 5, 2, 1)  # seconds

# A `build` leads into a chorus; a `walk` carries a dancer to another place. A `fill` is a captured clip that only the
# `fill` selectors take, a `routine` is danced only where a pin says, and a `gesture` takes over the arms, head and face
# on a sung word.
Role = Literal["dance", "entrance", "build", "ending", "bow", "walk", "idle", "fill", "routine", "gesture"]
# A `distinct` move suits only its own styles, and a `plain` one looks right in any. A `tender` one is distinct, and
# looks wrong over a driving beat.
Character = Literal["distinct", "plain", "tender"]


class Tags(Struct, frozen=True, kw_only=True):
    """What a person says of a move."""

    name: str
    family: str
    role: Role
    meters: tuple[Meter, ...]
    styles: tuple[Style, ...]
    sections: tuple[Label, ...]
    counts: int
    artistry: float  # 0 to 1
    every: int = 1  # counts to a step; the frames, the lead-in and a seam are measured in steps
    tempo: tuple[float, float] | None = None  # counts a minute; never faster than its speed allows
    own_tempo: float = 0  # at which it was captured
    embedding: tuple[float, ...] = ()  # of the music that it was captured to
    model: str = ""  # that made the embedding
    music_accents: tuple[float, ...] = ()  # of that music, 0 to 1 for each half count
    character: Character = "distinct"
    genres: tuple[Genre, ...] = ()  # whose songs prefer it
    exclusive: bool = False  # to songs of those genres
    words: tuple[str, ...] = ()  # that call for a gesture,
    unless: tuple[str, ...] = ()  # except within one of these


class Window(Struct, frozen=True, array_like=True):
    """Where a captured move lies in its capture. Bars, phrases and fills are windows onto the same frames."""

    row: int  # of its first frame
    x: float  # this point of the capture's floor is the move's origin,
    z: float
    heading: float  # and this direction, in radians to the left, is the audience's


class Pin(Struct, frozen=True, kw_only=True):
    """A routine that belongs to one song."""

    song: str  # the id of its file's content
    recording: str = ""  # the id of its sound alone, which outlasts a change of tags; older pins have none
    move: str
    choruses: bool  # or else the whole song
    tempo: float  # counts a minute, as it was captured
    counts: tuple[float, ...] = ()  # when they land, if it was captured to this very recording
    printed: bytes = b""  # its song's print, by which it finds other encodings; older pins have none
    start: float = 0.0  # seconds into the song's file at which the file that it was pinned to would begin
    sequence: tuple[str, ...] = ()  # written moves that are danced in turn and round again; `move` is the first

    @property
    def moves(self) -> tuple[str, ...]:
        return self.sequence or (self.move,)

    def is_for(self, ids: Collection[str]) -> bool:
        """Whether it belongs to the song that is known by these ids."""
        return any(own in ids for own in (self.song, self.recording) if own)


class Move(Tags, frozen=True, kw_only=True):
    """Tags, and what is measured from the frames.

    The frames lie in beat time, from one count before the first (the lead-in) to one after the last (the lead-out).
    The point between the feet starts at the origin.
    """

    tempo: tuple[float, float]
    first_frame: int  # in the library's frames
    vigour: float  # metres that the mean joint covers in a count
    accents: tuple[float, ...]  # 0 to 1 for each half count: how much movement arrives on it
    travel: tuple[float, float]  # x and z of the point between the feet, on the last count
    steps: int
    interruptible: bool  # it faces front with uncrossed feet on every count, so it can be cut or held on any
    window: Window | None = None

    @property
    def frame_count(self) -> int:
        return (self.counts // self.every + 1) * FRAMES_PER_COUNT + 1


@dataclass(frozen=True, eq=False)
class MoveLibrary:
    moves: tuple[Move, ...]
    frames: np.ndarray  # [frames, rig COLUMNS and then those of `renditions`], float16, mapped from disk
    version: str  # changes with any move
    # The frames of every .clip file, in fixed point. They are mapped from disk too.
    captured_frames: np.ndarray = field(default_factory=lambda: np.zeros((0, COLUMNS), np.int16))
    pins: tuple[Pin, ...] = ()
    generator: bytes = field(default=b"", repr=False)  # a pack's own network for `generate`, as ONNX

    @cached_property
    def _named(self) -> dict[str, Move]:
        return {move.name: move for move in self.moves}

    @cached_property
    def _windows(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Of each captured move: its first frame, its row of `captured_frames`, and its origin and heading."""
        table = np.array([(move.first_frame, *astuple(move.window)) for move in self.moves if move.window])
        table = table[table[:, 0].argsort()]
        return table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2:].astype(np.float32)

    def __getitem__(self, name: str) -> Move:
        if name not in self._named:
            raise BanwuError(f"there is no move named {name!r}; `banwu moves list` has the names")
        return self._named[name]

    def rig(self, move: Move) -> Rig:
        return self.poses(np.arange(move.frame_count) + move.first_frame, False)

    def poses(self, frames: np.ndarray, mirrored: np.ndarray | bool) -> Rig:
        """Whole frames of the library, each mirrored or not. Captured moves' frames are numbered on from `frames`."""
        authored = frames < len(self.frames)
        if authored.all():
            rig = Rig(self.frames[frames, :COLUMNS].astype(np.float32))
        else:
            rig = Rig.blank(len(frames))
            rig.values[authored] = self.frames[frames[authored], :COLUMNS]
            rig.values[~authored] = self._captured(frames[~authored]).values
        rig.mirror(mirrored)
        return rig

    def _captured(self, frames: np.ndarray) -> Rig:
        firsts, rows, places = self._windows
        which = np.searchsorted(firsts, frames, "right") - 1
        rig = expanded(self.captured_frames[rows[which] + frames - firsts[which]])
        place(rig, places[which, :2], places[which, 2])
        return rig


def frames_at(moves: Iterable[Move], counts: Iterable[int]) -> np.ndarray:
    """The library's frame for a count of each move: 0 is its first count, and -1 starts its lead-in."""
    pairs = zip(moves, counts, strict=True)
    return np.array([move.first_frame + (count // move.every + 1) * FRAMES_PER_COUNT for move, count in pairs], int)
