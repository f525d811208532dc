"""Reading text that people have saved or typed: in any usual encoding, with full-width signs, and as TOML."""

import io
import json
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import chardetng_py

from banwu.errors import FileError, unreadable

BOTH_CHINESE_SCRIPTS = b"sg"  # the detector takes its hint as a country's domain
PYTHONS_NAMES = {"Big5": "big5hkscs", "Shift_JIS": "cp932", "EUC-KR": "cp949"}  # the web means the wider encodings
T = TypeVar("T")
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
    """A few words are taken for Chinese where they could be, unless the file may come from `anywhere`, as lyrics do."""
    unicode_form = json.detect_encoding(content)  # browsers, whose detector this is, leave UTF-16 and UTF-32 to a BOM
    if unicode_form != "utf-8":
        return unicode_form
    name = chardetng_py.detect(content, allow_utf8=True, tld=None if anywhere else BOTH_CHINESE_SCRIPTS)
    return PYTHONS_NAMES.get(name, name)


def decode_text(content: bytes, anywhere: bool = False) -> str:
    """With every kind of line end as a newline."""
    return io.TextIOWrapper(io.BytesIO(content), encoding_of(content, anywhere), "replace").read()


def plain(text: str) -> str:
    """Full-width signs, capitals and the spaces around a word make no difference."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


def letters(text: str) -> str:
    """What is left to compare of a text without its spacing, punctuation and capitals."""
    return re.sub(r"[\W_]", "", plain(text))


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
