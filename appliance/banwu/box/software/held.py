"""The releases that a box holds in its state folder, ready to be installed or handed to rooms."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from banwu.box.software.refusal import SoftwareRefusal
from banwu.box.software.release import ARCHITECTURE, SUFFIX, VERSION, Release, open_release
from banwu.box.software.system import own_architecture, version_order
from banwu.box.state.disk import RESERVE, clear_abandoned, free_space
from banwu.errors import unreadable
from banwu.files import flush, make_folder, replacing, stamp_of
from banwu.messages import Message

FOLDER = "software"
KEPT = 3  # releases of each architecture: one to go to, the one that runs, and one to go back to
_FILE_NAME = re.compile(rf"banwu_({VERSION})_({ARCHITECTURE}){re.escape(SUFFIX)}")


@dataclass(frozen=True)
class HeldRelease:
    version: str
    architecture: str
    path: Path
    size: int  # bytes


def held_releases(state: Path) -> list[HeldRelease]:
    """Newest first. It reads only the folder's list of names, so it may be called often."""
    held = []
    for path in (state / FOLDER).glob(f"*{SUFFIX}"):
        named, stamp = _FILE_NAME.fullmatch(path.name), stamp_of(path)
        if named and stamp:
            held.append(HeldRelease(named[1], named[2], path, stamp.size))
    return sorted(held, key=lambda each: (version_order(each.version), each.architecture), reverse=True)


def held_release(state: Path, version: str, architecture: str = "") -> HeldRelease | None:
    """For this machine, unless another architecture is named."""
    wanted = version, architecture or own_architecture()
    return next((each for each in held_releases(state) if (each.version, each.architecture) == wanted), None)


def take_in(state: Path, source: Path, *, for_rooms: bool = False, move: bool = False) -> HeldRelease:
    """Check a release file and keep it, without installing it. This reads all of it, so the daemon asks a worker.

    A hub takes it in `for_rooms`, whose architecture may differ from its own. With `move`, the source is a download
    in the state folder, and is moved rather than copied.
    """
    try:
        with open_release(source) as file:
            release = file.release
            if not for_rooms:
                check_architecture(release)
            target = state / FOLDER / release.file_name
            make_folder(target.parent)
            clear_abandoned(target.parent)
            if move:
                file.check_packages()
                flush(source)
                source.replace(target)
                flush(target.parent)
            elif not _holds(target, release):
                _copy(source, target, release)
    except OSError as error:
        raise unreadable(source, error) from error
    taken = HeldRelease(release.version, release.architecture, target, target.stat().st_size)
    _drop_oldest(state, taken)
    return taken


def check_architecture(release: Release) -> None:
    if release.architecture != own_architecture():
        raise SoftwareRefusal(Message("software_architecture", detail=own_architecture()))


def check_space(folder: Path, size: float) -> None:
    lacking = size + RESERVE - free_space(folder)
    if lacking > 0:
        raise SoftwareRefusal(Message("software_disk", detail=round(lacking / 1e6) + 1))


def _holds(target: Path, release: Release) -> bool:
    """Whether that very release is there already, and whole."""
    try:
        with open_release(target) as file:
            file.check_packages()
            return file.release == release
    except (OSError, SoftwareRefusal):
        return False


def _copy(source: Path, target: Path, release: Release) -> None:
    """It is the copy that is checked, since a failing stick may give other bytes each time."""
    check_space(target.parent, source.stat().st_size)
    with replacing(target) as scratch:
        try:
            shutil.copyfile(source, scratch)
        except OSError as error:
            raise SoftwareRefusal(Message("software_not_copied", detail=error.strerror)) from error
        with open_release(scratch, source.name) as copy:
            if copy.release != release:
                raise SoftwareRefusal(Message("software_damaged", detail=source.name))
            copy.check_packages()


def _drop_oldest(state: Path, taken: HeldRelease) -> None:
    others = [each for each in held_releases(state) if each.architecture == taken.architecture and each != taken]
    for surplus in others[KEPT - 1 :]:
        surplus.path.unlink(missing_ok=True)
