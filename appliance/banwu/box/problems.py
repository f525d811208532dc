"""What is wrong with a box, and what a technician should do about it."""

import logging
from typing import Literal

from msgspec import Struct

from banwu.box.songs.titles import readable
from banwu.errors import BanwuError

Code = Literal[
    "box",
    "catalogue",
    "dance",
    "decisions",
    "devices",
    "disk",
    "folder",
    "frames",
    "hub",
    "network",
    "pack",
    "pages",
    "player",
    "settings",
    "sound",
    "worker",
]
CHECK_STATE_FOLDER = "Check the state folder's disk and permissions."
REINSTALL_PACK = "Install the pack again, or run `banwu moves rollback`."

log = logging.getLogger(__name__)


class Problem(Struct, frozen=True):
    code: Code
    what: str
    fix: str


class Monitor:
    """Whether one recurring activity is failing. It knows how to word a failure, and what to advise."""

    def __init__(self, code: Code, fix: str, subject: str = "") -> None:
        """A failure's cause reads on from `subject`, such as "The hub at ADDRESS"."""
        self.problem: Problem | None = None
        self._code, self._fix, self._subject = code, fix, subject

    def failed(self, error: Exception) -> None:
        """The log hears of each failure once, however often it comes up."""
        problem = Problem(self._code, readable(f"{self._subject} {error}".strip()), self._fix)
        if problem != self.problem:
            is_our_own_fault = not isinstance(error, BanwuError)
            log.warning("%s", problem.what, exc_info=is_our_own_fault)
        self.problem = problem

    def recovered(self) -> None:
        self.problem = None
