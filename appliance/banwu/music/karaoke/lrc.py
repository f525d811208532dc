"""LRC: `[mm:ss.xx]words`, with several stamps on a line, stamps between words, and `[offset:]`."""

import re
from bisect import bisect_right

from banwu.errors import BanwuError
from banwu.music.karaoke.lines import OPEN, line_of, whole_line
from banwu.music.timestamps import seconds_of
from banwu.terms import LyricLine

_STAMP = r"\s*(\d{1,3}(?::\d{1,2}){1,2}(?:[.,]\d{1,6}|:\d{3})?)\s*"
_LEADING = re.compile(rf"\s*\[{_STAMP}\]")
_INNER = re.compile(rf"[<\[]{_STAMP}[>\]]")
_OFFSET = re.compile(r"\[\s*offset\s*:\s*([+-]?\d{1,7})(?:\.\d*)?\s*\]", re.IGNORECASE)
MOST_STAMPS = 100_000  # once repeated lines are written out; two hours of rap have 40,000 syllables


def seconds(stamp: str) -> float:
    """mm:ss, mm:ss.xx, hh:mm:ss.xx, or mm:ss:xx, as some editors write hundredths."""
    parts = stamp.replace(",", ".").split(":")
    if len(parts) == 3 and "." not in parts[2]:
        parts[1:] = [f"{parts[1]}.{parts[2]}"]
    return seconds_of(":".join(parts))


def offset(text: str) -> float:
    """Seconds to add to each stamp. A positive `[offset:]` makes the words come sooner."""
    found = _OFFSET.search(text)
    return -int(found[1]) / 1000 if found else 0


def parse(text: str) -> list[LyricLine]:
    shift, stamps = offset(text), 0
    lines, every_start = [], []
    for row in text.splitlines():
        starts: list[float] = []
        position = 0
        while found := _LEADING.match(row, position):
            starts.append(seconds(found[1]))
            position = found.end()
        every_start += starts
        if starts:
            first, *rest = _INNER.split(row[position:])
            stamps += len(starts) * (1 + len(rest) // 2)
            if stamps > MOST_STAMPS:
                raise BanwuError(f"has more than {MOST_STAMPS:,} times")
            earliest = min(starts)
            lines += [(start, earliest, first, rest) for start in starts]
    every_start.sort()
    parsed = []
    for start, earliest, first, rest in lines:
        later = bisect_right(every_start, start)
        if rest:
            times = [start + shift, *(seconds(stamp) - earliest + start + shift for stamp in rest[::2])]
            parsed.append(line_of(zip(times, [*times[1:], OPEN], [first, *rest[1::2]], strict=True)))
        else:
            until = every_start[later] if later < len(every_start) else OPEN
            parsed.append(whole_line(start + shift, until + shift, first))
    return parsed
