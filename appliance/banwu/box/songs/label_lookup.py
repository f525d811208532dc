"""Finding the songs of a sheet of labels by the player's numbers and paths, just as the box does when it plays them."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.hub_songs import HubLists
from banwu.box.catalogue.numbers import Numbered
from banwu.box.decisions.songs import Decided, decided_for
from banwu.box.decisions.store import Store
from banwu.box.hub.songs.asking import HubSongs
from banwu.box.songs.hub_paths import HUB, is_on_hub
from banwu.box.songs.locator import Locator, Missing, Name
from banwu.box.songs.player_paths import plain_number
from banwu.box.songs.song_file import END_SLACK, SongFile
from banwu.box.songs.song_numbers import read_numbers
from banwu.box.songs.titles import Song, readable
from banwu.box.state.config import Config
from banwu.box.state.folder import make_state_dir, running_record, song_folders
from banwu.box.state.settings_file import settings_in_use
from banwu.errors import BanwuError, FileError
from banwu.messages import Message
from banwu.music.label_words import read_changes

if TYPE_CHECKING:
    from banwu.music.hearing.hear import Hearing


class SongOnHub:
    """A song that a room has no file of. It answers what a `SongFile` would, from the hub's hearing of it."""

    def __init__(self, song: Song, catalogue: Catalogue) -> None:
        self.id, self.path, self._catalogue = song.id, song.path, catalogue

    @cached_property
    def hearing(self) -> "Hearing | None":
        from banwu.box.workers.stored_hearings import stored_hearing

        stored = stored_hearing(self._catalogue, self.id)
        return stored[1] if stored else None

    def heard_tempo(self) -> float:
        from banwu.music.song import analyze

        if not self.hearing:
            raise BanwuError("the hub has not heard this song yet, so give its tempo in beats a minute")
        return analyze(self.path, hearing=self.hearing).tempo

    def lasts_until(self, time: float) -> bool:
        return not self.hearing or time <= self.hearing.duration + END_SLACK

    def changes_for(self, written: Mapping[str, str]) -> dict[str, Any]:
        return read_changes(written, self.heard_tempo, self.lasts_until)

    def decided(self, store: Store) -> Decided:
        recording = self._catalogue.recording_of(self.id)
        return decided_for(store, self.id, [recording] if recording else [])

    def facts(self) -> dict[str, Any]:
        recording = self._catalogue.recording_of(self.id)
        return {"name": readable(self.path).removeprefix(HUB)} | ({"recording": recording} if recording else {})


class PlayersSongs:
    """Nothing is read until a row needs it, so a sheet of plain paths depends on no settings."""

    def __init__(self, state: Path, settings: Path | None, library: Path | None) -> None:
        """`library` counts as one more song folder."""
        self._state, self._settings, self._library = state, settings, library

    @property
    def knows_songs(self) -> bool:
        return bool(self._folders or self._config.hub.url)

    def at(self, path: str) -> SongFile | SongOnHub:
        return self._to_label(self._locator.look_up(Name(path=path)))

    def with_id(self, id: str) -> SongOnHub | None:
        """Only among the hub's songs, as the room lists them."""
        listings = self._catalogue.find("song", id) if self._config.hub.url else []
        return next((SongOnHub(each, self._catalogue) for each in listings if is_on_hub(each.path)), None)

    def numbered(self, number: str) -> tuple[SongFile | SongOnHub, str]:
        """And its title. The list is read afresh, since the box may not have run since it was changed."""
        if not self._config.player.numbers:
            if not self._config.hub.url:
                raise BanwuError("names a song by its number, and `player.numbers` gives no list of those")
            song = self._locator.look_up(Name(number=number))
            return self._to_label(song), song.title
        if isinstance(self._numbers, FileError):
            raise BanwuError(str(self._numbers))
        listed = self._numbers.get(plain_number(number))
        if not listed:
            raise Missing(Message("number_unknown", number=number))
        song = self._locator.look_up(Name(path=listed.path))
        return self._to_label(song), listed.title or song.title

    def _to_label(self, song: Song) -> SongFile | SongOnHub:
        return SongOnHub(song, self._catalogue) if is_on_hub(song.path) else SongFile(song.path)

    @cached_property
    def _config(self) -> Config:
        return settings_in_use(self._state, self._settings).config

    @cached_property
    def _folders(self) -> tuple[Path, ...]:
        last_used = [Path(os.fsdecode(folder)) for folder in running_record(self._state).load().folders]
        return song_folders([*filter(None, [self._library]), *self._config.folders, *last_used])

    @cached_property
    def _catalogue(self) -> Catalogue:
        make_state_dir(self._state)
        return Catalogue(self._state, self._folders, with_hub=bool(self._config.hub.url))

    @cached_property
    def _locator(self) -> Locator:
        hub = HubSongs(self._state, self._config) if self._config.hub.url else None
        return Locator(self._catalogue, self._config.player.prefixes, hub)

    @cached_property
    def _numbers(self) -> dict[str, Numbered] | FileError:
        """The error is kept too, so that a list that cannot be used is not read again for each row."""
        layout = HubLists(self._catalogue.file).layout() if self._config.hub.url else None
        try:
            return read_numbers(self._config.player, self._folders, layout)[0]
        except FileError as error:
            return error
