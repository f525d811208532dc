"""Where an answer says that something is: on the box, on a network share, or beside the answers themselves."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from banwu.box.system.provisioning.machine import SHARE_FOLDER
from banwu.errors import BanwuError
from banwu.messages import Message

LONGEST_PATH, LONGEST_NAME = 4095, 255  # bytes, on Linux
HOST = r"(?:\w[\w.。．-]*|\[[0-9a-f:]+\])"
_CHINESE_SEPARATORS = str.maketrans("＼、／：", "\\\\/:")  # a Chinese keyboard's backslash key types 、


@dataclass(frozen=True)
class Share:
    kind: str  # "cifs" or "nfs", as `mount -t` takes it
    source: str

    def mounted_at(self, place: "Share") -> Path | None:
        """Where the box sees a place within this share. None for a place elsewhere."""
        start = self.source.rstrip("/") + "/"
        if place.kind != self.kind or f"{place.source}/"[: len(start)].casefold() != start.casefold():
            return None
        return SHARE_FOLDER / place.source[len(start) :].lstrip("/")


@dataclass(frozen=True)
class Beside:
    """A file that comes with the answers, as on a USB stick, and is copied onto the box."""

    path: Path


def location(text: str) -> Path | Share | None:
    """None where the text is neither a whole path on the box nor a share."""
    text = slashed(text)
    windows = re.fullmatch(rf"(?i)(smb:|cifs:)?//({HOST})/([^/].*?)/*", text.replace("\\", "/"))
    if windows:
        return Share("cifs", f"//{half_width(windows[2])}/{unquote(windows[3]) if windows[1] else windows[3]}")
    nfs = re.fullmatch(rf"(?i)nfs://({HOST})(/.*)", text) or re.fullmatch(rf"(?!\w:)({HOST})[:：](/(?!/).*)", text)
    if nfs:
        return Share("nfs", f"{half_width(nfs[1])}:{nfs[2]}")
    if not re.match(r"/[^/\\]", text):
        return None
    if len(text.encode()) > LONGEST_PATH or any(len(part.encode()) > LONGEST_NAME for part in text.split("/")):
        raise BanwuError(Message("answer_path_too_long"))
    return Path(text)


def file_beside(folder: Path, text: str) -> Path:
    return (folder / text.replace("\\", "/")).absolute()


def half_width(text: str) -> str:
    """A Chinese keyboard types full-width letters, digits and stops."""
    return unicodedata.normalize("NFKC", text).replace("。", ".")


def slashed(path: str) -> str:
    """A folder's name may hold Chinese signs, so they are separators only in a path whose start is typed with them."""
    start = re.match(r"(?:[^＼、／\\/]+[:：])?[＼、／]|\w：\\", path)
    if not start:
        return path
    return half_width(start[0].translate(_CHINESE_SEPARATORS)) + path[start.end() :].translate(_CHINESE_SEPARATORS)
