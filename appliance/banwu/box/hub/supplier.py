"""All that a hub does to supply its rooms. Until a box has rooms, none of it runs."""

import math
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.published import latest_serials
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.ear.barred.references import FILE_NAME as REFERENCES_FILE
from banwu.box.ear.learning.learnt_file import learnt_folder
from banwu.box.ear.learning.learnt_files import mark_played
from banwu.box.hub.files.offers import pack_choice, stock_shelf
from banwu.box.hub.files.shelf import Shelf
from banwu.box.hub.holdings import AVATARS, LEARNT, REFERENCES, AvatarChoices, Holdings
from banwu.box.hub.learnt.messages import LearntUpload, Played
from banwu.box.hub.songs.answering import SongDesk
from banwu.box.hub.songs.publishing import HAS_ROOMS, numbers_are_published, publish_numbers
from banwu.box.problems import Monitor
from banwu.box.songs.hub_paths import HubLayout
from banwu.box.songs.locator import Locator
from banwu.box.state.avatars import Avatars
from banwu.box.state.config import Config
from banwu.box.upkeep.chores import Chore
from banwu.box.workers.pool import Priority, WorkerPool
from banwu.box.workers.process import TasksOf, Worker
from banwu.box.workers.song_jobs import SongJobs
from banwu.file_names import readable
from banwu.files import stamp_of
from banwu.fingerprint import fingerprint

if TYPE_CHECKING:
    from banwu.box.hub.learnt import merging
else:
    merging = TasksOf("banwu.box.hub.learnt.merging")

FRESH_SECONDS = 0.5  # for which one account of the holdings serves all the rooms that ask
PATIENCE = 300.0  # seconds for a worker to take in one learnt song, or to publish the numbers
LINGER = 10.0  # seconds that the worker is kept for the next learnt song


class Supplier:
    def __init__(
        self,
        settings: LiveSettings,
        config: Config,
        catalogue: Catalogue,
        locator: Locator,
        pool: WorkerPool,
        jobs: SongJobs,
    ) -> None:
        self.shelf, self.songs = Shelf(), SongDesk(catalogue, locator, jobs)
        self._settings, self._config, self._catalogue, self._pool = settings, config, catalogue, pool
        self._state = settings.store.state
        self._avatars = Avatars(self._state)
        self._holdings, self._counted_at = Holdings(), -math.inf
        self._counting = threading.Lock()
        stock_shelf(self.shelf, self._state)

    def holdings(self) -> Holdings:
        with self._counting:
            if time.monotonic() > self._counted_at + FRESH_SECONDS:
                self._holdings, self._counted_at = self._count(), time.monotonic()
            return self._holdings

    def mark(self) -> object:
        """Hearings are left out, since they change with every song while the hub hears its library."""
        self._counted_at = -math.inf
        holdings = self.holdings()
        return replace(holdings, marks=(holdings.marks or {}) | {"hearings": ""})

    def keep_learnt(self, upload: LearntUpload) -> None:
        """One call at a time, so that two rooms' hearings of one song meet."""
        self._settings.refresh()
        arguments = self._state, upload, self._settings.in_force.never_dance

        def keep(worker: Worker) -> None:
            worker.call(PATIENCE, merging.keep_upload, *arguments)

        if self._config.library.learnt_mb:
            self._pool.submit(Priority.UPKEEP, keep, LINGER).result()

    def note_played(self, played: Played) -> None:
        for recording in played.recordings:
            mark_played(learnt_folder(self._state) / recording)

    def chore(self, is_hub: Callable[[], bool]) -> Chore:
        def publish() -> None:
            if is_hub():
                self._catalogue.keep_note(HAS_ROOMS, "yes")
                self._avatars.note_lead(self._settings.in_force.avatar)
                if not numbers_are_published(self._catalogue):
                    self._pool.call(Priority.UPKEEP, PATIENCE, publish_numbers, self._catalogue)

        return Chore("supply", publish, Monitor("supply_failing"))

    def _count(self) -> Holdings:
        state, history = self._state, self._avatars.history()
        marks = {kind: str(serial) for kind, serial in latest_serials(self._catalogue.file).items()}
        watched = {AVATARS: self._avatars.index_file, LEARNT: learnt_folder(state), REFERENCES: state / REFERENCES_FILE}
        folders = [readable(folder) for folder in self._catalogue.folders if folder != learnt_folder(state)]
        return Holdings(
            birth=self._catalogue.note("birth"),
            marks=marks | {kind: _mark_of(path) for kind, path in watched.items()},
            layout=HubLayout(tuple(folders), self._config.player.prefixes),
            pack=pack_choice(state),
            avatars=AvatarChoices(history.removed, history.lead),
            takes_learnt=self._config.library.learnt_mb > 0,
        )


def _mark_of(path: Path) -> str:
    return fingerprint([repr(stamp_of(path)).encode()])
