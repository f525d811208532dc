"""The export formats, and the choices that each of them takes."""

import math
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from banwu.errors import BanwuError, FileError, unreadable
from banwu.stage.pages import built_in_avatars

MOTIONS = (".bvh", ".vrma", ".glb", ".vmd")
VIDEOS = (".mp4", ".webm", ".mov")
SUFFIXES = (".dance", *MOTIONS, *VIDEOS, ".png")
LARGEST_AVATAR = 100 << 20  # bytes


@dataclass(frozen=True)
class ExportOptions:
    dancer: int | None = None  # this one alone, where the lead is 1
    start: float = 0.0  # seconds of the song
    end: float | None = None
    avatar: str | PathLike[str] | None = None  # a built-in one's name, or a VRM file
    portrait: bool = False
    transparent: bool = False

    def check(self, path: Path) -> str:
        """The path's suffix. A command asks first, to refuse a wrong name or choice before it does the work."""
        suffix = path.suffix.lower()
        if suffix not in SUFFIXES:
            raise FileError(path, f"cannot be written: its suffix must be one of {' '.join(SUFFIXES)}")
        is_own_avatar = self.avatar is not None and self.avatar not in built_in_avatars()
        choices = [
            ("a range of time", self.start != 0 or self.end is not None, (*MOTIONS, *VIDEOS, ".png")),
            ("an avatar from a file", is_own_avatar, VIDEOS),
            ("an avatar", self.avatar is not None, (".glb", *VIDEOS)),
            ("portrait", self.portrait, VIDEOS),
            ("transparency", self.transparent, (".webm", ".mov")),
        ]
        for choice, is_chosen, suffixes in choices:
            if is_chosen and suffix not in suffixes:
                raise FileError(path, f"cannot be written with {choice}, which is only for {' '.join(suffixes)}")
        if not 0 <= self.start < (math.inf if self.end is None else self.end):
            raise BanwuError("a range of time must start at 0 or later, and end after it starts")
        return suffix

    def lead_avatar(self) -> str | bytes:
        """A built-in avatar's name, or the contents of a VRM file. An empty name stands for the default."""
        if self.avatar is None or self.avatar in built_in_avatars():
            return str(self.avatar or "")
        path = Path(self.avatar)
        try:
            if not path.is_file():
                raise FileError(path, f"is no file, nor a built-in avatar: those are {', '.join(built_in_avatars())}")
            if path.stat().st_size > LARGEST_AVATAR:
                raise FileError(path, f"is larger than {LARGEST_AVATAR >> 20} MB")
            return path.read_bytes()
        except OSError as error:
            raise unreadable(path, error) from error
