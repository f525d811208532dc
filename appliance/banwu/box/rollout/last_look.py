"""Root's last question before it stops the box for an install."""

from contextlib import suppress
from pathlib import Path

from banwu.box.software.refusal import SoftwareRefusal
from banwu.box.system.client import NotRunning, ask_box
from banwu.messages import Message


def check_still_idle(state: Path) -> None:
    """A box that is not running has no song to interrupt."""
    with suppress(NotRunning):
        if ask_box(state, None, "/api/upgrade")["puts_off_install"]:
            raise SoftwareRefusal(Message("software_put_off"))
