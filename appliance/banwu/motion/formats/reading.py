"""The captures in a file of any format that can be imported."""

import struct
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from banwu.errors import FileError
from banwu.motion.capture import Capture
from banwu.motion.formats.read_arrays import read_npz, read_pickle
from banwu.motion.formats.read_bvh import read_bvh
from banwu.motion.formats.read_gltf import read_gltf
from banwu.motion.formats.read_vmd import read_vmd
from banwu.text import read_limited

LARGEST = 256 << 20  # bytes
READERS: dict[str, Callable[[bytes], list[Capture]]] = {
    ".bvh": read_bvh,
    ".vmd": read_vmd,
    ".vrma": read_gltf,
    ".glb": read_gltf,
    ".pkl": read_pickle,
    ".npz": read_npz,
}
_MALFORMED = (LookupError, TypeError, AttributeError, ArithmeticError, EOFError, MemoryError, RuntimeError)


def read_captures(path: Path) -> list[Capture]:
    reader = READERS.get(path.suffix.lower())
    if not reader:
        raise FileError(path, f"is not in a format that can be imported: use {', '.join(READERS)}")
    content = read_limited(path, LARGEST)
    if not content:
        raise FileError(path, "is empty")
    try:
        with np.errstate(all="ignore"):  # what is no number counts as a lost marker
            return reader(content)
    except ValueError as error:
        raise FileError(path, f"cannot be imported: {error}") from error
    except (*_MALFORMED, struct.error, zlib.error) as error:
        raise FileError(path, f"is damaged: {type(error).__name__}: {str(error)[:80]}") from error
