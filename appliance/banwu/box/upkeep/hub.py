"""A room's regular call on its hub."""

import threading
from typing import TYPE_CHECKING

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.hub.link import current_link
from banwu.box.problems import Monitor
from banwu.box.state.config import HubConfig
from banwu.box.upkeep.chores import Chore
from banwu.box.workers.pool import Priority, WorkerPool
from banwu.box.workers.process import TasksOf, Worker
from banwu.box.workers.song_jobs import SongJobs
from banwu.errors import BanwuError
from banwu.messages import Message

if TYPE_CHECKING:
    from banwu.box.hub import client
else:
    client = TasksOf("banwu.box.hub.client")

PATIENCE = 3600.0  # seconds for one call; the next carries on where it stopped
LINGER = 90.0  # seconds that its worker is kept, which spares a room a new process every minute


def hub_chore(
    pool: WorkerPool,
    jobs: SongJobs,
    catalogue: Catalogue,
    settings: LiveSettings,
    hub: HubConfig,
    may_scan: threading.Event,
) -> Chore:
    """`may_scan` is set once the hub's list of files has come, or has failed to."""

    def call_hub(worker: Worker) -> None:
        try:
            link = current_link(settings.store.state, hub)
            theirs = worker.call(PATIENCE, client.hubs_catalogue, link)
            worker.call(PATIENCE, client.fetch_pages, link, "sightings", catalogue, theirs.birth, "")
        finally:
            may_scan.set()
        version = jobs.wait_for_version()
        if theirs.version not in ("", version):
            raise BanwuError(Message("hub_other_models"))
        worker.call(PATIENCE, client.fetch_pages, link, "hearings", catalogue, theirs.birth, version)

    def work() -> None:
        pool.submit(Priority.UPKEEP, call_hub, LINGER).result()

    monitor = Monitor("hub_failing", url=hub.url)
    return Chore("hub", work, monitor, every=hub.poll_seconds, after_failure=hub.poll_seconds)
