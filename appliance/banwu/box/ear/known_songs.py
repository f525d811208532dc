"""The files and dances of the songs that are recognised while no box is running."""

import logging
from pathlib import Path

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.live.dance_requests import DanceRequests
from banwu.box.live.never_dance import never_danced
from banwu.box.songs.naming import title_and_artist
from banwu.box.songs.titles import Song
from banwu.box.workers.cache import Cache
from banwu.choreo.dance import Dance
from banwu.errors import BanwuError

log = logging.getLogger(__name__)


class KnownSongs:
    def __init__(self, state: Path, settings: LiveSettings) -> None:
        self._catalogue, self._settings = Catalogue(state), settings
        cache = Cache(state / "cache", settings.file.config.library.cache_mb * 1e6)
        self._requests = DanceRequests(settings, self._catalogue, cache)

    def path_of(self, id: str) -> Path | None:
        return next(iter(self._catalogue.paths_of(id)), None)

    def dance_of(self, id: str) -> Dance | None:
        """The one that the box would dance. None where it would rest."""
        from banwu.box.workers.tasks import prepare_dance  # the whole analysis, which listening alone does not load

        path = self.path_of(id)
        if path is None:
            return None
        song = Song(id, path, *title_and_artist(path))
        request = self._requests.for_song(song)
        if never_danced(song, self._settings.in_force, request.brief.aliases, self._catalogue.tags_of(id)):
            return None
        try:
            return prepare_dance(request, deliver=True).dance
        except BanwuError as error:
            log.warning("%s; the dancers rest through it", error)
            return None
