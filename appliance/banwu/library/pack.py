"""A pack: a folder of authored TOML files and captured clips, compiled once and then mapped from the cache."""

import io
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from itertools import accumulate, starmap
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import msgspec
import numpy as np
import platformdirs
from msgspec import Struct

from banwu.errors import FileError
from banwu.files import replacing, stamp_of
from banwu.fingerprint import code_fingerprint, fingerprint
from banwu.library import clip_file, pin_file
from banwu.library.authoring.body import network
from banwu.library.authoring.compiler import compile_move
from banwu.library.authoring.move_file import Definitions
from banwu.library.grooves import read_grooves
from banwu.library.measure import measure
from banwu.library.move import Move, MoveLibrary, Pin, Tags
from banwu.library.renditions import RigWithRenditions
from banwu.motion.rig import COLUMNS, Rig
from banwu.text import read_limited

STARTER = Path(str(files("banwu_moves")))
VOCABULARY = STARTER / "vocabulary"  # the poses and rows that every pack may use
COMPILED = STARTER / "compiled"  # by the wheel's build hook; passed over once the moves or the code are edited
GROOVES = STARTER / "grooves.generated"  # a clip, made by `python -m models.train.generator --grooves`
GENERATOR = "generator.onnx"
PACK_CODE = ("banwu.library", "banwu.motion")  # the packages that shape a compiled pack
LARGEST_FILE = 8 * 2**20  # bytes; about 20,000 moves


class _Index(Struct):
    version: str
    moves: tuple[Move, ...]
    pins: tuple[Pin, ...]
    generator: bytes


@dataclass(frozen=True)
class _Pack:
    texts: dict[Path, bytes]
    clips: list[str]  # paths
    generator: bytes
    pins: dict[Path, bytes]
    grooves: bytes  # only the starter pack has any

    @staticmethod
    def of(folder: Path) -> "_Pack":
        found = _files(folder)
        written = [Path(path) for path in found if path.lower().endswith(".toml")]
        clips = [path for path in found if path.lower().endswith(clip_file.SUFFIX)]
        generators = [read_limited(Path(path), LARGEST_FILE) for path in found if path.lower().endswith(GENERATOR)]
        if len(generators) > 1 or not all(generators):
            raise FileError(folder, f"has an empty {GENERATOR}, or more than one")
        pins = [Path(path) for path in found if path.lower().endswith(pin_file.SUFFIX)]
        pinned = {path: read_limited(path, LARGEST_FILE) for path in pins}
        grooves = read_limited(GROOVES, LARGEST_FILE) if folder == STARTER else b""
        return _Pack(_with_vocabulary(written) if written else {}, clips, b"".join(generators), pinned, grooves)

    def compiled(self) -> Iterator[tuple[Tags, RigWithRenditions]]:
        yield from _compile(self.texts)
        if self.grooves:
            yield from read_grooves(clip_file.decode_clip(self.grooves))

    def stamps(self) -> Iterator[bytes]:
        """They change when any file does. Clips are too many to read at every start."""
        yield from (*self.texts.values(), self.generator, *self.pins.values(), self.grooves)
        yield from (b"%d %d %d" % stamp for stamp in map(stamp_of, self.clips) if stamp)


def load_pack(folder: str | PathLike[str]) -> MoveLibrary:
    return load_packs([folder])


def load_packs(folders: Iterable[str | PathLike[str]], cache: Path | None = None) -> MoveLibrary:
    """Packs stacked: a later move, capture or pin replaces an earlier one of its name or song, and so does a generator.

    `cache` is a folder for this stack's compiled form and nothing else; by default, one in the user's cache.
    """
    paths = [Path(folder).absolute() for folder in folders]
    packs = [_Pack.of(path) for path in paths]
    cache = cache or platformdirs.user_cache_path("banwu") / "moves" / fingerprint(map(bytes, paths))
    stem = cache / fingerprint([_code(), *(fingerprint(pack.stamps()).encode() for pack in packs)])
    for ready in (COMPILED / stem.name, stem):
        with suppress(OSError, EOFError, ValueError):
            return open_library(ready)
    # Compiling the starter moves takes ten seconds, so a stack takes them ready-made.
    written = [
        load_pack(STARTER) if path == STARTER and len(paths) > 1 else assemble(pack.compiled(), "")
        for path, pack in zip(paths, packs, strict=True)
    ]
    with _spill(cache) as spill:
        library = _stack(packs, written, spill)
    with suppress(OSError, FileError):  # a full or read-only disk costs only the next start's time
        for outdated in cache.glob("[!.]*"):
            if outdated.stem != stem.name:
                outdated.unlink()
        save_library(library, stem)
        return open_library(stem)
    return library


def pack_files(folder: Path) -> list[Path]:
    """The files that loading a pack reads."""
    return list(map(Path, _files(folder)))


def definitions_of(folder: Path | None) -> Definitions:
    """The vocabulary, with whatever a pack adds to it or replaces."""
    texts = _Pack.of(folder).texts if folder else {}
    return _defined_in(texts or _with_vocabulary([]))


def compile_file(path: Path) -> MoveLibrary:
    """One file's moves, with no cache."""
    return assemble(_compile(_with_vocabulary([path])), "")


