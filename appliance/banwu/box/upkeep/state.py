"""The chores of the state folder: following what others change there, checking the pack, and backing up."""

from pathlib import Path

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.decisions.store import Store
from banwu.box.live.dance_requests import DanceRequests
from banwu.box.live.on_stage import OnStage
from banwu.box.packs.current import Pack, check_moves, installed_pack
from banwu.box.problems import Monitor
from banwu.box.upkeep.chores import Chore
from banwu.box.workers.pool import Priority, WorkerPool
from banwu.box.workers.song_jobs import SongJobs
from banwu.errors import BanwuError, FileError, message_of
from banwu.messages import Message

DAILY = 86400.0  # seconds


def follow_changes_chore(settings: LiveSettings, requests: DanceRequests, on_stage: OnStage) -> Chore:
    """The show follows settings, labels, takes and packs, whichever program or person changed them."""
    followed: object = None

    def follow() -> None:
        nonlocal followed
        settings.refresh()
        on_stage.tick()
        receipt = None
        try:
            receipt = settings.store.receipt()
        finally:  # a store that is out of reach keeps no setting and no pack from the show
            current = settings.in_force, requests.pack(), receipt
            if current != followed:
                followed = current
                on_stage.refresh()

    return Chore("changes", follow, Monitor("decisions_failing"))


def hearing_version_chore(catalogue: Catalogue, jobs: SongJobs) -> Chore:
    """The catalogue counts as heard only the songs that today's models heard. A rebuilt one must be told again."""

    def note_version() -> None:
        catalogue.keep_note("hearing", jobs.wait_for_version())

    return Chore("version", note_version, Monitor("catalogue_failing"))


def pack_chore(pool: WorkerPool, state: Path) -> Chore:
    """Each pack is loaded once. One that fails stays a problem until another is installed."""
    checked: Pack | None = None
    fault: Message | None = None

    def check() -> None:
        nonlocal checked, fault
        pack = installed_pack(state)
        if pack != checked:
            checked, fault = pack, None
            try:
                pool.call(Priority.UPKEEP, None, check_moves, pack)
            except FileError as error:
                fault = message_of(error)
        if fault:
            raise BanwuError(fault)

    return Chore("pack", check, Monitor("pack_failing"))


def backup_chore(store: Store) -> Chore:
    return Chore("backup", store.check_and_back_up, Monitor("decisions_failing"), every=DAILY)
