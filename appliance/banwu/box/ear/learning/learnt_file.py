"""All that is kept of a song that was learnt by ear: its hearing and its print, and none of its sound.

Each lies in `learnt/RECORDING/NAME.heard` in the state folder. The folder's name is the id of the recording, which
stays when a better hearing replaces the file, and the file's name is the song's.
"""

import secrets
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from banwu.box.catalogue.hearings import Outcome
from banwu.errors import BanwuError, FileError, too_new
from banwu.files import make_folder, replacing
from banwu.music.prints.songprint import StoredPrint
from banwu.text import read_limited

FORMAT = 1
FOLDER, SUFFIX = "learnt", ".heard"
LARGEST = 4 << 20  # bytes; ten minutes take a twentieth of that
RECORDING_MARK = "ea2ea2ea"  # it begins the id of a learnt recording, by which its hearing is kept out of exports
FULLER_BY = 15.0  # seconds by which a hearing must be longer to replace an earlier one


class _Versioned(Struct):
    format: int


class LearntSong(_Versioned):
    seconds: float
    hearing: bytes
    printed: StoredPrint
    faulty_share: float = 0.0  # of its time, in which the input clipped or hummed
    generation: int = 0  # how often a better hearing has replaced the first


def learnt_folder(state: Path) -> Path:
    return state.resolve() / FOLDER


def is_learnt(path: Path) -> bool:
    return path.suffix == SUFFIX


def new_recording_id() -> str:
    return RECORDING_MARK + secrets.token_hex(16)[len(RECORDING_MARK) :]


def is_learnt_recording(id: str) -> bool:
    return id.startswith(RECORDING_MARK)


def learnt_outcome(song: str, path: Path, version: str) -> Outcome:
    """With no sound to hear again, its hearing passes for that of any `version`."""
    learnt = load_learnt(path)
    return Outcome(song, version, None, learnt.hearing, recording=path.parent.name, printed=learnt.printed)


def save_learnt(song: LearntSong, path: Path) -> None:
    make_folder(path.parent)
    with replacing(path) as scratch:
        scratch.write_bytes(msgspec.msgpack.encode(song))


def load_learnt(path: Path) -> LearntSong:
    content = read_limited(path, LARGEST)
    try:
        return parse_learnt(content)
    except BanwuError as error:
        raise FileError(path, str(error)) from error


def parse_learnt(content: bytes) -> LearntSong:
    try:
        version = msgspec.msgpack.decode(content, type=_Versioned).format
        if version > FORMAT:
            raise BanwuError(too_new(version))
        return msgspec.msgpack.decode(content, type=LearntSong)
    except (ValueError, RecursionError) as error:
        raise BanwuError("is damaged") from error


def supersedes(content: bytes, earlier: bytes) -> bool:
    """Of two files of one recording, every box prefers the same: the one improved more often, or else the fuller."""
    rank = _rank(content)
    return bool(rank) and rank > _rank(earlier)


def _rank(content: bytes) -> tuple[int, float, bytes] | tuple[()]:
    with suppress(BanwuError):
        song = parse_learnt(content)
        return song.generation, song.seconds, content
    return ()