def assemble(rigs: Iterable[tuple[Tags, RigWithRenditions]], version: str) -> MoveLibrary:
    moves, frames, filled = [], [], 0
    for tags, rig in rigs:
        moves.append(measure(tags, rig, filled))
        frames.append(rig.stored())
        filled += len(rig)
    return MoveLibrary(tuple(moves), np.concatenate(frames) if frames else Rig.blank(0).values, version)


def save_library(library: MoveLibrary, stem: Path) -> None:
    """The index goes last, so whoever finds it finds the frames."""
    for suffix, frames in ((".npy", library.frames), (".captured", library.captured_frames)):
        with replacing(stem.with_suffix(suffix)) as scratch, scratch.open("wb") as file:
            np.save(file, frames)
    with replacing(stem.with_suffix(".index")) as scratch:
        index = _Index(library.version, library.moves, library.pins, library.generator)
        scratch.write_bytes(msgspec.msgpack.encode(index))


def open_library(stem: Path) -> MoveLibrary:
    index = msgspec.msgpack.decode(stem.with_suffix(".index").read_bytes(), type=_Index)
    frames, captured_frames = (np.load(stem.with_suffix(suffix), mmap_mode="r") for suffix in (".npy", ".captured"))
    return MoveLibrary(index.moves, frames, index.version, captured_frames, index.pins, index.generator)


def _stack(packs: Sequence[_Pack], written: Sequence[MoveLibrary], spill: BinaryIO) -> MoveLibrary:
    """`written` has each pack's written moves. Captures pass through `spill`, so only one is in memory at a time."""
    written_frames = np.concatenate([own.frames for own in written if own.moves] or [written[0].frames])
    first_frames = accumulate((len(own.frames) for own in written), initial=0)
    latest = {Path(path).name: path for pack in packs for path in pack.clips}
    generator = next((pack.generator for pack in reversed(packs) if pack.generator), b"")
    contents = [_code(), generator, *(text for pack in packs for text in (*pack.texts.values(), pack.grooves))]
    moves: dict[str, Move] = {}
    pins: dict[tuple[str, bool], Pin] = {}
    rows, frames = 0, len(written_frames)
    for pack, own, first in zip(packs, written, first_frames, strict=False):
        moves |= {move.name: msgspec.structs.replace(move, first_frame=first + move.first_frame) for move in own.moves}
        for path in (path for path in pack.clips if latest[Path(path).name] == path):
            clip = clip_file.load_clip(Path(path))
            moves |= {move.name: move for move in clip.numbered(frames, rows)}
            frames += sum(move.frame_count for move in clip.moves)
            pins |= {(pin.song, pin.choruses): pin for pin in clip.pins}
            stored = clip.frames.tobytes()
            contents.append(fingerprint([stored, msgspec.msgpack.encode((clip.moves, clip.pins))]).encode())
            try:
                spill.write(stored)
                spill.flush()
            except OSError as error:
                raise FileError(path, f"cannot be compiled: {error.strerror or error}") from error
            rows += len(clip.frames)
        pins |= {(pin.song, pin.choruses): pin for pin in starmap(pin_file.decode_pin, pack.pins.items())}
        contents += pack.pins.values()
    if isinstance(spill, io.BytesIO):
        captured_frames = np.frombuffer(spill.getvalue(), np.int16).reshape(rows, COLUMNS)
    else:
        captured_frames = np.memmap(spill, np.int16, "r", shape=(rows, COLUMNS)) if rows else written[0].captured_frames
    return MoveLibrary(
        tuple(moves.values()), written_frames, fingerprint(contents), captured_frames, tuple(pins.values()), generator
    )


def _spill(cache: Path) -> BinaryIO:
    try:
        cache.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryFile(dir=cache)
    except OSError:
        return io.BytesIO()


def _code() -> bytes:
    return fingerprint([code_fingerprint(*PACK_CODE).encode(), network.model_bytes()]).encode()


def _files(folder: Path) -> list[str]:
    """Hidden files are left out: macOS puts a `._` twin beside each file on a stick."""
    found, suffixes = [], (".toml", clip_file.SUFFIX, pin_file.SUFFIX, GENERATOR)
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [f"{parent}/{name}" for name in names if not name.startswith(".") and name.lower().endswith(suffixes)]
    if not found:
        raise FileError(folder, "is not a pack of moves: a folder with .toml or .clip files in it")
    return sorted(found)


def _with_vocabulary(paths: list[Path]) -> dict[Path, bytes]:
    return {path: read_limited(path, LARGEST_FILE) for path in [*sorted(VOCABULARY.glob("*.toml")), *paths]}


def _defined_in(texts: dict[Path, bytes]) -> Definitions:
    definitions = Definitions()
    for path, text in texts.items():
        definitions.add(path, text)
    return definitions


def _compile(texts: dict[Path, bytes]) -> Iterable[tuple[Tags, RigWithRenditions]]:
    definitions = _defined_in(texts)
    for name, (path, written) in definitions.moves.items():
        try:
            yield compile_move(name, written, definitions)
        except ValueError as error:
            raise FileError(path, f"{name}: {error}") from error
