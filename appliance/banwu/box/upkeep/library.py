"""The chores of the song library: scanning its folders, reading the player's numbers, and hearing songs ahead."""

import logging
import threading
import time
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec import Struct

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.problems import Monitor
from banwu.box.songs.song_numbers import load_numbers, numbers_are_current
from banwu.box.songs.watch import keep_scanned
from banwu.box.state.config import Config, LibraryConfig
from banwu.box.state.disk import RESERVE, free_space
from banwu.box.upkeep.chores import Chore
from banwu.box.workers.pool import Priority, WorkerPool
from banwu.box.workers.precompute import Precompute
from banwu.box.workers.read_limits import within
from banwu.box.workers.song_jobs import SongJobs
from banwu.errors import FileError

HUB_HEAD_START = 30.0  # seconds that scans wait for the hub's list of files, which spares them their reading

log = logging.getLogger(__name__)


def scan_chore(
    pool: WorkerPool,
    catalogue: Catalogue,
    folder: Path,
    library: LibraryConfig,
    settle: float,
    may_scan: threading.Event,
) -> Chore:
    monitor = Monitor("scan_failing", folder=folder)

    def scan_for_ever() -> None:
        may_scan.wait(HUB_HEAD_START)
        monitor.recovered()
        pool.call(Priority.UPKEEP, None, keep_scanned, catalogue, folder, library, settle)

    return Chore("scan", scan_for_ever, monitor)


def song_numbers_chore(pool: WorkerPool, catalogue: Catalogue, config: Config) -> Chore:
    def load_if_changed() -> None:
        if not numbers_are_current(catalogue, config.player):
            pool.call(Priority.UPKEEP, config.library.patience_seconds, load_numbers, catalogue, config.player)
        if fault := catalogue.note("numbers fault"):
            raise FileError(config.player.numbers, fault)

    monitor = Monitor("numbers_failing")
    return Chore("numbers", load_if_changed, monitor)


class PrecomputeProgress(Struct, frozen=True):
    state: Literal["working", "done", "waiting", "hub", "off"]
    song: str | None = None
    seconds_left: float | None = None


class BackgroundPrecompute:
    """A pass is made whenever the catalogue has changed, and now and then for songs that were out of reach."""

    def __init__(
        self, pool: WorkerPool, jobs: SongJobs, catalogue: Catalogue, config: Config, stopped: threading.Event
    ) -> None:
        self.wanted = config.library.precompute and not config.hub.url
        self.chore = Chore("precompute", self._make_pass, Monitor("precompute_failing"))
        self._pool, self._jobs, self._catalogue, self._config, self._stopped = pool, jobs, catalogue, config, stopped
        self._pass: Precompute | None = None
        self._passed_over: object = None  # the catalogue's stamp at the last pass

    def progress(self, unheard: int) -> PrecomputeProgress:
        if not self.wanted:
            return PrecomputeProgress("hub" if self._config.hub.url else "off")
        song = self._pass.song if self._pass else None
        title = song.title if song else None
        if not unheard:
            return PrecomputeProgress("done", title)
        seconds_left = self._pass.seconds_for(unheard) if self._pass else None
        return PrecomputeProgress("working" if self._may_work() else "waiting", title, seconds_left)

    def _make_pass(self) -> None:
        library = self._config.library
        stamp = self._catalogue.file.stamp(), time.monotonic() // library.rescan_seconds
        if stamp == self._passed_over or not self._may_work():
            return
        version = self._jobs.wait_for_version()
        self._pass = Precompute(self._catalogue, version, library.patience_seconds, library.read_mb_per_second)
        for song, error in self._pass.run(partial(self._pool.submit, Priority.PRECOMPUTE), 1, self._may_work):
            self.chore.monitor.recovered()
            if error:
                log.warning("%s: %s", song.path, error)
        self._passed_over = stamp

    def _may_work(self) -> bool:
        in_quiet_hours = within(self._config.library.quiet_hours, datetime.now())
        has_room = free_space(self._catalogue.file.path) >= RESERVE
        return in_quiet_hours and has_room and not self._stopped.is_set()
