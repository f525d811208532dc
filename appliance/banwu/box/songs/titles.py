"""A song as the box knows it."""

from pathlib import Path, PurePath

from msgspec import Struct

from banwu.file_names import readable
from banwu.text import plain


class Song(Struct, frozen=True):
    id: str
    path: Path
    title: str
    artist: str


def loose(relative: str | PurePath) -> str:
    """A path within a song folder, as a Windows player might write it: letter case and slashes don't matter."""
    return plain(readable(relative)).replace("\\", "/").strip("/")
