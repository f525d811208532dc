"""Text files in whatever encoding they were saved."""

import re
from pathlib import Path
from typing import Any

from banwu.errors import FileError

_DEEP_KEY = re.compile(r"^(?:[^.,=#\n]*+\.){100}", re.MULTILINE)  # tomllib's memory grows as the square of its parts


def read_limited(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror or error}") from error
    if len(content) > most_bytes:
        raise FileError(path, f"is larger than {most_bytes >> 20} MB")
    return content


def encoding_of(content: bytes) -> str:
    import chardet  # 50 ms, which a song without lyrics need not pay

    era = chardet.EncodingEra.MODERN_WEB  # or a short file may be taken for a mainframe's
    found = chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1, prefer_superset=True)
    return found["encoding"] or "utf-8"


def decode_text(content: bytes) -> str:
    return content.decode(encoding_of(content), "replace")


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError, whatever is wrong."""
    import tomllib

    try:
        if not _DEEP_KEY.search(text):
            return tomllib.loads(text)
    except RecursionError:
        pass
    raise ValueError("is nested too deeply")
