"""Which recordings and songs train, which tune, and which are only ever reported on."""

import re
import zlib
from typing import Literal

Split = Literal["train", "validation", "test"]

GTZAN_DUPLICATES = {
    "pop_00022": "pop_00015",
    "pop_00046": "pop_00045",
    "pop_00060": "pop_00054",
    "pop_00059": "pop_00056",
}
TEST_SINGERS = ("abjones", "ariel", "davidson", "heycat", "stool", "tammy")
VALIDATION_SINGERS = ("annar", "bug", "jmzen")


def gtzan_split(name: str) -> Split:
    """By the clip's number: two of every eight test, and one validates. A duplicate goes with its twin."""
    number = int(GTZAN_DUPLICATES.get(name, name).rpartition("_")[2])
    return "test" if number % 4 == 1 else "validation" if number % 8 == 3 else "train"


def pop909_split(name: str) -> Split:
    return "test" if int(name) % 10 == 0 else "validation" if int(name) % 10 == 1 else "train"


def waltz_split(name: str) -> Split:
    """The one waltz with beats is for testing; of the rest, every other one trains."""
    if not (match := re.fullmatch(r"waltz_(\d+)", name)):
        return "test"
    return "train" if int(match[1]) % 2 == 0 else "test"


def artist_split(artist: str) -> Split:
    """Of every twenty artists, four test and three validate, however a collection spells their names."""
    name = re.sub(r"^the |\[\d+\]|\W", "", artist.casefold())
    return _by_chance(name, test=4, validation=3)


def jku_split(name: str) -> Split:
    """The set names no artists, so excerpts of one recording stay together. Half of it trains."""
    recording = re.sub(r"_[\d.]+-[\d.]+$", "", name)
    return _by_chance(recording, test=6, validation=4)


def singer_split(name: str) -> Split:
    """MIR-1K's clips are named after their singers, of whom there are too few to leave the split to chance."""
    singer = name.partition("_")[0]
    return "test" if singer in TEST_SINGERS else "validation" if singer in VALIDATION_SINGERS else "train"


def _by_chance(name: str, test: int, validation: int) -> Split:
    """`test` and `validation` are shares in twentieths."""
    lot = zlib.crc32(name.encode()) % 20
    return "test" if lot < test else "validation" if lot < test + validation else "train"
