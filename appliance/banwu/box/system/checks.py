"""Problems that show in the state folder, whether or not the box is running."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from banwu.box.decisions.store import FILE_NAME as STORE_NAME
from banwu.box.decisions.store import Store
from banwu.box.problems import Problem
from banwu.box.songs.titles import readable
from banwu.box.state.device_file import DevicesUnreadable
from banwu.box.state.devices import Devices
from banwu.box.state.disk import RESERVE, free_space
from banwu.errors import FileError

RECENTLY = 86400  # seconds for which a file that was rebuilt is worth a mention


def folder_problem(folder: Path) -> Problem:
    fix = "Plug in its disk or mount its share. Nothing that is known of its songs has been deleted."
    return Problem("folder", f"{readable(folder)} is missing, unreadable or has no songs", fix)


def disk_problems(state: Path) -> Iterator[Problem]:
    free = free_space(state)
    if free < RESERVE:
        fix = "Free some space. The show goes on, but songs are heard again each time and changes may be refused."
        yield Problem("disk", f"Only {free / 1e6:.0f} MB are free on the disk of {readable(state)}", fix)
    for damaged in sorted(state.glob("*.damaged")):
        if damaged.name.startswith(STORE_NAME):  # that store tells of its own damage, and of what it restored
            continue
        if time.time() - damaged.stat().st_ctime < RECENTLY:
            fix = f"If this happens again, replace the disk. Delete {readable(damaged)} to clear this notice."
            yield Problem("catalogue", f"{damaged.stem} was damaged, and was begun anew", fix)


def device_problems(devices: Devices) -> Iterator[Problem]:
    try:
        devices.all()
    except DevicesUnreadable as error:
        fix = (
            "Until this is put right, no other host is let in. If the file is damaged, delete it, and pair or add each "
            "device again. An older copy of it would let in devices that have been shut out since."
        )
        yield Problem("devices", readable(str(error)), fix)


def restored_problems(store: Store) -> Iterator[Problem]:
    with suppress(FileError):  # a store that cannot be read is a problem of its own
        when, account = store.last_restored() or (0, "")
        if account and abs(time.time() - when) < RECENTLY:
            fix = "Check the latest labels with `banwu history`. If this happens again, replace the disk."
            yield Problem("decisions", f"{readable(store.path)} {account}", fix)
