"""Finding the packs on a stick, among whatever else is there."""

import os
import zipfile
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from banwu.library.signed.manifest import MANIFEST
from banwu.zips import ZIP_ERRORS

DEEPEST = 3  # folders down; Explorer's "Extract All" alone makes two
MOST_NAMES, MOST_ZIPS = 20_000, 200  # that are looked at, nearest the top first: a guest's stick may be full of songs
# Besides the hidden names. The bins matter: a pack that was thrown away is still in one.
LITTER = ("__macosx", "$recycle.bin", "recycler", "system volume information", "lost.dir", "found.000")


def find_packs(stick: Path) -> list[Path]:
    """Folders with a manifest, .banwupack files whatever their state, and zips with a manifest in them."""
    paths = files_on(stick)
    zips = [path for path in paths if path.suffix.lower() == ".zip"][:MOST_ZIPS]
    return [
        *(path.parent for path in paths if path.name.lower() == MANIFEST),
        *(path for path in paths if path.suffix.lower() == ".banwupack"),
        *filter(_has_manifest, zips),
    ]


def files_on(stick: Path) -> list[Path]:
    return list(islice(_walk(stick), MOST_NAMES))


def _walk(top: Path) -> Iterator[Path]:
    folders = deque([(top, 0)])
    while folders:
        folder, depth = folders.popleft()
        with suppress(OSError), os.scandir(folder) as listing:
            entries = [entry for entry in islice(listing, MOST_NAMES) if not _is_litter(entry.name)]
            entries.sort(key=lambda entry: entry.name)
            yield from (Path(entry) for entry in entries if entry.is_file())
            if depth < DEEPEST:
                inner = (entry.name for entry in entries if entry.is_dir(follow_symlinks=False))
                own = "files" if any(entry.name.lower() == MANIFEST for entry in entries) else None
                folders.extend((folder / name, depth + 1) for name in inner if name != own)


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name.lower() in LITTER


def _has_manifest(path: Path) -> bool:
    with suppress(OSError, *ZIP_ERRORS), zipfile.ZipFile(path) as archive:
        return any(name.endswith(MANIFEST) for name in archive.namelist())
    return False
