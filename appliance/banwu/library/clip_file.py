"""The .clip file, which holds one imported capture or generated phrase in a pack.

It has the frames once, the moves that are cut from them, and any pins. Equal captures give equal bytes.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace

from banwu.errors import BanwuError, FileError
from banwu.files import replacing
from banwu.fingerprint import fingerprint
from banwu.library.move import Move, MoveLibrary, Pin
from banwu.motion.rig import COLUMNS, Rig
from banwu.terms import EMBEDDING_SIZE
from banwu.text import read_limited

SUFFIX = ".clip"
FORMAT = 1
LARGEST = 32 << 20  # bytes, packed or not; an hour at 180 counts a minute
QUICKEST = 2000  # counts a minute
LARGEST_MEASURE = 100  # of any other number about a move: metres, radians or shares


@dataclass(frozen=True, eq=False)
class Clip:
    frames: np.ndarray  # [frames, COLUMNS], in fixed point
    moves: tuple[Move, ...]  # each with a window onto the frames
    pins: tuple[Pin, ...] = ()

    def numbered(self, first_frame: int, first_row: int) -> Iterator[Move]:
        """The moves as a library has them, with this many frames and rows of captures before them."""
        for move in self.moves:
            assert move.window
            yield replace(move, first_frame=first_frame, window=replace(move.window, row=first_row + move.window.row))
            first_frame += move.frame_count

    def library(self) -> MoveLibrary:
        return MoveLibrary(tuple(self.numbered(0, 0)), np.zeros((0, COLUMNS), np.float16), "", self.frames, self.pins)


class _Version(Struct):
    format: int


class _File(_Version):
    moves: tuple[Move, ...]
    pins: tuple[Pin, ...]
    frames: bytes  # each column's changes from frame to frame, as little-endian int16, deflated


def save_clip(clip: Clip, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(encode_clip(clip))


def keep_aside(path: Path) -> Path:
    """Copy a clip that is about to be replaced to a name that no pack reads. Equal clips share one copy."""
    content = read_limited(path, LARGEST)
    kept = path.with_name(f"{path.name}.replaced-{fingerprint([content])[:6]}")
    with replacing(kept) as scratch:
        scratch.write_bytes(content)
    return kept


def load_clip(path: Path) -> Clip:
    content = read_limited(path, LARGEST)
    try:
        return decode_clip(content)
    except BanwuError as error:
        raise FileError(path, str(error)) from error


def clip_path(pack: Path, name: str) -> Path:
    return pack / "clips" / (name + SUFFIX)


def encode_clip(clip: Clip) -> bytes:
    changes = np.diff(clip.frames, axis=0, prepend=np.int16(0)).astype("<i2")
    return msgspec.msgpack.encode(_File(FORMAT, clip.moves, clip.pins, zlib.compress(changes.T.tobytes())))


def decode_clip(content: bytes, largest: int = LARGEST) -> Clip:
    """Raises BanwuError, with a cause that reads on from a file's name."""
    try:
        version = msgspec.msgpack.decode(content, type=_Version).format
        if version != FORMAT:
            raise BanwuError(f"is in format {version}, and this release reads format {FORMAT}")
        file, inflater = msgspec.msgpack.decode(content, type=_File), zlib.decompressobj()
        changes = np.frombuffer(inflater.decompress(file.frames, largest), "<i2").reshape(COLUMNS, -1)
    except (ValueError, RecursionError, zlib.error) as error:
        raise BanwuError(f"is damaged: {error}") from error
    counts = {move.name: move.counts for move in file.moves if _lies_within(move, changes.shape[1])}
    pinned = all(pin.move in counts and len(pin.counts) in (0, counts[pin.move]) for pin in file.pins)
    if not (inflater.eof and pinned and len(counts) == len(file.moves)):
        raise BanwuError("is damaged: its moves do not fit its frames")
    frames = changes.T.cumsum(0, dtype=np.int16)
    has_rotations = Rig(frames).turns.any(-1).all()
    if not (has_rotations and all(map(_is_measured, file.moves)) and all(map(is_timed, file.pins))):
        raise BanwuError("is damaged: it holds numbers that no dance has")
    return Clip(frames, file.moves, file.pins)


def _lies_within(move: Move, frames: int) -> bool:
    has_whole_steps = move.every in (1, 3) and move.counts > 0 and move.counts % move.every == 0
    if not has_whole_steps or move.window is None:
        return False
    has_its_tags = len(move.accents) == 2 * move.counts and len(move.meters) > 0
    has_a_whole_embedding = len(move.embedding) in (0, EMBEDDING_SIZE)
    return has_its_tags and has_a_whole_embedding and 0 <= move.window.row <= frames - move.frame_count


def _is_measured(move: Move) -> bool:
    assert move.window
    numbers = (move.artistry, move.vigour, *move.accents, *move.travel, *move.embedding, *astuple(move.window)[1:])
    tempi = (*move.tempo, move.own_tempo or 1)
    return all(abs(number) <= LARGEST_MEASURE for number in numbers) and all(1 <= each <= QUICKEST for each in tempi)


def is_timed(pin: Pin) -> bool:
    """Its counts run forwards, from about the song's start."""
    steps = pairwise((-60, *pin.counts, 86400))
    return 1 <= pin.tempo <= QUICKEST and all(after - before >= 60 / QUICKEST for before, after in steps)
