"""Finding the words in a sung line that call for a gesture."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from banwu.chinese import has_chinese
from banwu.choreo.sung_words import SungWord, sung_words, words_of
from banwu.library.move import Move
from banwu.terms import LyricLine

# "I don't love you" is no time for a heart. The "t" is what is left of "n't".
NEGATIONS = frozenset(["不", "没", "别", "无", "not", "never", "no", "t", "dont", "cant", "cannot", "wont"])
NEGATION_REACH = 2  # words


class Mention(NamedTuple):
    word: SungWord  # the first of the phrase
    moves: list[Move]  # that it calls for; one that is defined later comes first, so a pack's outranks a starter's


class _Match(NamedTuple):
    places: range  # among the line's words
    moves: list[Move]


class _Phrases:
    """Phrases of one or more words, and the moves that list each."""

    def __init__(self, listed: Iterable[tuple[str, Move]]) -> None:
        self._moves: dict[tuple[str, ...], list[Move]] = defaultdict(list)
        for phrase, move in listed:
            self._moves[words_of(phrase)].insert(0, move)
        self._lengths = sorted({len(words) for words in self._moves if words}, reverse=True)

    def starting_at(self, words: tuple[str, ...], first: int) -> Iterator[_Match]:
        """The longest first."""
        for length in self._lengths:
            phrase = words[first : first + length]
            if len(phrase) == length and phrase in self._moves:
                yield _Match(range(first, first + length), self._moves[phrase])


class GestureTable:
    def __init__(self, gestures: Sequence[Move], *, with_chinese: bool) -> None:
        """Without `with_chinese`, Chinese phrases are left out, which spares loading the table of scripts."""

        def wanted(phrase: str) -> bool:
            return with_chinese or not has_chinese(phrase)

        self._words = _Phrases((phrase, move) for move in gestures for phrase in move.words if wanted(phrase))
        self._exceptions = _Phrases((phrase, move) for move in gestures for phrase in move.unless if wanted(phrase))

    def mentions(self, line: LyricLine) -> Iterator[Mention]:
        """The longest phrase wins, so 我们 is "we" and not "I"."""
        sung = sung_words(line)
        words = tuple(word.text for word in sung)
        excepted = self._excepted(words)
        place = 0
        while place < len(words):
            match = next(self._words.starting_at(words, place), None)
            if match is None:
                place += 1
                continue
            moves = [move for move in match.moves if (place, move.name) not in excepted]
            is_negated = not NEGATIONS.isdisjoint(words[max(place - NEGATION_REACH, 0) : place])
            if moves and not is_negated:
                yield Mention(sung[place], moves)
            place = match.places.stop

    def _excepted(self, words: tuple[str, ...]) -> set[tuple[int, str]]:
        """Each word that lies within one of a move's exceptions, with that move's name."""
        matches = (match for first in range(len(words)) for match in self._exceptions.starting_at(words, first))
        return {(place, move.name) for match in matches for place in match.places for move in match.moves}
