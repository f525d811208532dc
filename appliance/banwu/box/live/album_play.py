"""An album that a player plays whole, and on which the show follows one track after another."""

from dataclasses import dataclass
from pathlib import Path

from banwu.music.album import SHEET_SUFFIX, AlbumTrack, tracks_of, tracks_on_sheet


@dataclass(frozen=True)
class PlayedAlbum:
    tracks: tuple[AlbumTrack, ...]
    zero: float  # seconds into the album's file at which the player's clock starts

    def start_of(self, track: AlbumTrack) -> float:
        """On the player's clock."""
        return track.start - self.zero

    def track_at(self, position: float) -> AlbumTrack:
        started = [track for track in self.tracks if self.start_of(track) <= position]
        return started[-1] if started else self.tracks[0]

    def track_called(self, path: Path) -> AlbumTrack | None:
        return next((track for track in self.tracks if track.path == path), None)

    def after(self, track: AlbumTrack) -> AlbumTrack | None:
        return self.tracks[track.number] if track.number < len(self.tracks) else None


def played_album(path: Path) -> PlayedAlbum | None:
    """A player may be given the album's file or its sheet. mpv plays a sheet from the start of its first track."""
    is_sheet = path.suffix.lower() == SHEET_SUFFIX
    tracks = tracks_on_sheet(path) if is_sheet else tracks_of(path)
    if not tracks:
        return None
    return PlayedAlbum(tuple(tracks), tracks[0].start if is_sheet else 0.0)
