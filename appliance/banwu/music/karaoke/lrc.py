"""LRC: `[mm:ss.xx]words`, with several stamps on a line, stamps between words, and `[offset:]`."""

import re

from banwu.errors import BanwuError
from banwu.music.karaoke.cues import OPEN, Cue, cue_of
from banwu.music.timestamps import seconds_of
from banwu.text import plain

_STAMP = r"\s*(\d{1,3}(?:[:：]\d{1,2}){1,2}(?:[.,．。]\d{1,6}|[:：]\d{3})?|\d{1,3}\.\d\d\.\d{2,3})\s*"
_LEADING = re.compile(rf"\s*[\[［【]{_STAMP}[\]］】]")
_INNER = re.compile(rf"[<\[]{_STAMP}[>\]]")
_OFFSET = re.compile(r"\[\s*offset\s*[:：]\s*([+-]?\d{1,7})(?:\.\d*)?\s*\]", re.IGNORECASE)
_NAME_TAG = re.compile(rb"\[(?:ti|ar|al|au|by):[^\[\r\n]*", re.IGNORECASE)
MOST_STAMPS = 100_000  # once repeated lines are written out; two hours of rap have 40,000 syllables


def seconds(stamp: str) -> float:
    """mm:ss, mm:ss.xx, hh:mm:ss.xx, or mm:ss:xx, as some editors write hundredths."""
    typed = plain(stamp).replace(",", ".").replace("。", ".")
    parts = typed.split(":" if ":" in typed else ".")
    if len(parts) == 3 and "." not in parts[2]:
        parts[1:] = [f"{parts[1]}.{parts[2]}"]
    return seconds_of(":".join(parts))


def offset(text: str) -> float:
    """Seconds to add to each stamp. A positive `[offset:]` makes the words come sooner."""
    found = _OFFSET.search(text)
    return -int(found[1]) / 1000 if found else 0


def without_name_tags(content: bytes) -> bytes:
    """Editors cut these at a number of bytes, and half a character would hide the encoding of the words."""
    return _NAME_TAG.sub(b"", content)


def parse(text: str) -> list[Cue]:
    shift, stamps = offset(text), 0
    cues = []
    for row in text.splitlines():
        starts: list[float] = []
        position = 0
        while found := _LEADING.match(row, position):
            starts.append(seconds(found[1]) + shift)
            position = found.end()
        if not starts:
            continue
        first, *rest = _INNER.split(row[position:])
        stamps += len(starts) * (1 + len(rest) // 2)
        if stamps > MOST_STAMPS:
            raise BanwuError(f"has more than {MOST_STAMPS:,} times")
        earliest = min(starts)
        delays = [0, *(seconds(stamp) + shift - earliest for stamp in rest[::2])]
        for start in starts:
            times = [start + delay for delay in delays]
            cues.append(cue_of(zip(times, [*times[1:], OPEN], [first, *rest[1::2]], strict=True)))
    return cues
