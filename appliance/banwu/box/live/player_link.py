"""Between a player, which names songs by path or number, and the show, which knows them by their content."""

import threading
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.live.album_play import PlayedAlbum, played_album, tracks_played
from banwu.box.live.show import Show
from banwu.box.songs.locator import Locator, Name
from banwu.box.songs.titles import Song
from banwu.box.workers.song_jobs import SongJobs
from banwu.box.workers.task_names import tasks
from banwu.errors import BanwuError
from banwu.music.album import AlbumTrack
from banwu.music.timeline import FileTimeline

INTO_NEXT_TRACK = 0.01  # seconds after a track's end at which the next is looked for


class PlayerLink:
    def __init__(self, show: Show, locator: Locator, catalogue: Catalogue, jobs: SongJobs) -> None:
        self._show, self._locator, self._catalogue, self._jobs = show, locator, catalogue, jobs
        self._last_named: tuple[object, Song | None] = None, None
        self._album: PlayedAlbum | None = None  # where the name last given is an album's
        self._next_track: threading.Timer | None = None
        self._queued_track = ""  # the song id of the album's next track

    def song_playing(self, name: Name) -> Song:
        """The song that a player says is on. Its file is looked at once, not at every report."""
        last_name, song = self._last_named
        if song and last_name == name.given and self._track_on():
            return song
        playback = self._show.playback()
        if (
            song
            and last_name == name.given
            and playback.song
            and playback.song.id == song.id
            and playback.mode != "idle"
        ):
            return song
        try:
            song = self._locator.locate(name)
        except BanwuError:
            self._show.stop_for(Song(name.song or "", Path(unquote(name.path or "")), "", ""))  # it may be a URL
            raise
        if self._album and song.id != self._queued_track:
            self._queue_track(None)
        self._last_named, self._album = (name.given, song), played_album(song.path, self._duration_of)
        return song

    def report(self, now: float, path: str, position: float | None, playing: bool, rate: float) -> None:
        self.tell(now, self.song_playing(Name(path=path)), position, playing, rate)

    def tell(
        self,
        now: float,
        song: Song | None = None,
        position: float | None = None,
        playing: bool | None = None,
        rate: float | None = None,
    ) -> None:
        """As `Show.report`, for what `song_playing` gave. On an album, the show is told of the track and its time."""
        album, track_on = self._album, self._track_on()
        if not album or not (song or track_on):
            self._show.report(now, song, position, playing, rate)
            return
        on_stage, playback = self._show.now_playing, self._show.playback()
        if track_on:
            position = album.zero_of(track_on) + on_stage.reading(now) if position is None else position
            playing = bool(on_stage.reading.rate) if playing is None else playing
            rate = rate or playback.rate
        track = album.track_at(position or 0.0)
        in_track = (position or 0.0) - album.zero_of(track)
        self._show.report(now, None if track == track_on else self._song_of(track), in_track, playing, rate)
        self._look_ahead(album, track, has_changed=track != track_on)

    def seek(self, now: float, position: float) -> None:
        if self._track_on():
            self.tell(now, position=position)
        else:
            self._show.seek(now, position)

    def _track_on(self) -> AlbumTrack | None:
        """Of the album that the player has named."""
        album, song = self._album, self._show.now_playing.song
        return album.track_called(song.path) if album and song else None

    def _duration_of(self, file: Path) -> float:
        return self.timeline(str(file)).duration

    def _song_of(self, track: AlbumTrack) -> Song:
        return self._locator.locate(Name(path=str(track.path)))

    def _look_ahead(self, album: PlayedAlbum, track: AlbumTrack, has_changed: bool) -> None:
        """Prepare the next track, and move on to it in time even if the player says no more."""
        following, reading = album.after(track), self._show.now_playing.reading
        if self._next_track:
            self._next_track.cancel()
        if has_changed:
            self._queue_track(following)
        if following and reading.rate:
            left = (album.starts[following] - album.zero_of(track) - reading(time.monotonic())) / reading.rate
            self._next_track = threading.Timer(left + INTO_NEXT_TRACK, self._move_on)
            self._next_track.daemon = True
            self._next_track.start()

    def _queue_track(self, track: AlbumTrack | None) -> None:
        """In place of the one that was queued before."""
        self._show.unqueue(self._queued_track)
        self._queued_track = self._show.enqueue(self._song_of(track)).request.song.id if track else ""

    def _move_on(self) -> None:
        with suppress(BanwuError):  # the status names a track that cannot be found
            if self._track_on():
                self.tell(time.monotonic())

    def song_to_queue(self, name: Name) -> Song:
        """An album is queued as its first track."""
        song = self._locator.locate(name)
        tracks = tracks_played(song.path)
        return self._song_of(tracks[0]) if tracks else song

    def stop(self) -> None:
        self._queue_track(None)
        self._show.stop()

    def enqueue(self, path: str) -> str:
        song = self.song_to_queue(Name(path=path))
        self._show.enqueue(song)
        return song.id

    def unqueue(self, song: str) -> None:
        self._show.unqueue(song)

    def timeline(self, path: str) -> FileTimeline:
        song = self._locator.look_up(Name(path=path))
        return self._jobs.ask(tasks.file_timeline, song).result()

    def search(self, words: str) -> list[Song]:
        return list(self._catalogue.search(words)[1])
