"""Names of files as people can read them, whichever system wrote them."""

import os
from pathlib import PurePath


def readable(path: str | PurePath) -> str:
    """A name that is not UTF-8 came from a Chinese Windows disk, and is GBK."""
    parts = os.fsencode(path).split(b"/")
    return "/".join(part.decode("utf-8" if _is_utf8(part) else "gb18030", "replace") for part in parts)


def _is_utf8(name: bytes) -> bool:
    return name.decode(errors="ignore").encode() == name
