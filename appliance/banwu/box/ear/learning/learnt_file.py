"""All that is kept of a song that was learnt by ear: its hearing and its print, and none of its sound.

Each lies in `learnt/RECORDING/NAME.heard` in the state folder. The folder's name is the id of the recording, which
stays when a fuller hearing replaces the file, and the file's name is the song's.
"""

from pathlib import Path

import msgspec
from msgspec import Struct

from banwu.errors import FileError, too_new
from banwu.files import make_folder, replacing
from banwu.music.prints.songprint import StoredPrint
from banwu.text import read_limited

FORMAT = 1
FOLDER, SUFFIX = "learnt", ".heard"
LARGEST = 4 << 20  # bytes; ten minutes take a twentieth of that


class _Versioned(Struct):
    format: int


class LearntSong(_Versioned):
    seconds: float
    hearing: bytes
    printed: StoredPrint


def learnt_folder(state: Path) -> Path:
    return state.resolve() / FOLDER


def is_learnt(path: Path) -> bool:
    return path.suffix == SUFFIX


def save_learnt(song: LearntSong, path: Path) -> None:
    make_folder(path.parent)
    with replacing(path) as scratch:
        scratch.write_bytes(msgspec.msgpack.encode(song))


def load_learnt(path: Path) -> LearntSong:
    content = read_limited(path, LARGEST)
    try:
        version = msgspec.msgpack.decode(content, type=_Versioned).format
        if version > FORMAT:
            raise FileError(path, too_new(version))
        return msgspec.msgpack.decode(content, type=LearntSong)
    except (ValueError, RecursionError) as error:
        raise FileError(path, "is damaged") from error
