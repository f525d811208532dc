"""Long dances, held compressed in windows of a few seconds. Unfolded, seven dancers take 5.6 MB a minute."""

import zipfile
import zlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import msgspec
import numpy as np

from banwu.choreo.control_file import load_dance, pack_track, save_dance, unpack_track
from banwu.choreo.dance import FPS, Dance
from banwu.errors import FileError
from banwu.files import replacing
from banwu.motion.track import Track
from banwu.terms import MOST_DANCERS

LONG = 30 * 60 * FPS  # frames of all dancers together: 24 MB, and the daemon holds two dances while one fades out
WINDOW = 128  # frames; seven unfold in a tenth of a frame's time
SUFFIXES = PLAIN, FOLDED = ".dance", ".folded1"  # the digit is the format's version
HEADER = "dance"


class FoldedTrack(Track):
    """A slice within one window costs little. Anything else unfolds the whole track."""

    frames: int
    windows: tuple[bytes, ...]  # each ends on the next one's first frame, so that any two neighbours share a window

    def __init__(self, frames: int, windows: tuple[bytes, ...]) -> None:
        vars(self).update(frames=frames, windows=windows)

    def __len__(self) -> int:
        return self.frames

    def __getitem__(self, frames: int | slice | np.ndarray) -> Track:
        if isinstance(frames, slice) and (span := range(self.frames)[frames]) and span.step == 1:
            window, first = divmod(span.start, WINDOW)
            if first + len(span) <= WINDOW + 1:
                return _unfold_lately(self.windows[window])[first : first + len(span)]
        return Track.joined([_unfold(window)[:WINDOW] for window in self.windows])[frames]

    rotations = property(lambda self: self[:].rotations)
    hips = property(lambda self: self[:].hips)
    channels = property(lambda self: self[:].channels)


def fold_if_long(dance: Dance) -> Dance:
    return replace(dance, dancers=tuple(map(_fold, dance.dancers))) if sum(map(len, dance.dancers)) > LONG else dance


def suffix_for(dance: Dance) -> str:
    return FOLDED if isinstance(dance.dancers[0], FoldedTrack) else PLAIN


def save_cached(dance: Dance, path: Path) -> None:
    """A folded dance is kept as it is: reading a control file would unfold it."""
    tracks = [(track.frames, track.windows) for track in dance.dancers if isinstance(track, FoldedTrack)]
    if not tracks:
        save_dance(dance, path)
        return
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, member in [(HEADER, replace(dance, dancers=())), *enumerate(tracks)]:
            archive.writestr(str(name), msgspec.msgpack.encode(member))


def load_cached(path: Path) -> Dance:
    if path.suffix == PLAIN:
        return load_dance(path)
    try:
        with zipfile.ZipFile(path) as archive:  # its checksums keep a damaged window from reaching the frame loop
            dance, kind = msgspec.msgpack.decode(archive.read(HEADER), type=Dance), tuple[int, tuple[bytes, ...]]
            tracks = (msgspec.msgpack.decode(archive.read(name), type=kind) for name in archive.namelist()[1:])
            return replace(dance, dancers=tuple(FoldedTrack(*track) for track in tracks))
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError) as error:
        raise FileError(path, f"cannot be read: {error}") from error


def _fold(track: Track) -> FoldedTrack:
    windows = (track[first : first + WINDOW + 1] for first in range(0, len(track), WINDOW))
    return FoldedTrack(len(track), tuple(zlib.compress(pack_track(window), 3) for window in windows))


def _unfold(window: bytes) -> Track:
    return unpack_track(zlib.decompress(window))


_unfold_lately = lru_cache(5 * MOST_DANCERS)(_unfold)  # fades within fades each read from a place of their own
