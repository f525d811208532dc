"""What a room says of itself: its status, cut down to what the venue page shows and to the limits of a report."""

import math
import socket
import time

from banwu.box.problems import Problem
from banwu.box.system.status import VERSION, StatusReporter, pack_title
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

PROBLEMS_EVERY = 5.0  # seconds; finding them reads the disk, and their figures may change all the time


class RoomReporter:
    def __init__(self, status: StatusReporter) -> None:
        self._status = status
        self._problems: list[RoomProblem] = []
        self._problems_due = -math.inf

    def report(self) -> RoomReport:
        status, now = self._status, time.monotonic()
        if now >= self._problems_due:
            self._problems = [_room_problem(problem) for problem in status.report().problems[:MOST_PROBLEMS]]
            self._problems_due = now + PROBLEMS_EVERY
        playback = status.on_stage.playback(now)
        return RoomReport(
            name=_name(status.room or socket.gethostname()),
            version=VERSION,
            pack=_name(pack_title(status.requests.pack())),
            mode=playback.mode,
            song=_name(playback.song.title) if playback.song else "",
            problems=self._problems,
        )


def _name(text: str) -> str:
    return readable(text)[:LONGEST_NAME]


def _room_problem(problem: Problem) -> RoomProblem:
    explanation = problem.explanation
    assert explanation, "`problem_of` gives one to each problem"
    return RoomProblem(problem.code, explanation.code, _bilingual(explanation.what), _bilingual(explanation.fix))


def _bilingual(words: Words | None) -> Bilingual:
    return Bilingual(words.zh[:LONGEST_SENTENCE], words.en[:LONGEST_SENTENCE]) if words else Bilingual()
