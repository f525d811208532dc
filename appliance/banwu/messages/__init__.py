"""What the box says when something is wrong, as a code with values, so that it can be said in either language.

Each code has a table in one of the TOML files beside this module. `{name}` in its texts stands for a value, and the
value `cause` is another message.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Literal

import msgspec
from msgspec import Struct

Language = Literal["zh", "en"]
TABLES = tuple(sorted(path.stem for path in Path(__file__).parent.glob("*.toml")))
LONGEST_VALUE = 500  # characters
PATH_STARTS = ("/", "hub:/")  # the second is how a room writes a path on its hub


class Words(Struct, frozen=True, forbid_unknown_fields=True):
    zh: str
    en: str


class Wording(Words, frozen=True):
    line: str = ""  # for logs and programs, where it names ids or fields that `en` spares an operator
    fix: Words | None = None
    area: str = ""  # of a problem: what `GET /api/status` gives as its `code`
    in_a_song: str = "song_broken"  # of a cause: the code that has the advice when a song fails for it


class Message:
    def __init__(self, code: str, /, cause: "Message | None" = None, **values: object) -> None:
        self.code, self.cause = code, cause
        self.values = {name: one_line(str(value)) for name, value in values.items()}

    def __str__(self) -> str:
        """In English, for logs and programs."""
        return (self.wording.line or self.wording.en).format(cause=self.cause, **self.values)

    @property
    def wording(self) -> Wording:
        return next(wordings(table)[self.code] for table in TABLES if self.code in wordings(table))

    def chain(self) -> Iterator["Message"]:
        """Itself, its cause, and so on."""
        yield self
        if self.cause:
            yield from self.cause.chain()

    def what(self, language: Language) -> str:
        cause = self.cause.what(language) if self.cause else ""
        return getattr(self.wording, language).format(cause=cause, **self.values)

    def fix(self, language: Language) -> str:
        """The advice of the deepest cause that has any, since that fits best."""
        for message in reversed(list(self.chain())):
            if message.wording.fix:
                return getattr(message.wording.fix, language).format(**message.values)
        return ""


@cache
def wordings(table: str) -> dict[str, Wording]:
    text = Path(__file__).with_name(f"{table}.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), dict[str, Wording])


def one_line(text: str) -> str:
    """Short and printable, since it may quote a file or a caller."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)
    if len(text) > LONGEST_VALUE:
        return f"{text[: LONGEST_VALUE // 2]}…{text[1 - LONGEST_VALUE // 2 :]}"
    return text


def recognised(text: str) -> Message:
    """The message for a cause that comes as English text, perhaps after a file's path.

    The system and SQLite give such texts, and catalogues and hubs keep one for each song that has failed. One that
    `causes.toml` does not hold word for word is passed on as a technical detail.
    """
    known = _known_cause(text)
    if known:
        return known
    for colon in re.finditer(": ", text) if text.startswith(PATH_STARTS) else ():
        known = _known_cause(text[colon.end() :])
        if known:
            return Message("file", known, path=text[: colon.start()])
    return Message("detail", text=text)


def _known_cause(text: str) -> Message | None:
    for code, pattern in _cause_patterns().items():
        match = pattern.fullmatch(text)
        if match:
            values = match.groupdict()
            cause = recognised(values.pop("cause")) if "cause" in values else None
            return Message(code, cause, **values)
    return None


@cache
def _cause_patterns() -> dict[str, re.Pattern[str]]:
    def pattern(template: str) -> re.Pattern[str]:
        parts = Formatter().parse(template)
        return re.compile("".join(re.escape(words) + (f"(?P<{name}>.+)" if name else "") for words, name, *_ in parts))

    return {code: pattern(wording.line or wording.en) for code, wording in wordings("causes").items()}
