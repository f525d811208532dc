"""Files that come with the answers are copied onto the box, since their USB stick goes away."""

import filecmp
import shutil
from collections.abc import Mapping
from pathlib import Path

from banwu.box.system.provisioning.machine import Machine
from banwu.errors import unreadable
from banwu.files import make_folder, replacing


def lacking_copies(copies: Mapping[Path, Path]) -> dict[Path, Path]:
    """Of the copies, each with its source, those that are missing or different."""
    return {copy: source for copy, source in copies.items() if not _is_copy(copy, source)}


def copy_onto_box(copies: Mapping[Path, Path], machine: Machine) -> None:
    """Each is opened as root, who may be alone in reading the stick, and written as the box's user."""
    for copy, source in copies.items():
        try:
            with source.open("rb") as original, machine.as_user():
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
