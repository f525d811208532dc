"""From whatever a player calls a song to a file within the song folders, or to a song of the hub's."""

import logging
import os
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Protocol

from msgspec import Meta, Struct

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.database import CatalogueError
from banwu.box.catalogue.files import Namesake
from banwu.box.songs.file_stamp import FileStamp, file_stamp
from banwu.box.songs.hub_paths import is_on_hub
from banwu.box.songs.naming import title_and_artist
from banwu.box.songs.player_paths import Place, is_url, place_of, plain_number, spellings, translated
from banwu.box.songs.scan import holds_songs
from banwu.box.songs.scan_names import names_on_sheet
from banwu.box.songs.titles import Song, readable
from banwu.errors import BanwuError, FileError, message_of
from banwu.messages import Message
from banwu.music.album import album_track
from banwu.music.identity import song_id

REMEMBERED = 64  # songs that can be named by id before a scan has found them
STUCK, MOST_STUCK = 2.0, 8  # once so many looks into one folder have taken so many seconds, no more are begun
MOST_MISSES = 10  # songs that `status` names as not found; the log has them all
MISS_SECONDS = 86400  # for which it names one: long enough for a technician to look after a night's business

log = logging.getLogger(__name__)


class Missing(BanwuError):
    """There is no such thing."""


class Outside(BanwuError):
    """A path that leads out of the song folders."""


class Ambiguous(BanwuError):
    """A path that fits two different songs."""


class Name(Struct, frozen=True, kw_only=True):
    path: Annotated[str, Meta(max_length=4096, pattern=r"^[^\x00]*$")] | None = None
    song: Annotated[str, Meta(max_length=64)] | None = None
    number: Annotated[str, Meta(max_length=64)] | int | None = None

    @property
    def given(self) -> tuple[str | int | None, ...]:
        """Empty if it names nothing."""
        fields = self.path or None, self.song or None, None if self.number == "" else self.number
        return () if fields == (None, None, None) else fields


class SongsOfHub(Protocol):
    def find(self, name: Name, own_folders: Sequence[Path]) -> Song | None: ...

    def place_of(self, path: str, own_folders: Sequence[Path]) -> Place | None: ...


