"""An album that a player plays whole, and on which the show follows one track after another."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from banwu.music.album import SHEET_SUFFIX, AlbumTrack, tracks_of, tracks_on_sheet


@dataclass(frozen=True)
class PlayedAlbum:
    """Its times are on the player's clock."""

    starts: dict[AlbumTrack, float]  # in the order of playing

    def zero_of(self, track: AlbumTrack) -> float:
        """When the song's own clock reads 0. A file's clock also counts a pause before its only track."""
        return self.starts[track] - (track.start if track.has_file_to_itself else 0.0)

    def track_at(self, position: float) -> AlbumTrack:
        started = [track for track, start in self.starts.items() if start <= position]
        return started[-1] if started else next(iter(self.starts))

    def track_called(self, path: Path) -> AlbumTrack | None:
        return next((track for track in self.starts if track.path == path), None)

    def after(self, track: AlbumTrack) -> AlbumTrack | None:
        return next((other for other, start in self.starts.items() if start > self.starts[track]), None)


def tracks_played(path: Path) -> list[AlbumTrack]:
    """A player may be given the album's file or its sheet."""
    return tracks_on_sheet(path) if _is_sheet(path) else tracks_of(path)


def played_album(path: Path, duration_of: Callable[[Path], float]) -> PlayedAlbum | None:
    """mpv plays a sheet's tracks end to end, without what comes before the first track of each file."""
    tracks = tracks_played(path)
    if not tracks:
        return None
    lengths = [
        (duration_of(track.album) if track.end == math.inf else track.end) - track.start for track in tracks[:-1]
    ]
    starts = accumulate(lengths, initial=0.0 if _is_sheet(path) else tracks[0].start)
    return PlayedAlbum(dict(zip(tracks, starts, strict=True)))


def _is_sheet(path: Path) -> bool:
    return path.suffix.lower() == SHEET_SUFFIX
