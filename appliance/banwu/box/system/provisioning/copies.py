"""Files that come with the answers are copied onto the box, since their USB stick goes away."""

import filecmp
import shutil
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from banwu.errors import unreadable
from banwu.files import make_folder, replacing


def lacking_copies(copies: Mapping[Path, Path]) -> dict[Path, Path]:
    """Of the copies, each with its source, those that are missing or different."""
    return {copy: source for copy, source in copies.items() if not _is_copy(copy, source)}


def make_copies(copies: Mapping[Path, Path], as_writer: Callable[[], AbstractContextManager] = nullcontext) -> None:
    """Each is opened before the change of user, since root may be alone in reading the stick."""
    for copy, source in copies.items():
        try:
            with source.open("rb") as original, as_writer():
                make_folder(copy.parent)
                with replacing(copy) as scratch, scratch.open("wb") as written:
                    shutil.copyfileobj(original, written)
        except OSError as error:
            raise unreadable(source, error) from error


def _is_copy(copy: Path, source: Path) -> bool:
    try:
        return filecmp.cmp(copy, source, shallow=False)
    except OSError:
        return False
