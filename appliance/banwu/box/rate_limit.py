"""How often something may be done: at a steady rate, after a first burst."""

MOST_KEYS = 1024  # whose rate is remembered


class RateLimit:
    """Each key, such as a caller's address, has an allowance of its own. It is for one thread."""

    def __init__(self, rate: float, burst: int) -> None:
        """`rate` is in times a second."""
        self._rate, self._burst = rate, burst
        self._owed: dict[str, float] = {}  # by key: when all that it has done so far would be paid off at the rate

    def allows(self, key: str, now: float) -> bool:
        """A yes counts as one time."""
        owed = max(self._owed.pop(key, now), now)
        allowed = owed - now < self._burst / self._rate
        self._owed[key] = owed + 1 / self._rate if allowed else owed
        if len(self._owed) > MOST_KEYS:
            del self._owed[next(iter(self._owed))]
        return allowed
