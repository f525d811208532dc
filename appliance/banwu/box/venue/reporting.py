"""What a room says of itself: its status, cut down to what the venue page shows and to the limits of a report."""

import socket
import time

from msgspec.structs import replace

from banwu.box.problems import Problem
from banwu.box.system.status import Status, StatusReporter
from banwu.box.venue.listing import is_minor
from banwu.box.venue.messages import (
    LONGEST_NAME,
    LONGEST_SENTENCE,
    MOST_PROBLEMS,
    Bilingual,
    RoomProblem,
    RoomReport,
)
from banwu.file_names import readable
from banwu.messages import Words

STATUS_EVERY = 5.0  # seconds; a whole status reads the disk, and the figures in its problems may change all the time


class RoomReporter:
    def __init__(self, status: StatusReporter) -> None:
        self._reporter = status
        self._status: Status | None = None
        self._due = 0.0  # on the steady clock

    def report(self) -> RoomReport:
        now = time.monotonic()
        if self._status is None or now >= self._due:
            self._status, self._due = self._reporter.report(), now + STATUS_EVERY
        return report_of(replace(self._status, playback=self._reporter.on_stage.playback(now)))


def report_of(status: Status) -> RoomReport:
    song = status.playback.song
    return RoomReport(
        name=_name(status.room or socket.gethostname()),
        version=_name(status.version),
        pack=_name(status.pack),
        mode=status.playback.mode,
        song=_name(song.title) if song else "",
        problems=sorted(map(_room_problem, status.problems), key=is_minor)[:MOST_PROBLEMS],
    )


def _name(text: str) -> str:
    return readable(text)[:LONGEST_NAME]


def _room_problem(problem: Problem) -> RoomProblem:
    explanation = problem.explanation
    assert explanation, "`problem_of` gives one to each problem"
    return RoomProblem(problem.code, explanation.code, _bilingual(explanation.what), _bilingual(explanation.fix))


def _bilingual(words: Words | None) -> Bilingual:
    return Bilingual(words.zh[:LONGEST_SENTENCE], words.en[:LONGEST_SENTENCE]) if words else Bilingual()
