"""KSC, a KBuilder script: `karaoke.add('start', 'end', 'words', 'milliseconds of each word');`."""

import re
from itertools import accumulate

from banwu.music.karaoke.lines import line_of
from banwu.music.karaoke.lrc import seconds
from banwu.terms import LyricLine

_TIME = r"'\s*(\d{1,3}(?::\d{1,2}){1,2}(?:[.,]\d{1,6})?)\s*'\s*,\s*"
_ADD = re.compile(rf"\s*karaoke\.add\s*\(\s*{_TIME}{_TIME}'(.*)'\s*,\s*'([\d,\s]*)'", re.IGNORECASE)
_CUE = re.compile(r"^\s*[(（][男女合][:：]?[)）]")
_WORD = re.compile(r"\[([^\[\]]*)\](\s*)|(\S)(\s*)")  # brackets make one word of several characters


def parse(text: str) -> list[LyricLine]:
    matches = map(_ADD.match, text.splitlines())
    return [_line(*found.groups()) for found in matches if found]


def _line(first: str, last: str, text: str, milliseconds: str) -> LyricLine:
    start, end = seconds(first), seconds(last)
    words = ["".join(parts) for parts in _WORD.findall(_CUE.sub("", text.replace("''", "'")))]
    lengths = [int(length) / 1000 for length in re.findall(r"\d{1,8}", milliseconds)]
    if len(lengths) != len(words) or not any(lengths):
        return line_of([(start, end, "".join(words))])
    times = [min(time, end) for time in accumulate(lengths, initial=start)]
    return line_of(zip(times, times[1:], words, strict=False))
