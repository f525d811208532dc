"""The folder of learnt songs. The daemon and its workers all change it, one at a time."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from banwu.box.ear.learning.learnt_file import RECORDING_MARK, SUFFIX, learnt_folder
from banwu.errors import unwritable
from banwu.files import flush, locked, make_folder, replacing, stamp_of

LONGEST_NAME = 200  # bytes, which leaves room in a file's name
NAMELESS = "听学 Learnt"
NEVER_PLAYED = 0  # as the time of a song's folder
RECORDING_ID = rf"^{RECORDING_MARK}[0-9a-f]{{24}}\Z"


def is_recording_id(text: str) -> bool:
    return re.match(RECORDING_ID, text) is not None


def is_good_name(name: str) -> bool:
    is_plain = name.isprintable() and "/" not in name and not name.startswith(".")
    return bool(name) and is_plain and len(name.encode()) <= LONGEST_NAME


def held_songs(state: Path) -> dict[str, Path]:
    """Each song's file, by the id of its recording."""
    paths = learnt_folder(state).glob(f"*/[!.]*{SUFFIX}")
    return {path.parent.name: path for path in paths if is_recording_id(path.parent.name)}


def put_song(state: Path, recording: str, name: str, content: bytes) -> None:
    """Keep another box's hearing. A song that is here already keeps its name, and the time when it was played."""
    home = learnt_folder(state) / recording
    make_folder(learnt_folder(state))
    with _changing(home):
        played = last_played(home)
        new_path = home / f"{name if is_good_name(name) else NAMELESS}{SUFFIX}"
        home.mkdir(exist_ok=True)
        with replacing(next(home.glob(f"[!.]*{SUFFIX}"), new_path)) as scratch:
            scratch.write_bytes(content)
        os.utime(home, ns=(played, played))


def rename_song(path: Path, name: str) -> None:
    with _changing(path.parent):
        played = last_played(path.parent)
        path.rename(path.with_name(name + SUFFIX))
        os.utime(path.parent, ns=(played, played))
        flush(path.parent)


def delete_song(path: Path) -> None:
    with _changing(path.parent):
        path.unlink(missing_ok=True)
        with suppress(OSError):  # somebody has put other files into it
            path.parent.rmdir()


def mark_played(home: Path) -> None:
    """On the song's folder: a file whose own time changes is taken to be altered."""
    with suppress(OSError):
        os.utime(home)


def last_played(home: Path) -> int:
    stamp = stamp_of(home)
    return stamp.modified if stamp else NEVER_PLAYED


@contextmanager
def _changing(home: Path) -> Iterator[None]:
    """The box watches the folder of all learnt songs, and no song's own."""
    try:
        with locked(home.parent):
            yield
            os.utime(home.parent)
            flush(home.parent)
    except OSError as error:
        raise unwritable(home, error) from error
