"""The forms in which people search for a song: as written in either Chinese script, in pinyin, and by initials."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, islice, product

from anyascii import anyascii

from banwu.chinese import HAN_CHARACTER, REMEMBERED_CHARACTERS, simplified
from banwu.text import letters, plain

MOST_WORDS = 8  # of a query
MOST_READINGS = 16  # of one name; those with the fewest characters in an unusual reading come first
BETWEEN_FORMS = "\n"


def search_key(title: str, artist: str, *others: str) -> str:
    """Each form has only letters and digits, and `BETWEEN_FORMS` on both sides."""
    names = [letters(simplified(name)) for name in (title, artist)]
    forms = [*names, *(form for name in names for form in _spellings(name))]
    for other in others:
        forms += [letters(word) for word in simplified(other).split("/")]
    return BETWEEN_FORMS.join(["", *filter(None, dict.fromkeys(forms)), ""])


def query_words(query: str) -> list[str]:
    """An apostrophe parts syllables, and not words. Pinyin keyboards have v for ü."""
    typed = re.sub("['’]", "", simplified(plain(query)))
    typed = re.sub(r"(?<=[ln])ü(?!ck)", "v", typed)
    return re.findall(r"[^\W_]+", typed)[:MOST_WORDS]


def by_sound(word: str) -> str:
    """For a name that was typed with the wrong characters. One character's sound alone would match too much."""
    return letters(anyascii(word)) if len(HAN_CHARACTER.findall(word)) > 1 else word


def _spellings(name: str) -> Iterator[str]:
    if not HAN_CHARACTER.search(name):
        yield letters(anyascii(name))
        return
    for syllables in islice(_readings(list(map(_readings_of, name))), MOST_READINGS):
        pinyin = "".join(syllables)
        yield pinyin
        yield re.sub("(?<=[ln])v", "u", pinyin)
        yield "".join(syllable[:1] for syllable in syllables)


def _readings(choices: list[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    with_several = [at for at, each in enumerate(choices) if len(each) > 1]
    for count in range(len(with_several) + 1):
        for unusual in combinations(with_several, count):
            yield from product(*(each[1:] if at in unusual else each[:1] for at, each in enumerate(choices)))


@lru_cache(maxsize=REMEMBERED_CHARACTERS)
def _readings_of(character: str) -> tuple[str, ...]:
    """The commonest first."""
    if not HAN_CHARACTER.match(character):
        return (plain(anyascii(character)),)
    from pypinyin import Style, pinyin  # 60 MB, which only the workers that make keys pay

    return tuple(pinyin(character, Style.NORMAL, heteronym=True)[0])
