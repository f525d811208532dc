"""Times as players and lyric files write them."""


def clock(seconds: float, decimals: int = 0) -> str:
    """As a player shows it: 1:05, or 1:05.25."""
    minutes, rest = divmod(round(seconds, decimals), 60)
    return f"{minutes:.0f}:{rest:0{decimals + 3 if decimals else 2}.{decimals}f}"


def seconds_of(stamp: str) -> float:
    """Of 65.5, 1:05.5 or 0:01:05.5."""
    return sum(float(part) * 60**place for place, part in enumerate(reversed(stamp.split(":"))))
