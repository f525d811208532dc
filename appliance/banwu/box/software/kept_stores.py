"""Copies of the stores as a release left them, made while the box is stopped for an upgrade."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from banwu.box.catalogue import database as catalogue
from banwu.box.software.held import FOLDER
from banwu.box.software.system import running_version
from banwu.box.state.disk import RESERVE, free_space
from banwu.errors import FileError
from banwu.files import make_folder, replacing

SETTINGS = "banwu.toml"
INSTALL_BYTES = 1e9  # that a copy of the catalogue leaves free, for dpkg to unpack into


def kept_folder(state: Path, version: str = "") -> Path:
    """That of the running release, unless another is named."""
    return state / FOLDER / f"stores-{version or running_version()}"


def json_files(state: Path) -> Iterator[Path]:
    """Relative to the state folder."""
    for pattern in ("[!.]*.json", "*/[!.]*.json"):
        yield from (path.relative_to(state) for path in state.glob(pattern))


def keep(state: Path, settings: Path, next_version: str) -> None:
    """What `next_version` once left stays as well, since a box that goes back to it needs that."""
    for folder in (state / FOLDER).glob("stores-*"):
        if folder != kept_folder(state, next_version):
            shutil.rmtree(folder)
    folder = kept_folder(state)
    copy_file(settings, folder / SETTINGS)
    for name in json_files(state):
        copy_file(state / name, folder / name)
    for path in state.glob("[!.]*.sqlite"):
        can_be_spared = path.name == catalogue.FILE_NAME  # it can be computed again, and may take gigabytes
        if can_be_spared and path.stat().st_size + INSTALL_BYTES + RESERVE > free_space(state):
            continue
        with suppress(sqlite3.DatabaseError):  # the box mends a damaged store by itself
            copy_database(path, folder / path.name)


def tidy(state: Path) -> None:
    """Once an attempt is over the databases go: a copy that has aged would bring revoked devices back."""
    for path in (state / FOLDER).glob("stores-*/*.sqlite"):
        path.unlink()


def copy_file(source: Path, target: Path) -> None:
    make_folder(target.parent)
    with replacing(target) as scratch:
        shutil.copy(source, scratch)


def copy_database(source: Path, target: Path) -> None:
    with (
        replacing(target) as scratch,
        closing(sqlite3.connect(source)) as database,
        closing(sqlite3.connect(scratch)) as copy,
    ):
        try:
            database.backup(copy)
        except sqlite3.OperationalError as error:  # a full disk, and no damage
            raise FileError(target, f"cannot be written: {error}") from error
