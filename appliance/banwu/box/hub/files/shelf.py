"""The hub's shelf: the files that its rooms may fetch. It copies nothing, and serves each file from where it lies."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from banwu.box.hub.files.messages import PIECE_BYTES, Piece, ShelfFile, ShelfList
from banwu.files import Stamp, sha256_of, stamp_of


@dataclass(frozen=True)
class Offered:
    name: str
    path: Path
    details: Mapping[str, str] = field(default_factory=dict)
    sha256: str = ""  # where it is known, the file is not read to list it


Source = Callable[[], Iterable[Offered]]


class Shelf:
    """It does no work until a room asks."""

    def __init__(self) -> None:
        self._sources: dict[str, Source] = {}
        self._digests: dict[str, dict[tuple[Path, Stamp], str]] = {}  # by kind, as of its last listing
        self._paths: dict[str, dict[str, Path]] = {}  # by kind, and then by SHA-256
        self._lock = threading.Lock()  # so that forty rooms have a new file read only once

    def offer(self, kind: str, source: Source) -> None:
        """`source` is asked for the files of this kind whenever a room wants the list."""
        self._sources[kind] = source

    def mark(self, kind: str) -> str:
        """A value that changes whenever the list of this kind does. It reads none of the files."""
        facts = [(each.name, stamp_of(each.path), dict(each.details)) for each in self._sources[kind]()]
        return hashlib.blake2b(ascii(facts).encode(), digest_size=8).hexdigest()

    def list_of(self, kind: str) -> ShelfList:
        """A file that cannot be read is left out."""
        if kind not in self._sources:
            return ShelfList(files=[])
        with self._lock:
            earlier = self._digests.get(kind, {})
            files, digests, paths = [], {}, {}
            for offered in self._sources[kind]():
                stamp = stamp_of(offered.path)
                if not stamp:
                    continue
                with suppress(OSError):
                    key = offered.path, stamp
                    sha256 = offered.sha256 or earlier.get(key) or sha256_of(offered.path)
                    digests[key], paths[sha256] = sha256, offered.path
                    files.append(ShelfFile(kind, offered.name, stamp.size, sha256, dict(offered.details)))
            self._digests[kind], self._paths[kind] = digests, paths
        return ShelfList(files=files)

    def piece(self, kind: str, sha256: str, offset: int) -> Piece:
        path = self._paths.get(kind, {}).get(sha256)
        if not path or not path.exists():  # since the last listing, the hub may have restarted or the file have moved
            self.list_of(kind)
            path = self._paths.get(kind, {}).get(sha256)
        if path:
            with suppress(OSError), path.open("rb") as file:
                file.seek(offset)
                return Piece(content=file.read(PIECE_BYTES))
        return Piece()
