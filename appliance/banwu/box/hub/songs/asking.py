"""A room's finding of the hub's songs: in its own copy of the hub's list, or else by asking the hub."""

import os
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.catalogue.hub_songs import HubLists
from banwu.box.hub.link import call, current_link
from banwu.box.hub.messages import Page
from banwu.box.hub.songs.messages import FoundSong
from banwu.box.songs.hub_paths import HUB, HUB_ROOT, as_hub_writes_it
from banwu.box.songs.locator import Name, refuse_several
from banwu.box.songs.player_paths import Place, is_url, plain_number, translated
from banwu.box.songs.titles import Song, readable
from banwu.box.state.config import Config
from banwu.errors import BanwuError

ASKING_SECONDS = 5.0  # for which a player is kept waiting while the hub looks for a song
REST_RATIO = 2  # of the time in which a hub that failed to answer is not asked, to the time that the failure took
MISS_SECONDS = 0.5  # for which a song that the hub lacks is not asked for again; a player reports ten times a second
HEARING_SECONDS = 900.0  # for which a room waits while the hub hears a song


class HubSongs:
    """A song that the room has is found without a word to the hub, so a slow hub holds up only the others."""

    def __init__(self, state: Path, config: Config) -> None:
        self._state, self._config = state, config
        self._catalogue = Catalogue(state, with_hub=True)
        self._lists = HubLists(self._catalogue.file)
        self._asking = threading.Lock()
        self._rests_until = 0.0  # on the steady clock
        self._missed: tuple[Name, float] | None = None  # the latest song that the hub lacked, and until when

    def find(self, name: Name, own_folders: Sequence[Path]) -> Song | None:
        if name.path:
            return self._by_path(name.path, own_folders)
        if name.song:
            return self._first("song", name.song) or self._ask(Name(song=name.song))
        number = plain_number(str(name.number))
        listed = self._catalogue.numbers.get(number)
        if listed:
            song = self._by_path(listed.path, own_folders)
            return song and Song(song.id, song.path, listed.title or song.title, listed.artist or song.artist)
        return None if self._config.player.numbers else self._ask(Name(number=number))

    def place_of(self, path: str, own_folders: Sequence[Path]) -> Place | None:
        return self._lists.layout().place_of(path, self._config.player.prefixes, own_folders)

    def fetch_hearing(self, song: str) -> Outcome | None:
        """It waits while the hub hears the song. None if the hub cannot be reached, or cannot find the file."""
        deadline = time.monotonic() + HEARING_SECONDS
        with suppress(BanwuError), current_link(self._state, self._config.hub).client() as client:
            while time.monotonic() < deadline:
                asked = time.monotonic()
                for outcome in call(client, "POST", f"hearings/{song}", Page).hearings:
                    return outcome if outcome.song == song else None
                time.sleep(max(asked + ASKING_SECONDS - time.monotonic(), 0))  # in case a hub holds no request
        return None

    def _by_path(self, path: str, own_folders: Sequence[Path]) -> Song | None:
        """The path as it is spelt comes first. It also finds a song in a folder that a rebuilt hub no longer has."""
        if is_url(path):
            return None
        mapped = translated(path.removeprefix(HUB), self._config.player.prefixes)
        song = self._first("path", HUB_ROOT + os.fsencode(mapped))
        if song:
            return song
        place = self.place_of(path, own_folders)
        songs = self._listed_at(place) if place else []
        songs = [song for song in songs if str(song.path).endswith(f"/{mapped}")] or songs
        refuse_several(path, (song.id for song in songs))
        if songs:
            return songs[0]
        return self._ask(Name(path=as_hub_writes_it(place) if place else readable(mapped)))

    def _listed_at(self, place: Place) -> list[Song]:
        songs = self._listed("name", place.name)
        return [song for song in songs if not place.folder or song.path.is_relative_to(f"{HUB}{place.folder}")]

    def _listed(self, by: Literal["song", "path", "name"], value: str | bytes) -> list[Song]:
        return [Song(each.id, each.path, each.title, each.artist) for each in self._catalogue.find(by, value)]

    def _first(self, by: Literal["song", "path"], value: str | bytes) -> Song | None:
        return next(iter(self._listed(by, value)), None)

    def _ask(self, name: Name) -> Song | None:
        """One question at a time, so that a hub that hangs keeps no thread for long."""
        if not self._asking.acquire(timeout=ASKING_SECONDS):
            return None
        try:
            found = self._answer_to(name)
        finally:
            self._asking.release()
        if not found.song:
            return None
        self._lists.keep_songs(found.birth, [(found.song.as_file(), found.song.lyrics)], [])
        if found.number:
            self._lists.keep_numbers([found.number.as_row()], [])
        return self._first("path", HUB_ROOT + found.song.path)

    def _answer_to(self, name: Name) -> FoundSong:
        asked = time.monotonic()
        was_just_missed = self._missed is not None and self._missed[0] == name and asked < self._missed[1]
        if was_just_missed or asked < self._rests_until:
            return FoundSong()
        try:
            with current_link(self._state, self._config.hub).client() as client:
                question = msgspec.msgpack.encode(name)
                found = call(client, "POST", "songs", FoundSong, content=question, timeout=ASKING_SECONDS)
        except BanwuError:  # the status says what is wrong with the hub
            found = FoundSong()
            self._rests_until = time.monotonic() + REST_RATIO * (time.monotonic() - asked)
        self._missed = None if found.song else (name, time.monotonic() + MISS_SECONDS)
        return found
