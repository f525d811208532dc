"""What a room and its hub say at a check-in.

They may be one release apart, so unknown fields are ignored, each field has a default, and no text is an enumeration.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

import msgspec
from msgspec import Meta, Struct

T = TypeVar("T")

HOLD_SECONDS = 20.0  # for which a hub keeps a check-in waiting; a router forgets no connection that soon
LONGEST_NAME, LONGEST_SENTENCE = 120, 500  # characters
MOST_PROBLEMS, MOST_ENTRIES = 10, 32
LARGEST_PART = 4096  # bytes
RECORDS, CATALOGUE = "records", "catalogue"  # the marks that every hub has

Name = Annotated[str, Meta(max_length=LONGEST_NAME)]
Sentence = Annotated[str, Meta(max_length=LONGEST_SENTENCE)]
Parts = Annotated[dict[Name, Annotated[bytes, Meta(max_length=LARGEST_PART)]], Meta(max_length=MOST_ENTRIES)]


@dataclass(frozen=True)
class Topic(Generic[T]):
    """A part of the report or of the news that another module owns. It takes at most `LARGEST_PART` bytes."""

    name: str
    kind: type[T]

    def read(self, parts: Mapping[str, bytes]) -> T | None:
        """None where the other box says nothing of it, or nothing that this release understands."""
        try:
            return msgspec.msgpack.decode(parts[self.name], type=self.kind)
        except (KeyError, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return None


def encoded_parts(values: Mapping[str, object]) -> dict[str, bytes]:
    return {name: msgspec.msgpack.encode(value) for name, value in values.items() if value is not None}


class Bilingual(Struct, frozen=True):
    zh: Sentence = ""
    en: Sentence = ""


class RoomProblem(Struct, frozen=True):
    area: Name = ""
    code: Name = ""
    what: Bilingual = Bilingual()
    fix: Bilingual = Bilingual()


class RoomReport(Struct, frozen=True, kw_only=True):
    """It holds nothing that changes by the second, since each change is sent."""

    name: Name = ""
    version: Name = ""
    pack: Name = ""
    mode: Name = "idle"  # as in `Playback`
    song: Name = ""  # its title
    problems: Annotated[list[RoomProblem], Meta(max_length=MOST_PROBLEMS)] = []
    parts: Parts = {}


class Call(Struct, frozen=True, kw_only=True):
    """From a room to its hub."""

    secret: Annotated[str, Meta(min_length=16, max_length=LONGEST_NAME)]  # the hub lists the room by its hash
    run: Name = ""  # another at each start of the room
    serial: int = 0  # of two reports of one run, the one with the higher serial is the later
    report: RoomReport = RoomReport()
    seen: Name = ""  # the `edition` of the news that the room has; the hub waits until it has another


class News(Struct, frozen=True, kw_only=True):
    """All that the hub has to say to one room at present, and not only what has changed."""

    edition: Name = ""
    marks: Annotated[dict[Name, Name], Meta(max_length=MOST_ENTRIES)] = {}  # each changes when its subject does
    parts: Parts = {}
    secret_taken: bool = False  # another running room has this one's secret, so this one must draw a new one
