"""A room's fetching of files from its hub's shelf. It runs in a worker.

with current_link(state, config.hub).client() as client:
    for file in list_shelf(client, "software"):
        with fetched(client, file, state) as path:
            take_in(path)
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from banwu.box.hub.files.messages import Piece, ShelfFile, ShelfList
from banwu.box.hub.link import call
from banwu.box.hub.pacing import paced_get
from banwu.box.state.disk import RESERVE, free_space
from banwu.errors import BanwuError, unwritable
from banwu.files import make_folder, sha256_of
from banwu.messages import Message

FOLDER = "incoming"  # in the state folder; each file there is named by its SHA-256
ABANDONED = 7 * 86400  # seconds after which a file that was fetched in part is given up


def list_shelf(client: httpx.Client, kind: str) -> list[ShelfFile]:
    return call(client, "GET", f"shelf/{kind}", ShelfList).files


@contextmanager
def fetched(client: httpx.Client, file: ShelfFile, state: Path) -> Iterator[Path]:
    """Yield a copy that has the listed size and SHA-256. It may be moved away, and is otherwise deleted afterwards.

    A fetch that is cut short, even by a power cut, carries on the next time from where it stopped.
    """
    path = state / FOLDER / file.sha256
    make_folder(path.parent)
    _clear_abandoned(path.parent, spare=path)
    try:
        _complete(client, file, path)
        is_intact = sha256_of(path) == file.sha256
    except OSError as error:
        raise unwritable(path, error) from error
    try:
        if not is_intact:
            raise BanwuError(Message("hub_file_damaged", name=file.name))
        yield path
    finally:
        path.unlink(missing_ok=True)


def pieces(client: httpx.Client, file: ShelfFile, offset: int = 0) -> Iterator[bytes]:
    """The file's content from an offset on, unchecked."""
    while offset < file.size:
        piece = paced_get(client, f"shelf/{file.kind}/{file.sha256}", Piece, offset=offset)
        if not piece.content:
            raise BanwuError(Message("hub_file_gone", name=file.name))
        yield piece.content[: file.size - offset]
        offset += len(piece.content)


def _complete(client: httpx.Client, file: ShelfFile, path: Path) -> None:
    with path.open("ab") as copy:
        missing = file.size - copy.tell()
        if missing > 0 and free_space(path.parent) < missing + RESERVE:
            raise BanwuError(Message("hub_file_no_room", name=file.name, megabytes=f"{(missing + RESERVE) / 1e6:,.0f}"))
        for piece in pieces(client, file, copy.tell()):
            copy.write(piece)


def _clear_abandoned(folder: Path, spare: Path) -> None:
    for path in folder.iterdir():
        with suppress(OSError):
            if path != spare and time.time() - path.stat().st_mtime > ABANDONED:
                path.unlink()
