"""Comparing Chinese text, whichever of the two scripts it is written in."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opencc import OpenCC

FIRST_HAN = "\u3400"  # no Chinese character comes before it in Unicode
HAN = f"{FIRST_HAN}-\u9fff"  # the usual characters, as a range for a pattern
HAN_CHARACTER = re.compile(f"[{HAN}]")
REMEMBERED_CHARACTERS = 8192  # more than a library's titles and lyrics have between them


def has_chinese(text: str) -> bool:
    return max(text, default="") >= FIRST_HAN


def simplified(text: str) -> str:
    """Each character is simplified alone: by phrases, a word could differ from a text that holds it."""
    return "".join(_simplified(sign) if sign >= FIRST_HAN else sign for sign in text)


@lru_cache(maxsize=REMEMBERED_CHARACTERS)
def _simplified(character: str) -> str:
    """Twice, since a few simplified characters are also traditional ones: 麼 gives 么, and 么 gives 幺."""
    return _converter().convert(_converter().convert(character))


@cache
def _converter() -> "OpenCC":
    from opencc import OpenCC  # 6 MB, which a process that meets no Chinese need not pay

    return OpenCC("tw2s")  # unlike t2s, it also knows Taiwan's 著 for 着
