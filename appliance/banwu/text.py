"""Reading text that people have saved or typed: in any usual encoding, with full-width signs, and as TOML."""

import io
import re
import unicodedata
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from banwu.errors import FileError, unreadable

# What venues and studios save their own files in. With more to choose from, a short name is often misread.
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
TYPED_IN = (*UNICODE, "gb18030", "big5hkscs", "cp932", "cp1252")
T = TypeVar("T")
MOST_WORDS = 20_000  # that an encoding is told by
_FOREIGN_WORD = re.compile(rb"(?<![0-9@-\x7f])[0-9@-\x7f]*+[\x80-\xff][0-9@-\xff]*+")  # cut at no character's 2nd byte
_CURLY = {"“": '"', "”": '"', "‘": "'", "’": "'", "【": "[", "】": "]", "、": ","}
_DEEP_KEY = re.compile(r"^(?:[^.,=#\n]*+\.){100}", re.MULTILINE)  # tomllib's memory grows as the square of its parts


def read_limited(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        raise unreadable(path, error) from error
    if len(content) > most_bytes:
        raise FileError(path, f"is larger than {most_bytes >> 20} MB")
    return content


def encoding_of(content: bytes, anywhere: bool = False) -> str:
    """One of `TYPED_IN`, unless the file may come from `anywhere` and has words enough to tell, as lyrics do."""
    if not anywhere and b"\0" not in content:  # a page of ASCII would outvote the one Chinese name in it
        if content.isascii():
            return "utf-8"
        content = b" ".join(word[0] for word in islice(_FOREIGN_WORD.finditer(content), MOST_WORDS))

    import chardet  # 50 ms, which a song without lyrics need not pay

    found = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,  # or a short file may be taken for a mainframe's
        include_encodings=None if anywhere else TYPED_IN,
        max_bytes=len(content) + 1,
        prefer_superset=True,
    )
    return found["encoding"] or "utf-8"


def decode_text(content: bytes, anywhere: bool = False) -> str:
    """With every kind of line end as a newline."""
    return io.TextIOWrapper(io.BytesIO(content), encoding_of(content, anywhere), "replace").read()


def plain(text: str) -> str:
    """Full-width signs, capitals and the spaces around a word make no difference."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


def vocabulary(meanings: Mapping[T, str]) -> dict[str, T]:
    """Look up a meaning by its own name, or by any of its other names, which spaces separate."""
    return {word: meaning for meaning, words in meanings.items() for word in (str(meaning), *words.split())}


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError, whatever is wrong."""
    import tomllib

    try:
        if not _DEEP_KEY.search(text):
            return tomllib.loads(text)
    except RecursionError:
        pass
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{error}{_lookalike(text, str(error))}") from error
    raise ValueError("is nested too deeply")


def _lookalike(text: str, complaint: str) -> str:
    """A Chinese keyboard, a word processor and a web page give signs that only look like TOML's."""
    place = re.search(r"at line (\d+), column (\d+)", complaint)
    if place:
        sign = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
        meant = _CURLY.get(sign) or unicodedata.normalize("NFKC", sign)
        if meant != sign and meant.isascii():
            return f": type {meant!r} in place of the {unicodedata.name(sign).lower()} {sign!r}"
    return ""
