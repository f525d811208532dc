"""Albums: one audio file, which a cue sheet beside it divides into songs.

Each track has a path of its own, such as `album#02.flac`, at which no file lies. Whatever opens a song asks here first.
"""

import math
import os
import re
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from banwu.errors import FileError
from banwu.file_names import readable
from banwu.music import cue_sheet
from banwu.music.karaoke.sidecars import AUDIO_SUFFIXES, SETTLED, name_key
from banwu.text import decode_text, read_limited

SHEET_SUFFIX = ".cue"
LARGEST_SHEET = 1 << 20  # bytes
FEW_SHEETS = 12  # in a folder with no more, a sheet may have any name
_TRACK_STEM = re.compile(r"(.+)#(\d{2,3})", re.ASCII | re.DOTALL)


class AlbumTrack(NamedTuple):
    album: Path
    sheet: Path
    number: int  # from 1, within the album's file
    title: str
    artist: str
    start: float  # seconds into the album
    end: float  # infinite for the last

    @property
    def path(self) -> Path:
        return self.album.with_name(f"{self.album.stem}#{self.number:02}{self.album.suffix}")


def album_track(path: Path) -> AlbumTrack | None:
    """The track that a path stands for. A real file of that name is itself."""
    numbered = _TRACK_STEM.fullmatch(path.stem)
    if not numbered or os.path.lexists(path):
        return None
    tracks = tracks_of(path.with_name(numbered[1] + path.suffix))
    return next((track for track in tracks if track.path == path), None)


def tracks_of(album: Path) -> list[AlbumTrack]:
    """Empty unless a sheet gives this file several tracks. A sheet that cannot be read leaves the file one song."""
    if album.suffix.lower() not in AUDIO_SUFFIXES:
        return []
    sheets = _sheets_in(album.parent)
    named_for_it = [sheets[key] for key in (name_key(album.name), name_key(album.stem)) if key in sheets]
    others = list(sheets.values()) if len(sheets) <= FEW_SHEETS else []
    for name in dict.fromkeys([*named_for_it, *others]):
        sheet = album.with_name(name)
        listed = _read(sheet)
        # An album is often renamed with its sheet, or converted to another format, and the sheet is left as it was.
        is_all_its_own = name in named_for_it and len({track.file for track in listed}) == 1
        own = {track.start: track for track in listed if is_all_its_own or _names(track.file, album)}
        starts = sorted(start for start in own if start is not None)
        if len(starts) > 1:
            return [
                AlbumTrack(album, sheet, number, own[start].title, own[start].artist, start, end)
                for number, (start, end) in enumerate(zip(starts, [*starts[1:], math.inf], strict=True), 1)
            ]
    return []


def tracks_on_sheet(sheet: Path) -> list[AlbumTrack]:
    """Empty unless the sheet describes a single album."""
    files = {track.file for track in _read(sheet)}
    if len(files) == 1:
        with suppress(OSError):
            stems = {name_key(Path(*files).stem), name_key(sheet.stem), name_key(Path(sheet.stem).stem)}
            for album in sorted(sheet.parent.iterdir()):
                tracks = tracks_of(album) if name_key(readable(album.stem)) in stems else []
                if tracks:
                    return tracks
    return []


def _names(file: str, album: Path) -> bool:
    return name_key(Path(file).stem) == name_key(readable(album.stem))


def _read(sheet: Path) -> list[cue_sheet.SheetTrack]:
    with suppress(OSError, FileError):
        status = sheet.stat()
        return _parsed(sheet, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return []


@lru_cache(maxsize=2 * FEW_SHEETS)
def _parsed(sheet: Path, *stamp: int) -> list[cue_sheet.SheetTrack]:
    return cue_sheet.parse(decode_text(read_limited(sheet, LARGEST_SHEET), anywhere=True))


def _sheets_in(folder: Path) -> dict[str, str]:
    """Each one's name, by the key of its stem."""
    with suppress(OSError):
        changed = folder.stat().st_mtime_ns
        is_settled = abs(time.time() - changed / 1e9) > SETTLED
        # While a folder is being filled, it is listed again each second and not for each of its songs.
        return _listed_sheets(folder.absolute(), changed, 0 if is_settled else int(time.time()))
    return {}


@lru_cache(maxsize=8)
def _listed_sheets(folder: Path, *stamp: int) -> dict[str, str]:
    with os.scandir(folder) as entries:
        sheets = [entry for entry in entries if entry.name.lower().endswith(SHEET_SUFFIX)]
        names = [entry.name for entry in sheets if entry.is_file(follow_symlinks=False) and entry.name[0] != "."]
    return {name_key(name[: -len(SHEET_SUFFIX)]): name for name in sorted(names)}
