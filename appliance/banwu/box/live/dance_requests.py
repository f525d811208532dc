"""What a song's dance should be just now, from the settings, the installed pack, and its labels and take."""

from contextlib import suppress
from dataclasses import dataclass

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.decisions.songs import Decided, decided_for
from banwu.box.decisions.store import Store
from banwu.box.live.never_dance import never_danced
from banwu.box.packs.current import Pack, installed_pack
from banwu.box.songs.titles import Song
from banwu.box.workers.cache import Cache
from banwu.box.workers.requests import DanceRequest
from banwu.errors import FileError


@dataclass(frozen=True)
class DanceRequests:
    settings: LiveSettings
    catalogue: Catalogue
    cache: Cache

    def for_song(self, song: Song) -> DanceRequest:
        decided = Decided(song.id)
        with suppress(FileError):  # the song still dances, and the status reports the store's trouble
            decided = self.decided(song.id)
        settings, pack = self.settings.in_force, self.pack()
        # Aliases come to light when a song is heard. Where none can matter, that is no reason for another dance.
        aliases = decided.aliases if pack else tuple(id for id in decided.aliases if id in settings.never_dance)
        brief = settings.brief(decided.take, song.id, aliases)
        genres: tuple[str, ...] = ()
        with suppress(FileError):
            genres = self.catalogue.numbers.genres_of(song.path)
        return DanceRequest(song, brief, decided.labels, pack, self.settings.store.state, self.cache, genres)

    def decided(self, song: str) -> Decided:
        return decided_by_any_id(self.catalogue, self.settings.store, song)

    def is_barred(self, song: Song) -> bool:
        """Whether `never_dance` names it, by any of its ids or names."""
        aliases, tags = self.decided(song.id).aliases, self.catalogue.tags_of(song.id)
        return never_danced(song, self.settings.in_force, aliases, tags)

    def pack(self) -> Pack | None:
        """The installed moves. Where their record cannot be read, the starter moves dance."""
        with suppress(FileError):
            return installed_pack(self.settings.store.state)
        return None


def decided_by_any_id(catalogue: Catalogue, store: Store, song: str) -> Decided:
    """With all the ids that the catalogue knows for the song's recording."""
    aliases: list[str] = []
    with suppress(FileError):
        if recording := catalogue.recording_of(song):
            aliases = [recording, *catalogue.songs_of(recording)]
    return decided_for(store, song, aliases)
