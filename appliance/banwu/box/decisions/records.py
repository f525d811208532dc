"""A record is one value that somebody gave to one thing. Of a thing's records, the latest is in force."""

import hashlib
import secrets
import time
from collections.abc import Iterable
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

SONG, SETTING = "song", "setting"  # the kinds of record that this release understands; it passes others on
TAKEN_BACK = "null"
LONGEST_VALUE = 60_000  # characters; a song's 1,000 sections take 40,000

Word = Annotated[str, Meta(max_length=500)]
Key = tuple[str, str]  # a record's subject and field


class Record(Struct, frozen=True, array_like=True):
    kind: Word
    subject: Word  # a song's id, or a setting's name
    field: Word  # a label's name; or a setting's entry, such as one style or one word of `never_dance`
    value: Annotated[str, Meta(max_length=LONGEST_VALUE)]  # JSON
    clock: Annotated[int, Meta(ge=0, lt=1 << 62)]  # see `clock_after`
    box: Word  # the name of the box that made it, for people to read
    salt: Annotated[int, Meta(ge=0, lt=1 << 32)]  # random, so that like decisions of two boxes stay two records

    @property
    def key(self) -> Key:
        return self.subject, self.field

    @property
    def content(self) -> Any:
        return msgspec.json.decode(self.value)

    @property
    def digest(self) -> int:
        """The same on every box. It orders records of equal clocks, and shows a record that the disk has damaged."""
        facts = msgspec.msgpack.encode((self.kind, self.subject, self.field, self.value, self.clock, self.salt))
        return int.from_bytes(hashlib.blake2b(facts, digest_size=8).digest(), signed=True)

    @property
    def version(self) -> tuple[int, int]:
        return self.clock, self.digest

    def bare(self) -> "Record":
        """Without what a `StoredRecord` adds, which means nothing on another box."""
        return Record(self.kind, self.subject, self.field, self.value, self.clock, self.box, self.salt)


class StoredRecord(Record, frozen=True):
    """A record as one store holds it."""

    own: bool  # it was made on this box
    serial: int  # its place in the order in which this store came by its records


AnyRecord = TypeVar("AnyRecord", bound=Record)


def encoded(content: object) -> str:
    return msgspec.json.encode(content).decode()


def new_record(kind: str, key: Key, content: object, clock: int, box: str) -> Record:
    return Record(kind, *key, encoded(content), clock, box, secrets.randbits(32))


def clock_after(replaced: Iterable[Record]) -> int:
    """A hybrid logical clock: later than every record that the new one replaces, however wrong the time of day is.

    The time of day, in milliseconds, only settles which of two changes wins where neither box knew of the other's.
    """
    return max([time.time_ns() // 1_000_000, 1, *(record.clock + 1 for record in replaced)])


def latest_by_field(records: Iterable[AnyRecord]) -> dict[str, AnyRecord]:
    latest: dict[str, AnyRecord] = {}
    for record in records:
        if record.field not in latest or record.version > latest[record.field].version:
            latest[record.field] = record
    return latest
