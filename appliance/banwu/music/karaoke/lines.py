"""Turning what a lyric file holds into the lines that are sung."""

import math
import re
import unicodedata
import zlib
from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from banwu.terms import LyricLine, Syllable
from banwu.vectors import unit

OPEN = math.inf  # the end of a syllable whose file gives none
LAST_SYLLABLE = 1.0  # seconds that an open syllable lasts
# A file that times only starts cannot tell a slow line from one followed by an interlude. A line lasts at most:
LINE_SECONDS, SYLLABLE_SECONDS = 3.5, 0.5
LONGEST_TEXT = 500  # characters on a line
LARGEST = 2 << 20  # bytes of a lyric file; a song takes 2 to 30 KB
MOST_LINES = 5000  # two hours of rap
BUCKETS = 1024  # that runs of letters are hashed into
SAME_WORDS = (0.3, 0.8)  # cosines between which two lines go from different to the same
ECHO = 12.0  # seconds; a line repeated sooner is within one section

_IDEOGRAPHS = "぀-ヿ㐀-鿿가-힯"
_CREDIT = re.compile(
    r"^\W*(?:\w{0,4}?(?:[词詞曲]|[编編][辑輯写寫]|制作人?|製作人?|[监監][制製]|混音|[录錄]音|母[带帶]|和[声聲]|吉他|[贝貝]斯|[键鍵][盘盤]"
    r"|弦[乐樂]|鼓|演唱|原唱|歌手|歌名|[专專][辑輯]|出品|[发發]行|[企策][划劃]|[统統][筹籌])[\w /&]{0,24}"
    r"|(?:lyrics?|music|words|written|composed|composer|arranged|produced|producer|artist|title|album|lrc|op|sp)"
    r"(?: by)? ?|by ?)[:：]|www\.|https?://|[纯純]音[乐樂]|未[经經].{0,12}[许許授]",
    re.IGNORECASE,
)
_NOT_WORDS = re.compile(
    r"[\W_]*+(?:music|instrumental|intro|interlude|solo|outro|end|[前间間尾]奏|音[乐樂])?[\W_]*", re.I
)
_TITLE = re.compile(rf"\S - \S|[{_IDEOGRAPHS}]-[{_IDEOGRAPHS}]")
TITLE_SECONDS = 2.0  # "singer - title" before this time is a heading


def line_of(syllables: Iterable[tuple[float, float, str]]) -> LyricLine:
    """From (start, end, text), in seconds."""
    return LyricLine(tuple(Syllable(start, end, text) for start, end, text in syllables if text))


def whole_line(start: float, until: float, text: str) -> LyricLine:
    """A line of which only the start is known, and when the next one starts."""
    syllables = len(re.findall(rf"[{_IDEOGRAPHS}]|[^\W{_IDEOGRAPHS}]{{1,4}}", text[:LONGEST_TEXT]))
    return line_of([(start, min(until, start + LINE_SECONDS + SYLLABLE_SECONDS * syllables), text)])


def _letters(line: LyricLine) -> str:
    """What is left to compare of a line without its spacing, punctuation, capitals and singer's cue."""
    return re.sub(r"^\W*[男女合mfd] ?:|[\W_]", "", unicodedata.normalize("NFKC", line.text).casefold())


def same_words(lyrics: tuple[LyricLine, ...]) -> np.ndarray:
    """[lines, lines] from 0 to 1, by the runs of five bytes that they share: two characters or so of Chinese."""
    counts = np.zeros((len(lyrics), BUCKETS), np.float32)
    for row, line in zip(counts, lyrics, strict=True):
        text = _letters(line).encode()
        row[[zlib.crc32(text[at : at + 5]) % BUCKETS for at in range(max(1, len(text) - 4))]] = 1
    counts = unit(counts)
    return np.clip((counts @ counts.T - SAME_WORDS[0]) / np.ptp(SAME_WORDS), 0, 1).astype(np.float32)


def sung(lines: Iterable[LyricLine]) -> tuple[LyricLine, ...]:
    """In order and from time 0, without credits, headings, blank lines, or a translation under the same stamp."""
    by_start: dict[float, LyricLine] = {}
    for line in lines:
        if _is_sung(line):
            by_start.setdefault(round(line.start, 2), line)
    return tuple(_tidy(by_start[start]) for start in sorted(by_start))


def cut_off(lines: Iterable[LyricLine], end: float) -> tuple[LyricLine, ...]:
    """Without what comes after `end`: one mistyped time can put a word days later."""
    cut = (line_of((s.start, min(s.end, end), s.text) for s in line.syllables if s.start < end) for line in lines)
    return tuple(line for line in cut if line.syllables)


def _is_sung(line: LyricLine) -> bool:
    text = line.text
    if len(text) > LONGEST_TEXT or not re.search(r"[^\W_]", text) or _NOT_WORDS.fullmatch(text) or _CREDIT.search(text):
        return False
    return line.end > 0 and not (line.start < TITLE_SECONDS and _TITLE.search(text))


def _tidy(line: LyricLine) -> LyricLine:
    """Syllables run forwards and are closed, a bare space joins the one before, and none is left at either end."""
    syllables: list[Syllable] = []
    for syllable in line.syllables:
        text = re.sub(r"[\s\x00-\x1f\ufeff]+", " ", syllable.text)
        if text.strip():
            start = max(syllable.start, syllables[-1].start if syllables else 0.0)
            end = start + LAST_SYLLABLE if syllable.end == OPEN else max(syllable.end, start)
            spaced = not syllables or syllables[-1].text.endswith(" ")
            syllables.append(Syllable(round(start, 3), round(end, 3), text.lstrip() if spaced else text))
        elif syllables:
            syllables[-1] = replace(syllables[-1], text=syllables[-1].text.rstrip() + " ")
    syllables[-1] = replace(syllables[-1], text=syllables[-1].text.rstrip())
    return LyricLine(tuple(syllables))
