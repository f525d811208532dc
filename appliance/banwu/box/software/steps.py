"""What root's upgrade scripts ask of the installed release: `python -m banwu.box.software.steps STEP [ARGUMENT...]`.

A step that fails says why in its last line. A refusal's line is its code and its detail.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from banwu.box.rollout.last_look import check_still_idle
from banwu.box.software import kept_stores
from banwu.box.software.health import check_health
from banwu.box.software.refusal import SoftwareRefusal
from banwu.box.software.settling import settle
from banwu.box.software.unpacking import unpack_release
from banwu.box.state.folder import default_state_dir
from banwu.box.state.settings_file import SettingsFile
from banwu.errors import BanwuError


def run_step(name: str, *arguments: str) -> None:
    state, settings = default_state_dir(), Path(os.environ["BANWU_CONFIG"])
    steps: dict[str, Callable[..., object]] = {
        # A box runs on with a mistake in its settings file, but no release would start with it.
        "ready": lambda: SettingsFile(state, settings),
        "unpack": lambda version, direction, to: unpack_release(state, version, direction == "backwards", Path(to)),
        "idle": lambda: check_still_idle(state),
        "keep": lambda next_version: kept_stores.keep(state, settings, next_version),
        "health": lambda version: check_health(state, version),
        "settle": lambda: settle(state, settings),
        "tidy": lambda: kept_stores.tidy(state),
    }
    try:
        steps[name](*arguments)
    except SoftwareRefusal as refusal:
        sys.exit(f"{refusal.code} {refusal.detail}")
    except (BanwuError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    run_step(*sys.argv[1:])
