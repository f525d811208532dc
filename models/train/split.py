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


def rwc_split(name: str) -> Split:
    """RWC's terms forbid training."""
    return "validation" if zlib.crc32(name.encode()) % 2 else "test"


def tunes_decoder(name: str) -> bool:
    """Two in five of GTZAN's training clips are kept from the first network, to tune the decoder on."""
    return int(GTZAN_DUPLICATES.get(name, name).rpartition("_")[2]) % 4 == 2
