"""Albums: audio files that a cue sheet beside them divides into songs, or names.

Each track of a divided file has a path of its own, such as `album#02.flac`, at which no file lies.
Whatever opens a song asks here first.
"""

import math
import os
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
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
    def has_file_to_itself(self) -> bool:
        return self.number == 1 and self.end == math.inf

    @property
    def path(self) -> Path:
        if self.has_file_to_itself:
            return self.album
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
    return next((tracks for tracks in _listings_of(album) if len(tracks) > 1), [])


def sole_track_of(file: Path) -> AlbumTrack | None:
    """Where a sheet gives the file one track, as when each track of a disc has a file of its own."""
    return next((tracks[0] for tracks in _listings_of(file) if len(tracks) == 1), None)


def has_sheets(folder: Path) -> bool:
    return bool(_sheets_in(folder))


def tracks_on_sheet(sheet: Path) -> list[AlbumTrack]:
    """In the sheet's order, through all of its files. Empty if one of them is missing."""
    names = dict.fromkeys(track.file for track in _read(sheet))
    try:
        files = sorted(file for file in sheet.parent.iterdir() if file.suffix.lower() in AUDIO_SUFFIXES)
    except OSError:
        return []
    by_stem = defaultdict(list)
    for file in files:
        by_stem[name_key(readable(file.stem))].append(file)
    own_stems = [sheet.stem, Path(sheet.stem).stem] if len(names) == 1 else []
    tracks: list[AlbumTrack] = []
    for name in names:
        candidates = (file for stem in (Path(name).stem, *own_stems) for file in by_stem[name_key(readable(stem))])
        found = next((listed for file in candidates if (listed := tracks_of(file) or _listed(sheet, file))), None)
        if not found:
            return []
        tracks += found
    return tracks


def _listings_of(album: Path) -> Iterator[list[AlbumTrack]]:
    """What each sheet that may describe the file says of it, the likeliest first."""
    sheets = _sheets_in(album.parent) if album.suffix.lower() in AUDIO_SUFFIXES else {}
    named_for_it = [sheets[key] for key in (name_key(album.name), name_key(album.stem)) if key in sheets]
    others = list(sheets.values()) if len(sheets) <= FEW_SHEETS else []
    for name in dict.fromkeys([*named_for_it, *others]):
        yield _listed(album.with_name(name), album)


def _listed(sheet: Path, album: Path) -> list[AlbumTrack]:
    listed = _read(sheet)
    # An album is often renamed with its sheet, or converted to another format, and the sheet is left as it was.
    is_named_for_it = name_key(sheet.stem) in (name_key(album.name), name_key(album.stem))
    is_all_its_own = is_named_for_it and len({track.file for track in listed}) == 1
    own = {track.start: track for track in listed if is_all_its_own or _names(track.file, album)}
    starts = sorted(start for start in own if start is not None)
    return [
        AlbumTrack(album, sheet, number, own[start].title, own[start].artist, start, end)
        for number, (start, end) in enumerate(pairwise([*starts, math.inf]), 1)
    ]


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
