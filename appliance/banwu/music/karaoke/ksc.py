"""KSC, a KBuilder script: `karaoke.add('start', 'end', 'words', 'milliseconds of each word');`."""

import re
from itertools import accumulate

from banwu.music.karaoke.cues import Cue, cue_of
from banwu.music.karaoke.lrc import seconds
from banwu.music.karaoke.voices import leading_mark

_TIME = r"'\s*(\d{1,3}(?::\d{1,2}){1,2}(?:[.,]\d{1,6})?)\s*'\s*,\s*"
_ADD = re.compile(rf"\s*karaoke\.add\s*\(\s*{_TIME}{_TIME}'(.*)'\s*,\s*'([\d,\s]*)'", re.IGNORECASE)
_WORD = re.compile(r"\[([^\[\]]*)\](\s*)|(\S)(\s*)")  # brackets make one word of several characters


def parse(text: str) -> list[Cue]:
    matches = map(_ADD.match, text.splitlines())
    return [_cue(*found.groups()) for found in matches if found]


def _cue(first: str, last: str, text: str, milliseconds: str) -> Cue:
    start, end, text = seconds(first), seconds(last), text.replace("''", "'")
    lengths = [int(length) / 1000 for length in re.findall(r"\d{1,8}", milliseconds)]
    voice, mark_length = leading_mark(text)
    for words in (_words(text[mark_length:]), _words(text)):  # some editors time the singer's mark too
        if len(lengths) == len(words) and any(lengths):
            times = [min(time, end) for time in accumulate(lengths, initial=start)]
            return cue_of(zip(times, times[1:], words, strict=False), voice)
    return cue_of([(start, end, "".join(_words(text[mark_length:])))], voice)


def _words(text: str) -> list[str]:
    return ["".join(parts) for parts in _WORD.findall(text)]
