"""How the running box is, as `GET /api/status` tells it."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec import Struct

from banwu.box.catalogue.catalogue import Catalogue, Census
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.ear.barred import references
from banwu.box.ear.input_meter import InputMeter, InputStatus
from banwu.box.live.dance_requests import DanceRequests
from banwu.box.live.frame_loop import FrameLoop
from banwu.box.live.on_stage import OnStage
from banwu.box.live.show import Playback, Show
from banwu.box.live.song_queue import QueueEntry
from banwu.box.packs.current import Pack
from banwu.box.problems import Problem, problem_of
from banwu.box.rollout.report import RolloutSummary
from banwu.box.software.summary import upgrade_problems
from banwu.box.software.system import running_version
from banwu.box.songs.locator import Locator
from banwu.box.state.devices import Devices
from banwu.box.state.disk import free_space
from banwu.box.system.checks import device_problems, disk_problems, restored_problems
from banwu.box.upkeep.library import PrecomputeProgress
from banwu.box.workers.song_jobs import SongJobs
from banwu.errors import FileError, message_of
from banwu.files import stamp_of
from banwu.fingerprint import fingerprint
from banwu.messages import recognised
from banwu.stage.websocket import WebSocketPublisher

VERSION = running_version()
SLOW_FRAMES = 50  # a second
CENSUS_SHARE = 0.02  # of the time that counting the library may take, however often it is asked for


class Health(Struct, frozen=True):
    fps: float
    gap_p99_ms: float
    memory_mb: int
    disk_free_mb: int
    cache_mb: int
    zmq: str
    websockets: int


class Revisions(Struct, frozen=True):
    """Each is another text whenever its subject may have changed, so a client knows when to ask again."""

    library: str  # the songs, their names and their states
    decisions: str  # labels, takes and settings


class Status(Struct, frozen=True):
    version: str
    room: str
    demo: bool
    pack: str
    uptime: float
    playback: Playback
    queue: list[QueueEntry]
    listening: InputStatus | None
    library: Census
    precompute: PrecomputeProgress
    health: Health
    problems: list[Problem]
    sync_test: bool  # whether the click and flash test is running
    revisions: Revisions
    is_hub: bool  # whether it has rooms, or waits for them
    rollout: RolloutSummary | None  # the latest


@dataclass(frozen=True)
class FrameHealth:
    loop: FrameLoop
    zeromq_endpoint: str
    websockets: WebSocketPublisher


@dataclass(frozen=True)
class ShowProblems:
    settings: LiveSettings
    jobs: SongJobs
    shows: Sequence[Show]
    locator: Locator

    def all(self) -> Iterator[Problem]:
        if self.settings.trouble:
            yield problem_of("settings_failing", self.settings.trouble)
        if self.jobs.trouble:
            yield problem_of("workers_failing", recognised(self.jobs.trouble))
        faults = {path: fault for show in self.shows for path, fault in show.faults.items()}
        for path, fault in faults.items():
            yield problem_of("plain_dance", recognised(fault), path=path)
        for missed in self.locator.misses():
            yield problem_of("song_not_found", missed)


@dataclass
class StatusReporter:
    room: str
    demo: bool
    show: Show
    on_stage: OnStage
    meter: InputMeter
    requests: DanceRequests
    catalogue: Catalogue
    precompute: Callable[[int], PrecomputeProgress]  # given the number of songs that are not yet heard
    frames: FrameHealth
    problem_sources: Sequence[Callable[[], Iterable[Problem]]]
    is_hub: Callable[[], bool]
    rollout: Callable[[], RolloutSummary | None]
    _census: Census = field(init=False, default_factory=Census)
    _counted: object = field(init=False, default=())  # the catalogue's stamp at that census
    _count_after: float = field(init=False, default=0.0)

    def report(self) -> Status:
        problems = [problem for source in self.problem_sources for problem in source()]
        try:
            census = self._count_songs()
        except FileError as error:
            census = Census()
            problems.append(problem_of("catalogue_failing", message_of(error)))
        missing = [folder.path for folder in census.folders if not folder.present]
        problems += [problem_of("folder_missing", folder=folder) for folder in missing]
        if census.failed:
            problems.append(problem_of("songs_failed", count=census.failed))
        health = self._health()
        if health.fps < SLOW_FRAMES:
            problems.append(problem_of("frames_slow", fps=round(health.fps)))
        store = self.requests.settings.store
        problems += [*device_problems(Devices(store.state)), *disk_problems(store.state), *restored_problems(store)]
        problems += upgrade_problems(store.state)
        return Status(
            version=VERSION,
            room=self.room,
            demo=self.demo,
            pack=pack_title(self.requests.pack()),
            uptime=time.monotonic() - self.frames.loop.started,
            playback=self.on_stage.playback(time.monotonic()),
            queue=self.show.queue.entries(),
            listening=self.meter.status,
            library=census,
            precompute=self.precompute(census.songs - census.heard - census.failed),
            health=health,
            problems=list(dict.fromkeys(problems)),
            sync_test=self.frames.loop.is_testing_sync(),
            revisions=self._revisions(),
            is_hub=self.is_hub(),
            rollout=self.rollout(),
        )

    def _revisions(self) -> Revisions:
        store, receipt = self.requests.settings.store, ""
        with suppress(FileError):  # a store that is out of reach is a problem of its own
            receipt = store.receipt()
        barred_recordings = stamp_of(store.state / references.FILE_NAME)
        return Revisions(library=_revision(self._counted), decisions=_revision(receipt, barred_recordings))

    def _health(self) -> Health:
        import psutil

        fps, gap = self.frames.loop.pace()
        return Health(
            fps=round(fps, 1),
            gap_p99_ms=round(gap * 1000, 1),
            memory_mb=round(psutil.Process().memory_info().rss / 1e6),
            disk_free_mb=round(free_space(self.catalogue.file.path) / 1e6),
            cache_mb=round(self.requests.cache.size() / 1e6),
            zmq=self.frames.zeromq_endpoint,
            websockets=len(self.frames.websockets),
        )

    def _count_songs(self) -> Census:
        started = time.monotonic()
        if started < self._count_after:
            return self._census
        stamp = self.catalogue.file.stamp()
        if stamp != self._counted:
            self._census, self._counted = self.catalogue.census(), stamp
            self._count_after = started + (time.monotonic() - started) / CENSUS_SHARE
        return self._census


def _revision(*stamps: object) -> str:
    return fingerprint([repr(stamps).encode()])


def pack_title(pack: Pack | None) -> str:
    return pack.title if pack else "starter"
