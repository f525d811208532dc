"""From the id that the listener recognises to the song that the show dances."""

from contextlib import suppress
from pathlib import Path

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.ear.learning.learnt_songs import note_played
from banwu.box.songs.titles import Song
from banwu.errors import FileError

NO_FILE = "no file"  # a folder that is never made; a song with no file is danced from its stored hearing


class HeardSongs:
    """It looks in the catalogue alone, since a dead share must not hold up the live dance."""

    def __init__(self, state: Path, catalogue: Catalogue) -> None:
        self._state, self._catalogue = state, catalogue
        self._latest: Song | None = None

    def with_id(self, id: str | None) -> Song | None:
        if id is None:
            self._latest = None
        elif not self._latest or self._latest.id != id:
            self._latest = self._look_up(id)
            note_played(self._latest)
        return self._latest

    def _look_up(self, id: str) -> Song:
        with suppress(FileError):
            for listing in self._catalogue.find("song", id):
                return Song(id, listing.path, listing.title, listing.artist)
        return Song(id, self._state / NO_FILE / id, "", "")