class Locator:
    """Each call may read half a megabyte from a share, so keep it off the frame loop and the server's loop."""

    def __init__(self, catalogue: Catalogue, prefixes: Mapping[str, str], hub: SongsOfHub | None = None) -> None:
        self._catalogue, self._prefixes, self._hub = catalogue, prefixes, hub
        self._recent: dict[str, Path] = {}
        self._looks: dict[object, tuple[Path, float]] = {}  # those under way: in which folder, and since when
        self._misses: dict[str, tuple[Message, float]] = {}  # by what was asked for: why it is missing, and when
        self._misses_lock = threading.Lock()

    def locate(self, name: Name) -> Song:
        """The song that a player names. One that is not found stands in `misses` until it is, or for a day."""
        if not name.given:
            raise BanwuError(Message("song_not_named"))
        asked = name.path or name.song or plain_number(str(name.number))
        try:
            song = self.look_up(name)
        except (Missing, Outside, Ambiguous) as error:
            self._note_miss(asked, message_of(error))
            raise
        with self._misses_lock:
            self._misses.pop(asked, None)
        return song

    def look_up(self, name: Name) -> Song:
        """As `locate`, for a caller that is not about to play the song: a miss leaves no trace."""
        if not self._hub:
            return self._own_song(name)
        folders = self._catalogue.folders
        try:
            return self._own_song(name)
        except (Missing, Outside, FileError) as error:
            song = self._hub.find(name, folders)
            if song:
                return self._with_own_file(song)
            if isinstance(error, Outside) and name.path and self._hub.place_of(name.path, folders):
                raise Missing(Message("song_file_missing", path=readable(name.path))) from error
            raise

    def misses(self) -> list[Message]:
        """Why songs that were asked for lately could not be found, the latest last."""
        with self._misses_lock:
            return [reason for reason, when in self._misses.values() if time.monotonic() - when < MISS_SECONDS]

    def _with_own_file(self, song: Song) -> Song:
        """A room that has the file can also play its sound and show its picture."""
        with suppress(Missing, FileError):
            return Song(song.id, self._by_id(song.id).path, song.title, song.artist)
        return song

    def _own_song(self, name: Name) -> Song:
        if name.path:
            missing = Message("song_file_missing", path=readable(name.path))
            return self._by_path(translated(name.path, self._prefixes), missing)
        if name.song:
            return self._by_id(name.song)
        listed = self._catalogue.numbers.get(plain_number(str(name.number)))
        if not listed:
            raise Missing(Message("number_unknown", number=name.number))
        missing = Message("number_file_missing", number=name.number, path=readable(listed.path))
        song = self._by_path(listed.path, missing)
        return Song(song.id, song.path, listed.title or song.title, listed.artist or song.artist)

    def _note_miss(self, asked: str, reason: Message) -> None:
        if str(reason) not in map(str, self.misses()):  # a player may report the same song ten times a second
            log.warning("a song cannot be found: %r", str(reason))
        with self._misses_lock:
            self._misses.pop(asked, None)
            self._misses[asked] = reason, time.monotonic()
            if len(self._misses) > MOST_MISSES:
                del self._misses[next(iter(self._misses))]

    def _by_id(self, id: str) -> Song:
        for path in self._paths_of(id):
            with self._looking_at(path):
                song = self._song_at(path)
            if song and song.id == id:
                return song
        raise Missing(Message("song_unknown", id=id))

    def _paths_of(self, id: str) -> Iterator[Path]:
        if id in self._recent:
            yield self._recent[id]
        yield from (listing.path for listing in self._catalogue.find("song", id) if not is_on_hub(listing.path))

    def _by_path(self, path: str, missing: Message) -> Song:
        """A whole path is looked for in its own song folder, and in no other."""
        if is_url(path):
            raise Missing(Message("song_is_stream", path=readable(path)))
        if is_on_hub(path):
            raise Missing(missing)
        with self._looking_at(Path(path)):
            place = place_of(path, self._catalogue.folders)
        if not place or not self._catalogue.folders:
            raise _outside(path)
        if place.folder:
            songs = self._songs_in(place.folder, path, place.name)
        else:
            songs = self._songs_in_any_folder(path, place.name)
        refuse_several(path, (song.id for song in songs))
        if not songs:
            raise Missing(missing)
        return songs[0]

    def _songs_in_any_folder(self, path: str, name: str) -> list[Song]:
        """While the disk that holds a relative path is unplugged, a file of that name elsewhere does not stand in."""
        namesakes = self._namesakes(name)
        known_in = list(dict.fromkeys(namesake.folder for namesake in namesakes))
        if len(known_in) > 1:
            refuse_several(path, (namesake.song for namesake in namesakes))
        for folder in known_in:
            songs = self._songs_in(folder, path, name)
            if songs:
                return songs
        for folder in known_in:
            with self._looking_at(folder):
                if not holds_songs(folder):
                    return []
        others = [folder for folder in self._catalogue.folders if folder not in known_in]
        return [song for folder in others for song in self._songs_in(folder, path, name)]

    def _songs_in(self, folder: Path, path: str, name: str) -> list[Song]:
        """The file as its path is written, or else those that differ from it only in how they are spelt."""
        with self._looking_at(folder):
            if not self._is_inside(Path(os.path.realpath(folder / path))):
                raise _outside(folder / path)
            scanned = (namesake.path for namesake in self._namesakes(name) if namesake.folder == folder)
            return self._songs_at([folder / path]) or self._songs_at(scanned) or self._songs_at(spellings(folder, name))

    def _namesakes(self, name: str) -> list[Namesake]:
        with suppress(CatalogueError):
            return [each for each in self._catalogue.files.named(name) if each.folder in self._catalogue.folders]
        return []

    def _is_inside(self, real: Path) -> bool:
        return any(real.is_relative_to(folder) for folder in self._catalogue.folders)

    def _songs_at(self, paths: Iterable[Path]) -> list[Song]:
        return [song for song in map(self._song_at, paths) if song]

    def _song_at(self, path: Path) -> Song | None:
        """What lies outside the song folders is never opened."""
        real = Path(os.path.realpath(path))
        track = album_track(real) if self._is_inside(real) else None
        opened = Path(os.path.realpath(track.album)) if track else real
        stamp = file_stamp(real) if self._is_inside(opened) else None
        if not stamp:
            return None
        song = self._song(real, stamp)
        self._recent = dict([*self._recent.items(), (song.id, real)][-REMEMBERED:])
        return song

    def _song(self, path: Path, stamp: FileStamp) -> Song:
        id, listings = None, []
        with suppress(FileError):
            id, listings = self._catalogue.files.song_in(stamp), self._catalogue.find("path", stamp.path)
        id = id or song_id(path)
        for listing in listings:
            if listing.id == id:
                return Song(id, path, listing.title, listing.artist)
        return Song(id, path, *(names_on_sheet(path) or title_and_artist(path)))

    @contextmanager
    def _looking_at(self, path: Path) -> Iterator[None]:
        """A dead share holds every thread that touches it, and a player that keeps reporting would use up all."""
        look, now = object(), time.monotonic()
        folder = next((folder for folder in self._catalogue.folders if path.is_relative_to(folder)), Path(path.anchor))
        stuck = sum(where == folder and now - since > STUCK for where, since in list(self._looks.values()))
        if stuck >= MOST_STUCK:
            raise FileError(path, "cannot be read: its disk does not answer")
        self._looks[look] = folder, now
        try:
            yield
        finally:
            del self._looks[look]


def _outside(path: str | Path) -> Outside:
    """It does not tell whether the file exists."""
    return Outside(Message("song_outside", path=readable(path)))


def refuse_several(path: str, songs: Iterable[str]) -> None:
    if len(set(songs)) > 1:
        raise Ambiguous(Message("song_ambiguous", path=readable(path)))
