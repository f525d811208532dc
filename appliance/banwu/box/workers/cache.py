"""Files that can be made again, within a disk budget. The one used longest ago goes first."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from banwu.box.songs.file_stamp import file_stamp
from banwu.box.songs.titles import Song
from banwu.box.state.disk import RESERVE, clear_abandoned, free_space


@dataclass(frozen=True)
class Cache:
    folder: Path
    budget: float  # bytes

    def place(self, suffix: str, *inputs: object) -> Path:
        """Where the file that depends on exactly these inputs lies, or will. Asking counts as using it."""
        key = hashlib.blake2b(msgspec.msgpack.encode(inputs, order="deterministic"), digest_size=16).hexdigest()
        path = self.folder / f"{key}{suffix}"
        with suppress(OSError):
            self.folder.mkdir(exist_ok=True)
            os.utime(path)
        return path

    def audio_of(self, song: Song) -> Path:
        """Where a song's plain sound lies, or will. It goes by the very file, since a repair may keep the id."""
        return self.place(".wav", song.id, file_stamp(song.path))

    def size(self) -> int:
        return sum(status.st_size for _, status in self._files())

    def trim(self, spare: Path | None = None) -> None:
        """Come within the budget, and make way on a disk that is nearly full. `spare` is about to be used."""
        clear_abandoned(self.folder)
        files = sorted(self._files(), key=lambda file: file[1].st_mtime_ns)
        excess = max(sum(status.st_size for _, status in files) - self.budget, RESERVE - free_space(self.folder))
        for path, status in files:
            if excess > 0 and path != spare and not path.name.startswith("."):
                with suppress(OSError):
                    path.unlink()
                    excess -= status.st_size

    def _files(self) -> list[tuple[Path, os.stat_result]]:
        files = []
        with suppress(OSError):
            for path in self.folder.iterdir():
                with suppress(OSError):
                    files.append((path, path.stat()))
        return files
