"""What software this machine runs, and the folders that root keeps for upgrading it."""

import os
import platform
import re
from functools import cache
from importlib.metadata import version
from pathlib import Path

DEBIAN_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


@cache
def running_version() -> str:
    return version("banwu")


def version_order(text: str) -> tuple[int, ...]:
    """A key for comparing versions. A release's version is three numbers, which dpkg orders in the same way."""
    return tuple(int(number) for number in re.findall(r"[0-9]{1,9}", text)[:3])


def own_architecture() -> str:
    """By Debian's name for it."""
    return DEBIAN_ARCHITECTURES.get(platform.machine(), platform.machine())


def keys_folder() -> Path:
    """It is outside /etc/banwu, which the box's own user may write."""
    return _system_root() / "etc/banwu-software-keys"


def upgrade_folder() -> Path:
    """Root alone writes it, and anybody may read it."""
    return _system_root() / "var/lib/banwu-upgrade"


def _system_root() -> Path:
    """`$BANWU_SYSTEM_ROOT` lets several boxes stand on one machine. Root's upgrade unit never has it set."""
    return Path(os.environ.get("BANWU_SYSTEM_ROOT") or "/")
