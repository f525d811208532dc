"""Root's own check of a held release. The box's user may have put anything there, and may change it meanwhile."""

import os
import stat
from pathlib import Path
from typing import BinaryIO

from banwu.box.software.attempts import check_direction
from banwu.box.software.held import check_architecture, check_space, held_release
from banwu.box.software.refusal import SoftwareRefusal
from banwu.box.software.release import Release, read_release
from banwu.files import flush
from banwu.messages import Message

PROGRAMS = Path("/usr/lib")


def unpack_release(state: Path, version: str, backwards: bool, folder: Path) -> None:
    """Write its packages into a new folder. Unless this raises, they are the very bytes that were signed."""
    check_direction(version, backwards)
    held = held_release(state, version)
    if not held:
        raise SoftwareRefusal(Message("software_not_held", detail=version))
    with _open_boxs_file(held.path, state) as stream, read_release(stream, held.path.name) as file:
        if file.release.version != version:  # an old release under a new name would take the box backwards
            raise SoftwareRefusal(Message("software_damaged", detail=held.path.name))
        check_architecture(file.release)
        for place in (folder, PROGRAMS):
            check_space(place, _space_needed(file.release))
        folder.mkdir(mode=0o700)
        for package in file.release.packages:
            with (folder / package.file_name).open("wb") as copy:
                copy.writelines(file.chunks(package))
            flush(folder / package.file_name)
    flush(folder)


def _open_boxs_file(path: Path, state: Path) -> BinaryIO:
    """Not a pipe or a device, and not another user's file by way of a link."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode) or status.st_uid != state.stat().st_uid:
        os.close(descriptor)
        raise SoftwareRefusal(Message("software_damaged", detail=path.name))
    return os.fdopen(descriptor, "rb")


def _space_needed(release: Release) -> int:
    """The packages, their files beside the old ones, and the old ones packed for the way back, which is no larger."""
    return sum(package.size + 2 * package.installed_size for package in release.packages)
