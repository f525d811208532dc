"""Timed text as a lyric file gives it, before it is known which of it is sung."""

import math
import re
import unicodedata
from collections.abc import Iterable

from msgspec.structs import replace

from banwu.chinese import HAN, HAN_CHARACTER
from banwu.terms import LyricLine, Syllable
from banwu.text import letters

OPEN = math.inf  # the end of a syllable whose file gives none
LARGEST = 2 << 20  # bytes of a lyric file; a song takes 2 to 30 KB
MOST_LINES = 5000  # two hours of rap
LONGEST_TEXT = 500  # characters on a line
SAME_TIME = 0.05  # seconds; editors that cannot give two lines one stamp part them by a hundredth or so

KANA, HANGUL = "ぁ-ゖァ-ヺ", "가-힯"
IDEOGRAPHS = HAN + KANA + HANGUL
_SCRIPTS = {"japanese": re.compile(f"[{KANA}]"), "korean": re.compile(f"[{HANGUL}]"), "chinese": HAN_CHARACTER}


class Cue(LyricLine, frozen=True):
    """It may be a sung line, a translation, a reading, an effect or a credit. Newlines part its rows on the screen."""

    voice: str = ""  # as the file names it

    @property
    def is_word_timed(self) -> bool:
        return len(self.syllables) > 1

    @property
    def has_words(self) -> bool:
        """One without still ends the line before it."""
        return re.search(r"[^\W_]", self.text) is not None

    def part(self, first: int, last: int | None = None) -> "Cue":
        """The cue with only those characters of its text."""
        kept, position = [], 0
        for syllable in self.syllables:
            end = None if last is None else max(last - position, 0)
            text = syllable.text[max(first - position, 0) : end]
            position += len(syllable.text)
            if text:
                kept.append(replace(syllable, text=text))
        return replace(self, syllables=tuple(kept)) if kept else self.blanked()

    def blanked(self) -> "Cue":
        return replace(self, syllables=(Syllable(self.start, self.start, ""),))

    def moved_to(self, start: float) -> "Cue":
        first, *others = self.syllables
        return replace(self, syllables=(replace(first, start=start), *others))

    def rows(self) -> list["Cue"]:
        return [self.part(*row.span()) for row in re.finditer(r"[^\n]+", self.text) if row[0].strip()]


def cue_of(syllables: Iterable[tuple[float, float, str]], voice: str = "") -> Cue:
    """From (start, end, text), in seconds. There must be at least one."""
    every = [Syllable(*each) for each in syllables]
    return Cue(tuple(each for each in every if each.text) or (every[0],), voice=voice)


def joined(cues: list[Cue]) -> Cue:
    """Rows as one line."""
    syllables: list[Syllable] = []
    for cue in cues:
        if syllables and syllables[-1].start == cue.start:
            syllables[-1] = replace(syllables[-1], text=f"{syllables[-1].text}\n{cue.syllables[0].text}")
            syllables += cue.syllables[1:]
        else:
            syllables += [Syllable(cue.start, cue.start, "\n")] if syllables else []
            syllables += cue.syllables
    return replace(cues[0], syllables=tuple(syllables))


def script_of(text: str) -> str:
    """Latin letters count least, since songs in every script borrow English words."""
    for script, pattern in _SCRIPTS.items():
        if pattern.search(text):
            return script
    alphabets = {unicodedata.name(letter, "LATIN").split()[0] for letter in letters(text) if letter.isalpha()}
    return min(alphabets - {"LATIN", "MODIFIER"}, default="latin").lower()
