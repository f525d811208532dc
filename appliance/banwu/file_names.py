"""Names of files as people can read them, whichever system wrote them."""

import os
import re
from pathlib import PurePath

from banwu.text import encoding_of

_COMMON_GBK = re.compile(rb"(?:[\x00-\x7f]|[\xb0-\xd7][\xa1-\xfe])*+")  # two such characters can pass for Big5


def readable(path: str | PurePath) -> str:
    """A name that is not UTF-8 came from a Chinese Windows disk, and is GBK or Big5."""
    return "/".join(part.decode(_encoding_of_name(part), "replace") for part in os.fsencode(path).split(b"/"))


def _encoding_of_name(name: bytes) -> str:
    if name.decode(errors="ignore").encode() == name:
        return "utf-8"
    return "gb18030" if _COMMON_GBK.fullmatch(name) else encoding_of(name)
