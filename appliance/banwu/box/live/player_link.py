"""Between a player, which names songs by path or number, and the show, which knows them by their content."""

from pathlib import Path
from urllib.parse import unquote

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.live.show import Show
from banwu.box.songs.locator import Locator, Name
from banwu.box.songs.titles import Song
from banwu.box.workers.song_jobs import SongJobs
from banwu.box.workers.task_names import tasks
from banwu.errors import BanwuError
from banwu.music.timeline import FileTimeline


class PlayerLink:
    def __init__(self, show: Show, locator: Locator, catalogue: Catalogue, jobs: SongJobs) -> None:
        self._show, self._locator, self._catalogue, self._jobs = show, locator, catalogue, jobs
        self._last_named: tuple[object, Song | None] = None, None

    def song_playing(self, name: Name) -> Song:
        """The song that a player says is on. Its file is looked at once, not at every report."""
        last_name, song = self._last_named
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
        self._last_named = name.given, song
        return song

    def report(self, now: float, path: str, position: float | None, playing: bool, rate: float) -> None:
        self._show.report(now, self.song_playing(Name(path=path)), position, playing, rate)

    def stop(self) -> None:
        self._show.stop()

    def enqueue(self, path: str) -> str:
        song = self._locator.locate(Name(path=path))
        self._show.enqueue(song)
        return song.id

    def unqueue(self, song: str) -> None:
        self._show.unqueue(song)

    def timeline(self, path: str) -> FileTimeline:
        song = self._locator.look_up(Name(path=path))
        return self._jobs.ask(tasks.file_timeline, song).result()

    def search(self, words: str) -> list[Song]:
        return list(self._catalogue.search(words)[1])
