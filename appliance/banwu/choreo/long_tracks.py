"""Long tracks, kept compressed on disk in windows of a few seconds.

Uncompressed, seven dancers take 5.6 MB a minute, and a two-hour medley would not fit in a small box's memory.
"""

import logging
import zlib
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from banwu.choreo.control_file import pack_track, unpack_track
from banwu.choreo.dance import FPS
from banwu.choreo.spool import Spool
from banwu.errors import BanwuError
from banwu.motion.track import Track

LONG = 30 * 60 * FPS  # frames of all dancers together: 24 MB, and the daemon holds two dances while one fades out
WINDOW = 128  # frames; seven decompress in a tenth of a frame's time
RECENT_WINDOWS = 5  # that a track keeps decompressed, since fades within fades each read from a place of their own

log = logging.getLogger(__name__)


class CompressedTrack(Track):
    """A compressed track. Indexing reads only the windows that it needs; `rotations` and the like read them all."""

    def __init__(self, frames: int, windows: Sequence[bytes]) -> None:
        """Each window ends on the next one's first frame, so that any two neighbouring frames share a window."""
        self.frames = frames
        self.windows = windows
        self._recent = {0: self._decompress(0)}  # by window, the latest last

    def __len__(self) -> int:
        return self.frames

    def __getitem__(self, frames: int | slice | np.ndarray) -> Track:
        if isinstance(frames, slice):
            span = range(self.frames)[frames]
            window, first = divmod(span.start, WINDOW)
            if span.step == 1 and 0 < len(span) <= WINDOW + 1 - first:
                return self._for_playing(window)[first : first + len(span)]
        windows, rows = np.divmod(np.arange(self.frames)[frames], WINDOW)
        needed = np.unique(windows)
        if len(needed) == 0:
            return self._decompress(0)[:0]
        decompressed = Track.joined([self._decompress(window)[:WINDOW] for window in needed.tolist()])
        return decompressed[WINDOW * np.searchsorted(needed, windows) + rows]

    rotations = property(lambda self: self[:].rotations)
    hips = property(lambda self: self[:].hips)
    channels = property(lambda self: self[:].channels)

    def __reduce__(self) -> tuple[type, tuple[int, Sequence[bytes]]]:
        return CompressedTrack, (self.frames, self.windows)

    def _for_playing(self, window: int) -> Track:
        """This never fails, since the frame loop calls it: through a window that is lost, the dancer holds still."""
        recent = self._recent
        if window in recent:
            return recent[window]
        try:
            track = self._decompress(window)
        except BanwuError as error:
            log.warning("%s", error)
            latest = list(recent.values())[-1]
            track = latest[np.full(WINDOW + 1, len(latest) - 1)]
        self._recent = dict([*recent.items(), (window, track)][-RECENT_WINDOWS:])  # replaced whole, for other threads
        return track

    def _decompress(self, window: int) -> Track:
        try:
            return unpack_track(zlib.decompress(self.windows[window]))
        except (OSError, zlib.error) as error:
            raise BanwuError(f"a long dance cannot be read back at {window * WINDOW / FPS:.0f} s: {error}") from error


class _Compressor:
    """Compresses one dancer's frames as they come."""

    def __init__(self) -> None:
        self._windows = Spool()
        self._frames = 0
        self._pending: list[Track] = []  # the frames that are too few for a window

    def add(self, track: Track) -> None:
        self._frames += len(track)
        track = Track.joined([*self._pending, track])
        while len(track) > WINDOW:
            self._compress(track[: WINDOW + 1])
            track = track[WINDOW:]
        self._pending = [Track.joined([track])]  # a copy, so that the rest is freed

    def finish(self) -> CompressedTrack:
        self._compress(self._pending[0])
        return CompressedTrack(self._frames, self._windows)

    def _compress(self, window: Track) -> None:
        self._windows.append(zlib.compress(pack_track(window), 3))


def is_long(frames: int, dancers: int) -> bool:
    return frames * dancers > LONG


def compress(track: Track) -> CompressedTrack:
    if isinstance(track, CompressedTrack):
        return track
    compressor = _Compressor()
    compressor.add(track)
    return compressor.finish()


def tracks_from(pieces: Iterable[Sequence[Track]], frames: int) -> tuple[Track, ...]:
    """Join pieces, each with a track for every dancer, into tracks of `frames` frames.

    A long dance that comes in several pieces is compressed as they come, so that it is never whole in memory.
    """
    pieces = iter(pieces)
    first = next(pieces)
    if len(first[0]) == frames:
        return tuple(first)
    if not is_long(frames, len(first)):
        return tuple(Track.joined(own) for own in zip(first, *pieces, strict=True))
    compressors = [_Compressor() for _ in first]
    for piece in chain([first], pieces):
        for compressor, track in zip(compressors, piece, strict=True):
            compressor.add(track)
    return tuple(compressor.finish() for compressor in compressors)
