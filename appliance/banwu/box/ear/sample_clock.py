"""When each sample was heard, on the box's steady clock."""

from collections import deque

WINDOW = 2.0  # seconds of blocks that are compared; a card that drifts by 0.1% is then out by 2 ms


class SampleClock:
    """A block can arrive late but never early, so the promptest of the recent blocks tells the time."""

    def __init__(self) -> None:
        self._arrivals: deque[tuple[float, float]] = deque()  # seconds of sound so far, and when they were complete

    def note(self, seconds_of_sound: float, arrived: float, after_gap: bool = False) -> None:
        """`after_gap` says that sound was lost before this block, so that earlier blocks no longer tell the time."""
        if after_gap:
            self._arrivals.clear()
        self._arrivals.append((seconds_of_sound, arrived))
        while self._arrivals[0][0] < seconds_of_sound - WINDOW:
            self._arrivals.popleft()

    @property
    def origin(self) -> float:
        """Add this to a time in seconds of sound to get the steady clock's."""
        return min(arrived - seconds for seconds, arrived in self._arrivals)
