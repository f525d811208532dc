"""What a hub says of the files on its shelf."""

from typing import Annotated

from msgspec import Meta, Struct

from banwu.box.hub.messages import Versioned

LARGEST_FILE = 4 << 30  # bytes
MOST_FILES = 100_000  # of one kind
PIECE_BYTES = 512 << 10  # a hub holds one piece in memory for each room that is fetching

Sha256 = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
Text = Annotated[str, Meta(max_length=4096)]


class ShelfFile(Struct, frozen=True):
    kind: Annotated[str, Meta(pattern=r"^[a-z-]{1,32}\Z")]
    name: Text  # another box wrote it, so it must be checked before it becomes part of a path
    size: Annotated[int, Meta(ge=0, le=LARGEST_FILE)]
    sha256: Sha256
    details: Annotated[dict[Text, Text], Meta(max_length=32)] = {}  # each kind has its own


class ShelfList(Versioned, frozen=True, kw_only=True):
    """It is empty for a kind that the hub does not know."""

    files: Annotated[list[ShelfFile], Meta(max_length=MOST_FILES)]


class Piece(Versioned, frozen=True, kw_only=True):
    content: bytes | None = None  # None where the shelf no longer has the file
