"""Where the built pages and avatars lie."""

from importlib.resources import files
from pathlib import Path

from banwu.errors import FileError

BUILT = Path(str(files("banwu") / "web" / "dist"))


def built(name: str) -> Path:
    if not (BUILT / name).is_file():
        raise FileError(BUILT / name, "is missing: install banwu again, which builds its pages")
    return BUILT / name


def built_in_avatars() -> list[str]:
    return sorted(file.name.removesuffix(".lite.vrm") for file in BUILT.glob("avatars/*.lite.vrm"))


def default_avatar() -> bytes:
    return built("avatars/tao.vrm").read_bytes()
