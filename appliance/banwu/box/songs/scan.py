"""Keeping the catalogue in step with a song folder."""

import hashlib
import logging
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.files import UNKNOWN_TIME, File, FolderScan, Known
from banwu.box.catalogue.hearings import as_path
from banwu.box.ear.learning import learnt_file
from banwu.box.songs.file_stamp import FileStamp, file_stamp
from banwu.box.songs.scan_names import by_directory, name_within, names_of, naming_of
from banwu.box.workers.read_limits import ReadCap
from banwu.errors import FileError
from banwu.music.album import SHEET_SUFFIX, tracks_of
from banwu.music.identity import BLOCK_BYTES, BLOCKS, song_id
from banwu.music.karaoke.sidecars import RECORDING_SUFFIXES, SCORE_SUFFIXES

SETTLE = 2.0  # seconds for which a new file must stay as it is, or it is still being copied
OLD = 86400  # seconds; a file untouched for so long is not being copied, however wrong its server's clock
BATCH = 1.0  # seconds of work between commits, and so the most that a kill undoes
BINS = {b"$RECYCLE.BIN", b"System Volume Information", b"@eaDir", b"#recycle", b"lost+found", b"__MACOSX"}
_RECORDINGS, _SCORES = (tuple(map(os.fsencode, suffixes)) for suffixes in (RECORDING_SUFFIXES, SCORE_SUFFIXES))
_LEARNT, _SHEET = os.fsencode(learnt_file.SUFFIX), os.fsencode(SHEET_SUFFIX)

log = logging.getLogger(__name__)


def scan(catalogue: Catalogue, folder: Path, read_cap: float = 0, settle: float = SETTLE) -> int:
    """Note what has come, changed or gone, and return how many files are still being copied."""
    known = catalogue.files.in_folder(folder)
    gone = {path for path, file in known.items() if file.present}
    to_read, half_stamped, unnamed, presence, paths = [], [], [], {}, []
    for stamp in _walk(os.fsencode(folder), os.fsencode(catalogue.file.path.parent.resolve())):
        paths.append(stamp.path)
        gone.discard(stamp.path)
        file = known.get(stamp.path)
        if not file or file.unreadable or not file.is_still(stamp):
            to_read.append(stamp)
            continue
        if file.changed == UNKNOWN_TIME:
            half_stamped.append(stamp)
        if not file.named:
            unnamed.append(stamp.path)
        if not file.present:
            presence[stamp.path] = True
    presence |= dict.fromkeys(gone, False)
    if half_stamped:
        catalogue.files.complete_stamps(half_stamped)

    found = bool(paths)
    last_scan, this_scan = catalogue.files.last_scan(folder), FolderScan(present=found, scanning=bool(to_read))
    if not found and (last_scan is None or last_scan.present):
        log.warning("%s is missing, unreadable or has no songs", folder)
    if presence or this_scan != last_scan:
        catalogue.files.note_scan(folder, this_scan, presence)
    if not to_read and not unnamed:
        return 0
    settled = _settled(to_read, settle, own_clock=_same_disk(folder, catalogue.file.path)) if to_read else []
    changed = by_directory([*(stamp.path for stamp in settled), *unnamed])
    directories = [siblings for directory, siblings in by_directory(paths).items() if directory in changed]
    _admit(catalogue, folder, directories, {stamp.path: stamp for stamp in settled}, known, ReadCap(read_cap))
    catalogue.files.note_scan(folder, FolderScan(present=True, scanning=False), {})
    return len(to_read) - len(settled)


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


def _settled(files: list[FileStamp], settle: float, own_clock: bool) -> list[FileStamp]:
    """Wait until the files have had time to change, and return those that did not."""
    untouched = time.time() - max(file.changed for file in files) / 1e9
    if untouched < OLD:
        already_waited = max(untouched, 0) if own_clock else 0
        time.sleep(max(settle - already_waited, 0))
    return [file for file in files if file_stamp(file.path) == file]


def _walk(root: bytes, state: bytes) -> Iterator[FileStamp]:
    return filter(None, map(file_stamp, _song_paths(root, state)))


def _song_paths(root: bytes, state: bytes) -> Iterator[bytes]:
    """Links are not followed: what they point to is either found anyway, or outside. The root may be one song."""
    folders = [root]
    while folders:
        try:
            entries = list(os.scandir(folders.pop()))
        except NotADirectoryError:
            yield root
            continue
        except OSError:
            continue
        names = [entry.name.lower() for entry in entries]
        has_sheets = any(name.endswith(_SHEET) for name in names)
        recorded = {name.rpartition(b".")[0] for name in names if name.endswith(_RECORDINGS)}
        for entry in entries:
            if entry.name.startswith(b".") or entry.name in BINS or entry.path == state:
                continue
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
            elif _is_song(entry.name.lower(), recorded) and entry.is_file(follow_symlinks=False):
                tracks = tracks_of(as_path(entry.path)) if has_sheets else []
                yield from [os.fsencode(track.path) for track in tracks] or [entry.path]


def _is_song(name: bytes, recorded: set[bytes]) -> bool:
    """A score beside a recording of its name belongs to that."""
    return name.endswith((*_RECORDINGS, _LEARNT)) or (
        name.endswith(_SCORES) and name.rpartition(b".")[0] not in recorded
    )


def _admit(
    catalogue: Catalogue,
    folder: Path,
    directories: list[list[bytes]],
    new: Mapping[bytes, FileStamp],
    known: Mapping[bytes, Known],
    cap: ReadCap,
) -> None:
    """A new file can show its directory's pattern to be another, so the files beside it may be named anew."""
    has_sightings = catalogue.files.has_sightings()
    batch, renamed, due = [], {}, time.monotonic() + BATCH
    for siblings in directories:
        unchanged = [path for path in siblings if path in known and path not in new]
        earlier = catalogue.files.names_of(unchanged) if unchanged else {}
        for path, names in names_of(siblings, reads_tags=not has_sightings).items():
            if path in new:
                name = name_within(folder, path)
                # A known file that has changed is read here, since the hub may have seen it before the change.
                sighted = catalogue.files.sighted_as(name, new[path]) if has_sightings and path not in known else ""
                song, error = (sighted, None) if sighted else _identify(new[path], cap)
                batch.append(File(new[path], song, name, naming_of(name, names), error))
            elif path in known and earlier.get(path) != names:
                renamed[path] = naming_of(name_within(folder, path), names)
            if time.monotonic() > due:
                catalogue.files.admit(folder, batch, renamed)
                batch, renamed, due = [], {}, time.monotonic() + BATCH
    catalogue.files.admit(folder, batch, renamed)


def _identify(file: FileStamp, cap: ReadCap) -> tuple[str, str | None]:
    """A file's song. One that cannot be read gets an id from its path, and the reason."""
    rest = cap.wait_for(min(file.size, BLOCKS * BLOCK_BYTES))
    if rest:
        time.sleep(rest)
    try:
        return song_id(as_path(file.path)), None
    except FileError as unreadable:
        return hashlib.blake2b(file.path, digest_size=16).hexdigest(), unreadable.cause
