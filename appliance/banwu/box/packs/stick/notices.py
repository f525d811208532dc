"""Notices for the running box's screens. With no box running, the install goes on unseen."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from banwu.box.packs.stick.words import LEAVE_IN, Words
from banwu.box.state.folder import running_record
from banwu.box.system.client import ask_box
from banwu.errors import BanwuError

REFRESH = 0.5  # seconds between updates
WORKING_SECONDS = 10  # that "leave it in" outlives an installer that was killed
RESULT_SECONDS = 60  # long enough to be read, and short enough for a stick that is left in at every start
LONGEST_NOTICE = 300  # characters that a screen takes


class ScreenNotices:
    """Within `with`, a thread keeps the latest `working` on screen, so a slow box never holds the install up."""

    def __init__(self, state: Path, words: Words) -> None:
        self._state = state
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._keep_showing, name="notices", daemon=True)
        self.working(words)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._thread.join()

    def working(self, words: Words, progress: float | None = None) -> None:
        self._latest = words.then(LEAVE_IN), progress

    def result(self, words: Words, succeeded: bool) -> None:
        """Call it after the `with`, so that no `working` notice replaces it."""
        self._show(words, None, "done" if succeeded else "failed", RESULT_SECONDS)

    def _keep_showing(self) -> None:
        while True:
            self._show(*self._latest, "working", WORKING_SECONDS)
            if self._over.wait(REFRESH):
                return

    def _show(
        self, words: Words, progress: float | None, tone: Literal["working", "done", "failed"], seconds: float
    ) -> None:
        notice = {
            "zh": _fitted(words.zh),
            "en": _fitted(words.en),
            "tone": tone,
            "progress": progress,
            "seconds": seconds,
        }
        with suppress(BanwuError):
            if running_record(self._state).load().url:
                ask_box(self._state, None, "/api/notice", "POST", notice)


def _fitted(text: str) -> str:
    """The last line stays, since it says what to do with the stick. The report has the rest in full."""
    if len(text) <= LONGEST_NOTICE:
        return text
    ending = "…\n" + text.rpartition("\n")[2]
    return text[: LONGEST_NOTICE - len(ending)] + ending
