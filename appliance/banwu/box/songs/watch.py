"""Deciding when a song folder is scanned again."""

import logging
import time
from collections.abc import Iterator
from pathlib import Path

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.hub.songs.publishing import has_rooms, publish_folder
from banwu.box.songs.scan import SETTLE, identity_of, scan
from banwu.box.state.config import LibraryConfig
from banwu.errors import FileError
from banwu.music.album import SHEET_SUFFIX
from banwu.music.karaoke.sidecars import LYRIC_SUFFIXES, SONG_SUFFIXES

TICK = 1.0  # seconds between looks at whether the folder or the catalogue is still the same one
RETRY = 5.0  # seconds between looks for a missing disk
WATCHED_SUFFIXES = tuple({*SONG_SUFFIXES, SHEET_SUFFIX, *LYRIC_SUFFIXES} - {".txt"})

log = logging.getLogger(__name__)


def keep_scanned(catalogue: Catalogue, folder: Path, library: LibraryConfig, settle: float = SETTLE) -> None:
    """Scan now, on every change, and every so often besides: a share tells of no changes. It never returns."""
    due, seen, troubled = 0.0, None, False
    for changed in _changes(folder):
        try:
            if changed or time.monotonic() >= due or _duties(catalogue) != seen:
                seen = _duties(catalogue)
                waiting = scan(catalogue, folder, library.read_mb_per_second, settle)
                if has_rooms(catalogue):
                    publish_folder(catalogue, folder)
                last_scan = catalogue.files.last_scan(folder)
                complete = last_scan and last_scan.present and not waiting
                rest = library.rescan_seconds if complete else min(RETRY, library.rescan_seconds)
                due, troubled = time.monotonic() + rest, False
        except FileError as error:
            if not troubled:
                log.warning("%s", error)
            due, troubled = 0.0, True
            time.sleep(RETRY)


def _duties(catalogue: Catalogue) -> tuple[str, bool]:
    """A rebuilt catalogue has another birth, and must be filled again. A box that gets rooms must publish."""
    return catalogue.note("birth"), has_rooms(catalogue)


def _changes(folder: Path) -> Iterator[bool]:
    """Tick, with True where something may have changed."""
    import watchfiles

    yield True
    while True:
        disk = identity_of(folder)
        if disk:
            try:
                events = watchfiles.watch(
                    folder,
                    watch_filter=None,
                    rust_timeout=round(TICK * 1000),
                    yield_on_timeout=True,
                    force_polling=False,
                    ignore_permission_denied=True,
                )
                for tick, changes in enumerate(events):
                    yield not tick or any(_matters(path) for _, path in changes)
                    if identity_of(folder) != disk:
                        break
            except (OSError, RuntimeError) as error:  # where the system has no watches left, polling remains
                if "Unable to decode path" in str(error):  # watchfiles gives up at a name that is not UTF-8
                    yield True
                    time.sleep(TICK)
                    continue
        while identity_of(folder) == disk:
            time.sleep(TICK)
            yield False
        yield True


def _matters(path: str) -> bool:
    """A song, its lyrics, a folder, or something that has gone; not a log that a player keeps there."""
    return path.lower().endswith(WATCHED_SUFFIXES) or not Path(path).is_file()
