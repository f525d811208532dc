"""What a hub says of its songs and its song numbers."""

import os
from typing import Annotated

from msgspec import Meta, Struct

from banwu.box.catalogue.published import NumberRow, ScannedFile
from banwu.box.hub.messages import Paged, Versioned, Whole
from banwu.box.songs.hub_lyrics import LARGEST_PACKED

PAGE_BYTES = 256 << 10  # a hub holds one page for each room that asks
MOST_CHANGES = 100_000  # on a page that is taken in

Text = Annotated[str, Meta(max_length=4096, pattern=r"^[^\x00]*\Z")]
SearchKey = Annotated[str, Meta(max_length=100_000)]
RawPath = Annotated[bytes, Meta(max_length=4096)]  # a file's name need not be UTF-8
SongId = Annotated[str, Meta(pattern=r"^[0-9a-f]{32}\Z")]


class SongEntry(Struct, frozen=True):
    """One of the hub's song files."""

    path: RawPath
    size: Whole
    modified: Whole
    song: SongId
    name: Text  # within its folder
    title: Text
    artist: Text
    key: SearchKey
    lyrics: Annotated[bytes, Meta(max_length=LARGEST_PACKED)] = b""  # see `hub_lyrics.pack_lyrics`

    def __post_init__(self) -> None:
        if not self.path.startswith(b"/") or b"\0" in self.path or os.path.normpath(self.path) != self.path:
            raise ValueError("a song's path is not a plain and whole one")

    def as_file(self) -> ScannedFile:
        return ScannedFile(self.path, self.size, self.modified, self.song, self.name, self.title, self.artist, self.key)


class NumberEntry(Struct, frozen=True):
    number: Text
    path: RawPath
    name: Text
    title: Text | None
    artist: Text | None
    genre: Text
    key: SearchKey

    def as_row(self) -> NumberRow:
        return NumberRow(self.number, self.path, self.name, self.title, self.artist, self.genre, self.key)


class ChangePage(Paged, frozen=True, kw_only=True):
    # Each song's path or each number, with its encoded entry, or with None where it is withdrawn.
    changes: Annotated[list[tuple[RawPath, bytes | None]], Meta(max_length=MOST_CHANGES)]


class FoundSong(Versioned, frozen=True, kw_only=True):
    """The answer to a room that asks for a song which it does not have."""

    birth: str = ""  # of the hub's catalogue
    song: SongEntry | None = None
    number: NumberEntry | None = None
