"""The chore that keeps the references in step with `never_dance` and with the library."""

import time
from collections.abc import Callable

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.database import CatalogueFile
from banwu.box.catalogue.whole_library import scanned_folders
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.ear.barred.gathering import gather_references
from banwu.box.ear.barred.references import HUBS_FILE_NAME, save_references
from banwu.box.problems import Monitor, Problem
from banwu.box.upkeep.chores import Chore
from banwu.box.workers.pool import Priority, WorkerPool
from banwu.files import stamp_of

PATIENCE = 600.0  # seconds for one gathering, which may decode an hour of songs from a slow share
REST_RATIO = 20  # of the rest after a gathering to the gathering itself, while only the library changes
LONGEST_REST = 60.0  # seconds
LOOK_AGAIN = 300.0  # seconds between gatherings when nothing seems changed: a named file may have come


class ReferenceKeeper:
    def __init__(
        self, pool: WorkerPool, catalogue: Catalogue, settings: LiveSettings, is_hub: Callable[[], bool]
    ) -> None:
        """A hub gathers them for its rooms even if it does not listen itself."""
        self._listens, self._is_hub = bool(settings.file.config.player.listen), is_hub
        self.chore = Chore("barred", self._follow_changes, Monitor("barring_failing"))
        self._pool, self._catalogue, self._settings = pool, catalogue, settings
        self._problems: list[Problem] = []
        self._entries: tuple[str, ...] | None = None  # at the last gathering, as are the stamps
        self._hubs_stamp: object = None
        self._library_stamp: object = None
        self._rests_until = 0.0  # on the monotonic clock

    def problems(self) -> list[Problem]:
        return self._problems if self._listens else []

    def _follow_changes(self) -> None:
        if not (self._listens or self._is_hub()):
            return
        hubs_stamp = stamp_of(self._settings.store.state / HUBS_FILE_NAME)
        started, entries = time.monotonic(), self._settings.in_force.never_dance
        library_stamp = self._catalogue.file.stamp(), started // LOOK_AGAIN
        library_is_due = library_stamp != self._library_stamp and started >= self._rests_until
        if entries != self._entries or hubs_stamp != self._hubs_stamp or library_is_due:
            self._problems = self._gather(entries)
            self._entries, self._library_stamp, self._hubs_stamp = entries, library_stamp, hubs_stamp
            finished = time.monotonic()
            self._rests_until = finished + min(REST_RATIO * (finished - started), LONGEST_REST)

    def _gather(self, entries: tuple[str, ...]) -> list[Problem]:
        store, player = self._settings.store, self._settings.file.config.player
        if not entries:  # that needs no worker
            save_references(store.state, [])
            return []
        return self._pool.call(Priority.UPKEEP, PATIENCE, gather_references, self._catalogue, store, entries, player)


def gather_once(settings: LiveSettings) -> list[Problem]:
    """For listening while no box is running."""
    store, entries = settings.store, settings.in_force.never_dance
    file = CatalogueFile(store.state)
    catalogue = Catalogue(store.state, scanned_folders(file) if file.stamp() else [], with_hub=settings.in_room)
    return gather_references(catalogue, store, entries, settings.file.config.player)
