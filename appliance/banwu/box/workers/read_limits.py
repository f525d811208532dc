"""Keeping background reading from crowding out the songs that guests are singing."""

import re
import time
from datetime import datetime

from banwu.box.state.config import HOURS


class ReadCap:
    """Holds the average rate of reading down, by rests between files."""

    def __init__(self, megabytes_a_second: float) -> None:
        self._rate = megabytes_a_second * 1e6
        self._due = 0.0

    def wait_for(self, size: int) -> float:
        """Seconds to rest before reading `size` bytes."""
        now = time.monotonic()
        start = max(self._due, now)
        self._due = start + (size / self._rate if self._rate else 0)
        return start - now


def within(hours: str, now: datetime) -> bool:
    """Whether it is within "22:00-06:00", which may span midnight. No hours at all are any hour."""
    if not (match := re.match(HOURS, hours)):
        return True
    start, end = (60 * int(match[group]) + int(match[group + 1]) for group in (1, 3))
    return (60 * now.hour + now.minute - start) % 1440 < ((end - start) % 1440 or 1440)
