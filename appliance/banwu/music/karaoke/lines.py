"""Turning a lyric file's cues into the lines that are sung."""

import re
import zlib
from bisect import bisect_right
from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from banwu.chinese import HAN
from banwu.music.karaoke.credits import without_credits
from banwu.music.karaoke.cues import IDEOGRAPHS, KANA, LONGEST_TEXT, OPEN, SAME_TIME, Cue
from banwu.music.karaoke.layers import sung_layer
from banwu.music.karaoke.redraws import drawn_once
from banwu.music.karaoke.voices import with_singers, with_voices
from banwu.terms import LyricLine, Syllable
from banwu.text import letters
from banwu.vectors import unit

LAST_SYLLABLE = 1.0  # seconds that an open syllable lasts
# A file that times only starts cannot tell a slow line from one followed by an interlude. A line lasts at most:
LINE_SECONDS, SYLLABLE_SECONDS = 3.5, 0.5
BUCKETS = 1024  # that runs of letters are hashed into
SAME_WORDS = (0.3, 0.8)  # cosines between which two lines go from different to the same
ECHO = 12.0  # seconds; a line repeated sooner is within one section

_FURIGANA = re.compile(rf"(?<=[{HAN}々])[(（《][{KANA}ー]+[)）》]")


def sung(cues: Iterable[Cue]) -> tuple[LyricLine, ...]:
    """The sung lines, in order and from time 0, each with its singer. Those of a duet may overlap."""
    in_order = sorted((cue for cue in cues if len(cue.text) <= LONGEST_TEXT), key=lambda cue: cue.start)
    marked = with_voices(without_credits(in_order))
    blank = [cue for cue in marked if not cue.has_words]
    worded = [cue for cue in marked if cue.has_words and cue.end > 0]
    if not worded:
        return ()
    every = with_singers(sorted([*blank, *sung_layer(drawn_once(worded))], key=lambda cue: cue.start))
    starts = [cue.start for cue in every]
    lines = [_tidy(_closed(cue, starts)) for cue in every if cue.has_words]
    return tuple(sorted(lines, key=lambda line: line.start))


def cut_off(lines: Iterable[LyricLine], end: float) -> tuple[LyricLine, ...]:
    """Without what comes after `end`: one mistyped time can put a word days later."""
    return tuple(
        replace(line, syllables=tuple(replace(s, end=min(s.end, end)) for s in line.syllables if s.start < end))
        for line in lines
        if line.start < end
    )


def same_words(lyrics: tuple[LyricLine, ...]) -> np.ndarray:
    """[lines, lines] from 0 to 1, by the runs of five bytes that they share: two characters or so of Chinese."""
    counts = np.zeros((len(lyrics), BUCKETS), np.float32)
    for row, line in zip(counts, lyrics, strict=True):
        text = letters(line.text).encode()
        row[[zlib.crc32(text[at : at + 5]) % BUCKETS for at in range(max(1, len(text) - 4))]] = 1
    counts = unit(counts)
    return np.clip((counts @ counts.T - SAME_WORDS[0]) / np.ptp(SAME_WORDS), 0, 1).astype(np.float32)


def _closed(cue: Cue, starts: list[float]) -> Cue:
    """A line of which only the start is known lasts until the next cue."""
    if cue.is_word_timed or cue.end != OPEN:
        return cue
    syllables = len(re.findall(rf"[{IDEOGRAPHS}]|[^\W{IDEOGRAPHS}]{{1,4}}", cue.text))
    following = bisect_right(starts, cue.start + SAME_TIME)
    end = min([*starts[following : following + 1], cue.start + LINE_SECONDS + SYLLABLE_SECONDS * syllables])
    return replace(cue, syllables=(Syllable(cue.start, end, cue.text),))


def _tidy(line: Cue) -> LyricLine:
    """Syllables run forwards and are closed, a bare space joins the one before, and none is left at either end."""
    syllables: list[Syllable] = []
    for syllable in line.syllables:
        text = re.sub(r"[\s\x00-\x1f\ufeff]+", " ", _FURIGANA.sub("", syllable.text))
        if text.strip():
            start = max(syllable.start, syllables[-1].start if syllables else 0.0)
            end = start + LAST_SYLLABLE if syllable.end == OPEN else max(syllable.end, start)
            spaced = not syllables or syllables[-1].text.endswith(" ")
            syllables.append(Syllable(round(start, 3), round(end, 3), text.lstrip() if spaced else text))
        elif syllables:
            syllables[-1] = replace(syllables[-1], text=syllables[-1].text.rstrip() + " ")
    syllables[-1] = replace(syllables[-1], text=syllables[-1].text.rstrip())
    return LyricLine(tuple(syllables), line.singer)
