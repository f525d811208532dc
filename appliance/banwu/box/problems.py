"""What is wrong with a box, and what to do about it. The words are in `banwu/messages/problems.toml`."""

import logging
from typing import Literal, cast

from msgspec import Struct

from banwu.box.explanations import Explanation, explain
from banwu.errors import BanwuError, message_of
from banwu.file_names import readable
from banwu.messages import Message

Area = Literal[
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
    "software",
    "songs",
    "sound",
    "worker",
]

log = logging.getLogger(__name__)


class Problem(Struct, frozen=True):
    """Make one with `problem_of`."""

    code: Area
    what: str
    fix: str
    explanation: Explanation | None = None  # a box that still runs release 0.1 gives the doctor none


def problem_of(code: str, /, cause: Message | None = None, **values: object) -> Problem:
    message = Message(code, cause, **values)
    area = cast(Area, message.wording.area)
    return Problem(area, readable(str(message)), readable(message.fix("en")), explain(message))


class Monitor:
    """Whether one recurring activity is failing."""

    def __init__(self, code: str, /, **values: object) -> None:
        """A failure becomes the cause of the problem that has this code and these values."""
        self.problem: Problem | None = None
        self._code, self._values = code, values

    def failed(self, error: Exception) -> None:
        """The log hears of each failure once, however often it comes up."""
        problem = problem_of(self._code, message_of(error), **self._values)
        if problem != self.problem:
            is_our_own_fault = not isinstance(error, BanwuError)
            log.warning("%s", problem.what, exc_info=is_our_own_fault)
        self.problem = problem

    def recovered(self) -> None:
        self.problem = None
