"""Keeping the catalogue in step with a song folder."""

import hashlib
import logging
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from banwu.box.catalogue import Catalogue, File
from banwu.box.naming import loose, search_key, title_and_artist
from banwu.box.pacing import ReadCap
from banwu.errors import FileError
from banwu.music.identity import BLOCK_BYTES, BLOCKS, song_id
from banwu.music.karaoke.sidecars import RECORDING_SUFFIXES, SCORE_SUFFIXES

SETTLE = 2.0  # seconds for which a new file must stay as it is, or it is still being copied
OLD = 86400  # seconds; a file untouched for so long is not being copied, however wrong its server's clock
BATCH = 1.0  # seconds of work between commits, and so the most that a kill undoes
BINS = {b"$RECYCLE.BIN", b"System Volume Information", b"@eaDir", b"#recycle", b"lost+found", b"__MACOSX"}
_RECORDINGS, _SCORES = (tuple(map(os.fsencode, suffixes)) for suffixes in (RECORDING_SUFFIXES, SCORE_SUFFIXES))
_SCANNED = "REPLACE INTO folders VALUES (?, ?, ?)"

Look = tuple[int, int, int]  # size, and the nanoseconds at which its content and its entry last changed

log = logging.getLogger(__name__)


def scan(catalogue: Catalogue, folder: Path, read_cap: float = 0, settle: float = SETTLE) -> int:
    """Note what has come, changed or gone, and return how many files are still being copied."""
    root = os.fsencode(folder)
    query = "SELECT path, size, modified, present, error NOTNULL FROM files NOT INDEXED WHERE folder = ?"
    known = {row[0]: row[1:] for row in catalogue.read(query, root)}
    fresh, moved, found = [], [], False
    for path, look in _walk(root, os.fsencode(catalogue.file.path.parent.resolve())):
        size, modified, present, unreadable = known.pop(path, (None, None, False, False))
        found = True
        if (size, modified) != look[:2] or unreadable:
            fresh.append((path, look))
        elif not present:
            moved.append((True, path, root))
    if not found and not catalogue.read("SELECT 1 FROM folders WHERE path = ? AND NOT present", root):
        log.warning("%s is missing, unreadable or has no songs", folder)
    moved += [(False, path, root) for path, (_, _, present, _) in known.items() if present]
    if moved or fresh or catalogue.read("SELECT * FROM folders WHERE path = ?", root) != [(root, found, False)]:
        update = "UPDATE files SET present = ? WHERE path = ? AND folder = ?"
        catalogue.write((update, moved), (_SCANNED, [(root, found, bool(fresh))]))
    if not fresh:
        return 0
    untouched = time.time() - max(changed for _, (_, _, changed) in fresh) / 1e9
    if untouched < OLD:
        time.sleep(max(settle - max(untouched, 0), 0) if _same_disk(folder, catalogue.file.path) else settle)
    settled = [(path, look) for path, look in fresh if _look(path) == look]
    _admit(catalogue, folder, settled, ReadCap(read_cap))
    return len(fresh) - len(settled)


def holds_songs(folder: Path) -> bool:
    return any(_walk(os.fsencode(folder), b""))


def identity_of(folder: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = folder.stat()
        return status.st_dev, status.st_ino
    return None


def _same_disk(a: Path, b: Path) -> bool:
    """Files on the catalogue's disk were stamped by our own clock."""
    disks = [identity and identity[0] for identity in map(identity_of, (a, b))]
    return disks[0] is not None and disks[0] == disks[1]


def _look(path: bytes | os.DirEntry[bytes]) -> Look | None:
    try:
        status = os.stat(path) if isinstance(path, bytes) else path.stat()  # noqa: PTH116
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _walk(root: bytes, state: bytes) -> Iterator[tuple[bytes, Look]]:
    """Links are not followed: what they point to is either found anyway, or outside. The root may be one song."""
    folders = [root]
    while folders:
        try:
            entries = list(os.scandir(folders.pop()))
        except NotADirectoryError:
            yield from ((root, look) for look in [_look(root)] if look)
            continue
        except OSError:
            continue
        recorded = {name.rpartition(b".")[0] for entry in entries if (name := entry.name.lower()).endswith(_RECORDINGS)}
        for entry in entries:
            if entry.name.startswith(b".") or entry.name in BINS or entry.path == state:
                continue
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
            elif _is_song(entry.name.lower(), recorded) and entry.is_file(follow_symlinks=False):
                yield from ((entry.path, look) for look in [_look(entry)] if look)


def _is_song(name: bytes, recorded: set[bytes]) -> bool:
    """A score beside a recording of its name belongs to that."""
    return name.endswith(_RECORDINGS) or (name.endswith(_SCORES) and name.rpartition(b".")[0] not in recorded)


def _admit(catalogue: Catalogue, folder: Path, files: list[tuple[bytes, Look]], cap: ReadCap) -> None:
    sighted = bool(catalogue.read("SELECT 1 FROM sightings LIMIT 1"))
    root, rows, due = os.fsencode(folder), [], time.monotonic() + BATCH
    for raw, (size, modified, _) in files:
        path = Path(os.fsdecode(raw))
        name, error = loose(os.fsdecode(raw[len(root) :]) or path.name), None
        query = "SELECT song FROM sightings WHERE name = ? AND size = ? AND modified = ?"
        if sighted and (sightings := catalogue.read(query, name, size, modified // 10**9)):
            song = sightings[0][0]  # the hub has read this very file
        else:
            if rest := cap.wait_for(min(size, BLOCKS * BLOCK_BYTES)):
                time.sleep(rest)
            try:
                song = song_id(path)
            except FileError as unreadable:
                song, error = hashlib.blake2b(raw, digest_size=16).hexdigest(), unreadable.cause
        title, artist = title_and_artist(path)
        rows.append(File(root, raw, size, modified, song, name, title, artist, search_key(title, artist, name), error))
        if time.monotonic() > due:
            catalogue.admit(rows)
            rows, due = [], time.monotonic() + BATCH
    catalogue.admit(rows)
    catalogue.write((_SCANNED, [(root, True, False)]))
