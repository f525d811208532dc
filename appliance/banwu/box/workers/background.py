"""What goes on behind the show: scans, precompute, and calls on the hub. Each waits on a process of its own."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Literal

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.hub.messages import CatalogueIdentity
from banwu.box.packs.current import Pack, check_moves, installed_pack
from banwu.box.songs.scan import SETTLE
from banwu.box.songs.song_numbers import load_numbers, numbers_are_current
from banwu.box.songs.watch import keep_scanned
from banwu.box.state.config import Config
from banwu.box.state.disk import RESERVE, free_space
from banwu.box.workers.pool import WorkerPool
from banwu.box.workers.precompute import Precompute, dismiss_workers
from banwu.box.workers.process import BACKGROUND, Task, Worker, WorkerClosed
from banwu.box.workers.read_limits import within
from banwu.box.workers.recordings import learn_recordings, pinned_songs, unmeasured_songs
from banwu.errors import BanwuError, FileError

PrecomputeState = Literal["working", "done", "waiting", "hub", "off"]
AFTER_TROUBLE = 5.0  # seconds before a chore that failed is tried again
LOOK = 1.0  # seconds between looks for new work
HUB_HEAD_START = 30.0  # seconds that scans wait for the hub's list of files, which spares them their reading
HUB_PATIENCE = 3600.0  # seconds for one call; the next carries on where it stopped
BACKUP_SECONDS = 86400.0  # between checks of the store, besides the one at each start

log = logging.getLogger(__name__)


class Background:
    def __init__(
        self, state: Path, config: Config, settings: LiveSettings, catalogue: Catalogue, pool: WorkerPool
    ) -> None:
        self.troubles: dict[tuple[str, str], str] = {}  # by the kind of chore and its subject
        self.precompute: Precompute | None = None
        self._state, self._config, self._settings = state, config, settings
        self._catalogue, self._pool = catalogue, pool
        self._stopped, self._may_scan = threading.Event(), threading.Event()
        self._workers: list[Worker] = []
        self._executor = ThreadPoolExecutor(1, "precompute")
        self._checked: tuple[Pack | None, str | None] = None, None  # the latest pack, and what is wrong with it
        self._gone_through: object = None  # the catalogue's stamp at the last pass
        self._looked_for_recordings: object = None
        self._recordings_read: set[str] = set()
        self._pinned: tuple[Pack | None, list[str]] = None, []

    def start(self, settle: float = SETTLE) -> None:
        for folder in self._catalogue.folders:
            self.repeat("scan", str(folder), partial(self._scan, self._worker(), folder, settle), LOOK)
        self.repeat("pack", "", partial(self._check_pack, self._worker()), LOOK)
        self.repeat("decisions", "", self._settings.store.check_and_back_up, BACKUP_SECONDS)
        if self._config.player.numbers:
            self.repeat("numbers", "", partial(self._load_numbers, self._worker()), LOOK)
        if hub := self._config.hub.url:
            self.repeat("hub", hub, partial(self._call_hub, self._worker()), self._config.hub.poll_seconds)
        else:
            self._may_scan.set()
            self.repeat("decisions", "recordings", partial(self._learn_recordings, self._worker()), LOOK)
            if self._config.library.precompute:
                self.repeat("precompute", "", self._precompute, LOOK)

    def close(self) -> None:
        self._stopped.set()
        for worker in self._workers:
            worker.close()
        dismiss_workers()

    def precompute_state(self, unheard: int) -> PrecomputeState:
        if self._config.hub.url:
            return "hub"
        if not self._config.library.precompute:
            return "off"
        if not unheard:
            return "done"
        return "working" if self._time_and_room() else "waiting"

    def repeat(self, kind: str, subject: str, chore: Callable[[], None], seconds: float) -> None:
        """Do a chore again and again in a thread. Its latest failure stands in `troubles` until it succeeds."""

        def run() -> None:
            rest = 0.0
            while not self._stopped.wait(rest):
                try:
                    chore()
                    self.untroubled(kind, subject)
                    rest = seconds
                except WorkerClosed:
                    pass
                except Exception as error:  # nobody is there to restart a thread
                    self.troubled(kind, subject, error)
                    rest = seconds if kind in ("hub", "player") else AFTER_TROUBLE

        threading.Thread(target=run, name=kind, daemon=True).start()

    def troubled(self, kind: str, subject: str, error: Exception) -> None:
        """The log hears of each trouble once, however often it comes up."""
        if self.troubles.get((kind, subject)) != str(error) and not self._stopped.is_set():
            log.warning("%s: %s", f"{kind} {subject}".strip(), error, exc_info=not isinstance(error, BanwuError))
        self.troubles[kind, subject] = str(error)

    def untroubled(self, kind: str, subject: str) -> None:
        self.troubles.pop((kind, subject), None)

    def _worker(self) -> Worker:
        self._workers.append(worker := Worker(BACKGROUND))
        return worker

    def _scan(self, worker: Worker, folder: Path, settle: float) -> None:
        self._may_scan.wait(HUB_HEAD_START)
        self.untroubled("scan", str(folder))
        worker.call(None, keep_scanned, self._catalogue, folder, self._config.library, settle)

    def _check_pack(self, worker: Worker) -> None:
        """Once for each pack. One that fails stays a trouble until another is installed."""
        if (pack := installed_pack(self._state)) != self._checked[0]:
            self._checked = pack, None
            try:
                worker.call(None, check_moves, pack)
            except FileError as error:
                self._checked = pack, str(error)
            finally:
                worker.retire()
        if fault := self._checked[1]:
            raise BanwuError(fault)

    def _load_numbers(self, worker: Worker) -> None:
        if not numbers_are_current(self._catalogue, self._config.player):
            try:
                worker.call(self._config.library.patience_seconds, load_numbers, self._catalogue, self._config.player)
            finally:
                worker.retire()
        if fault := self._catalogue.note("numbers fault"):
            raise FileError(self._config.player.numbers, fault)

    def _learn_recordings(self, worker: Worker) -> None:
        library, store, pack = self._config.library, self._settings.store, self._checked[0]
        stamp = store.receipt(), pack, time.monotonic() // library.rescan_seconds
        if stamp == self._looked_for_recordings:
            return
        try:
            if pack != self._pinned[0]:
                self._pinned = pack, worker.call(library.patience_seconds, pinned_songs, pack)
            wanted = unmeasured_songs(store, [*self._pinned[1], *self._settings.settings.never_dance])
            songs = [song for song in wanted - self._recordings_read if self._catalogue.paths_of(song)]
            if songs:
                cap = library.read_mb_per_second
                self._recordings_read |= worker.call(None, learn_recordings, store, self._catalogue, songs, cap)
        finally:
            worker.retire()
        self._looked_for_recordings = stamp

    def _call_hub(self, worker: Worker) -> None:
        hub, fetch_pages = self._config.hub, Task[..., None]("banwu.box.hub.client", "fetch_pages")
        try:
            exchange = Task[..., CatalogueIdentity]("banwu.box.hub.client", "exchange_records")
            source = worker.call(HUB_PATIENCE, exchange, hub, self._settings.store)
            worker.call(HUB_PATIENCE, fetch_pages, hub, "sightings", self._catalogue, source.birth, "")
        finally:
            self._may_scan.set()
        version = self._pool.wait_for_version()
        if source.version not in ("", version):
            raise BanwuError("hears with other models than this box")
        worker.call(HUB_PATIENCE, fetch_pages, hub, "hearings", self._catalogue, source.birth, version)

    def _precompute(self) -> None:
        """A pass is made whenever the catalogue has changed, and now and then for songs that were out of reach."""
        library = self._config.library
        stamp = self._catalogue.file.stamp(), time.monotonic() // library.rescan_seconds
        if stamp == self._gone_through or not self._may_precompute():
            return
        version = self._pool.wait_for_version()
        self.precompute = Precompute(self._catalogue, version, library.patience_seconds, library.read_mb_per_second)
        try:
            for song, error in self.precompute.run(self._executor, 1, self._may_precompute):
                self.untroubled("precompute", "")
                if error:
                    log.warning("%s: %s", song.path, error)
        finally:
            dismiss_workers()
        self._gone_through = stamp

    def _may_precompute(self) -> bool:
        while self._pool.busy:  # queued songs go first
            time.sleep(0.05)
        return not self._stopped.is_set() and self._time_and_room()

    def _time_and_room(self) -> bool:
        return within(self._config.library.quiet_hours, datetime.now()) and free_space(self._state) >= RESERVE
