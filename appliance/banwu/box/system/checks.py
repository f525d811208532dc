"""Problems that show in the state folder, whether or not the box is running."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from banwu.box.decisions.store import FILE_NAME as STORE_NAME
from banwu.box.decisions.store import Store
from banwu.box.problems import Problem, problem_of
from banwu.box.state.device_file import DevicesUnreadable
from banwu.box.state.devices import Devices
from banwu.box.state.disk import RESERVE, free_space
from banwu.errors import FileError, message_of

RECENTLY = 86400  # seconds for which a file that was rebuilt is worth a mention


def disk_problems(state: Path) -> Iterator[Problem]:
    free = free_space(state)
    if free < RESERVE:
        yield problem_of("disk_low", megabytes=round(free / 1e6), folder=state)
    for damaged in sorted(state.glob("*.damaged")):
        if damaged.name.startswith(STORE_NAME):  # that store tells of its own damage, and of what it restored
            continue
        if time.time() - damaged.stat().st_ctime < RECENTLY:
            yield problem_of("begun_anew", name=damaged.stem, path=damaged)


def device_problems(devices: Devices) -> Iterator[Problem]:
    try:
        devices.all()
    except DevicesUnreadable as error:
        yield problem_of("devices_failing", message_of(error))


def restored_problems(store: Store) -> Iterator[Problem]:
    with suppress(FileError):  # a store that cannot be read is a problem of its own
        when, account = store.last_restored() or (0, "")
        if account and abs(time.time() - when) < RECENTLY:
            yield problem_of("decisions_restored", path=store.path, account=account)
