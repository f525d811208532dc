"""How the sound input is, for the status."""

import math
import time
from collections.abc import Iterator

from msgspec import Struct

from banwu.box.problems import Problem, problem_of
from banwu.ear.moments import Mode, Moment

CLIPPING_SHOWN = 10.0  # seconds for which clipping is reported, since it comes and goes with the loud passages
MOST_BEHIND = 1.5  # seconds; a live dance reaches about two ahead, so a listener that is later leaves gaps


class InputStatus(Struct, frozen=True):
    input: str  # as the settings name it
    connected: bool = False
    mode: Mode = "idle"
    level_db: float | None = None  # below full scale
    silent: bool = False
    clipping: bool = False
    humming: bool = False

    def summary(self) -> str:
        if not self.connected:
            return f"{self.input}, not connected"
        signs = {"silent": self.silent, "clipping": self.clipping, "humming": self.humming}
        return ", ".join([self.input, f"{self.level_db:.0f} dB", *(sign for sign, seen in signs.items() if seen)])


class InputMeter:
    def __init__(self, input_name: str) -> None:
        self.input_name = input_name
        self.status = InputStatus(input_name) if input_name else None
        self._clipped_at = -math.inf
        self._seconds_behind = 0.0

    def note(self, moment: Moment, origin: float) -> None:
        """`origin` puts the moment on the steady clock."""
        now, sound = time.monotonic(), moment.input
        self._seconds_behind = now - (origin + moment.time)
        if sound.clipping:
            self._clipped_at = now
        self.status = InputStatus(
            input=self.input_name,
            connected=True,
            mode=moment.mode,
            level_db=round(sound.level, 1),
            silent=sound.silent,
            clipping=now - self._clipped_at < CLIPPING_SHOWN,
            humming=sound.humming,
        )

    def disconnect(self) -> None:
        self.status = InputStatus(self.input_name)

    def problems(self) -> Iterator[Problem]:
        """Silence is none: a room is silent between songs."""
        status = self.status
        if status and status.connected and self._seconds_behind > MOST_BEHIND:
            yield problem_of("listening_slow")
        if status and status.clipping:
            yield problem_of("input_clipping", name=status.input)
        if status and status.humming:
            yield problem_of("input_humming", name=status.input)
