"""The words of a sung line, and when each is sung. In Chinese and Japanese, each character counts as a word."""

import re
import unicodedata
from bisect import bisect_left
from typing import NamedTuple

from banwu.chinese import simplified
from banwu.terms import LyricLine

_SYLLABLE = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|[aeiouyà-ÿаеиоуыэюя]+", re.IGNORECASE)
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")


class SungWord(NamedTuple):
    text: str  # in lower case and simplified characters
    time: float
    estimated: float  # seconds from the last time that the lyrics state


def syllable_starts(text: str) -> list[int]:
    """Where in the text each syllable's vowel or character stands."""
    return [found.start() for found in _SYLLABLE.finditer(text)]


def words_of(text: str) -> tuple[str, ...]:
    """As `sung_words` would spell them."""
    return tuple(_WORD.findall(simplified(_folded(text))))


def sung_words(line: LyricLine) -> list[SungWord]:
    """Text that is timed as a whole has its syllables spread evenly, as the dancer's mouth has."""
    text = ""
    timings = []  # for each character of the text
    for sung in line.syllables:
        piece = simplified(_folded(sung.text))
        starts = syllable_starts(piece)
        pace = (sung.end - sung.start) / max(len(starts), 1)
        timings += [(sung.start, pace * bisect_left(starts, place)) for place in range(len(piece))]
        text += piece
    words = []
    for found in _WORD.finditer(text):
        stated, estimated = timings[found.start()]
        words.append(SungWord(found[0], stated + estimated, estimated))
    return words


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
