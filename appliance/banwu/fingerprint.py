"""Short hashes for cache keys."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

SOURCE = Path(__file__).parent


def fingerprint(parts: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(len(part).to_bytes(8) + part)
    return digest.hexdigest()[:16]


@cache
def code_fingerprint(*packages: str) -> str:
    """Of `code_files`, by name and content, so that no result outlives the code that made it."""
    parts = []
    for path in code_files(*packages):
        parts += [path.relative_to(SOURCE).as_posix().encode(), path.read_bytes()]
    return fingerprint(parts)


def code_files(*packages: str) -> list[Path]:
    """Every module and data file at any depth of these packages, with the top modules and messages that all use."""
    found = set(SOURCE.glob("[!.]*.py"))
    for package in (*packages, "banwu.messages"):
        folder = SOURCE.joinpath(*package.split(".")[1:])
        if not folder.is_dir():
            raise ValueError(f"{package} is not a package of banwu")
        found |= {path for path in folder.rglob("[!.]*") if path.is_file() and path.parent.name != "__pycache__"}
    return sorted(found)
