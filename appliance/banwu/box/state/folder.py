"""The state folder: where a box keeps what it has learnt and what people have told it."""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from platformdirs import user_state_path

from banwu.box.state.json_file import JsonFile
from banwu.errors import FileError

TOKEN = "token"  # the name of its file
OPEN_MODES = (0o755, 0o775)  # what a plain mkdir leaves, under the usual umasks
OWN_FOLDERS = {"avatars", "backups", "cache", "curve", "demo", "incoming", "learnt", "packs", "references", "software"}


def default_state_dir() -> Path:
    """`$BANWU_STATE`, or else the user's own state folder. It may not exist yet."""
    return Path(os.environ.get("BANWU_STATE") or user_state_path("banwu")).expanduser()


def make_state_dir(state: Path) -> None:
    """It holds the token and the keys, so it is its owner's alone."""
    try:
        state.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(state, f"cannot be the state folder: {error.strerror}") from error
    with suppress(OSError):  # a read-only disk, or one that knows no modes, still serves
        if _is_open_by_accident(state):
            state.chmod(0o700)


def _is_open_by_accident(state: Path) -> bool:
    """Not where somebody has chosen its mode or an ACL, nor a folder that is more than banwu's, such as a home."""
    status = state.stat()
    if status.st_uid != os.geteuid() or stat.S_IMODE(status.st_mode) not in OPEN_MODES:
        return False
    if sys.platform == "linux" and "system.posix_acl_access" in os.listxattr(state):
        return False
    return all(entry.name in OWN_FOLDERS for entry in state.iterdir() if entry.is_dir())


def read_token(state: Path) -> str:
    """Empty where there is none, or where it is not this user's to read."""
    with suppress(OSError, ValueError):
        return (state / TOKEN).read_text("utf-8-sig").strip()
    return ""


def song_folders(paths: Iterable[Path]) -> tuple[Path, ...]:
    """With links resolved, and without those that lie within another."""
    real = list(dict.fromkeys(Path(os.path.realpath(path)) for path in paths))
    return tuple(path for path in real if not any(other in path.parents for other in real))


class Running(Struct, frozen=True):
    """How the box was last started, for `banwu status` and `banwu doctor`."""

    url: str = ""
    settings: bytes = b""
    folders: list[bytes] = []


def running_record(state: Path) -> JsonFile[Running]:
    return JsonFile(state / "running.json", Running)
