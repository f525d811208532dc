"""Whether a release that has just been installed works. It asks the running box, so the sandbox is tried as well."""

import time
from pathlib import Path
from typing import Any

from banwu.box.decisions.store import Store
from banwu.box.decisions.table import RecordTable
from banwu.box.system.client import ask_box
from banwu.errors import BanwuError

STEADY_SECONDS = 30  # longer than systemd's watchdog takes to end a box that does not feed it
FRAMES_SECONDS = 90  # after its start, by which even a box that is busy with a migration publishes frames
FEWEST_FRAMES = 10  # a second; this tells a dead frame loop, and passes a box that was slow before
TRIAL_SECONDS = 300  # that a slow box may take to hear the trial song and dance it


def check_health(state: Path, version: str) -> None:
    """Raise what is wrong. A missing player, hub or song disk is not the release's fault, and is not looked at."""
    running = _status(state)["version"]
    if running != version:
        raise BanwuError(f"the box runs {running}, and not {version}")
    Store(state).read(RecordTable.check, None)
    ask_box(state, None, "/api/history")
    ask_box(state, None, "/api/software/trial", "POST", patience=TRIAL_SECONDS)
    while True:
        status = _status(state)
        publishes = status["health"]["fps"] >= FEWEST_FRAMES
        if publishes and status["uptime"] >= STEADY_SECONDS:
            return
        if status["uptime"] >= FRAMES_SECONDS:
            raise BanwuError(f"the box publishes only {status['health']['fps']:.0f} frames a second")
        time.sleep(1)


def _status(state: Path) -> Any:
    return ask_box(state, None, "/api/status")
