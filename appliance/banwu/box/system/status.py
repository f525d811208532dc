"""How the box is, and what a technician should do about whatever is wrong."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from banwu.box.catalogue.catalogue import Census
from banwu.box.decisions.store import FILE_NAME as STORE_NAME
from banwu.box.decisions.store import Store
from banwu.box.live.show import Playback
from banwu.box.live.song_queue import QueueEntry
from banwu.box.packs.current import Pack
from banwu.box.songs.titles import readable
from banwu.box.state.device_file import DevicesUnreadable
from banwu.box.state.devices import Devices
from banwu.box.state.disk import RESERVE, free_space
from banwu.box.workers.background import PrecomputeState
from banwu.errors import FileError

if TYPE_CHECKING:
    from banwu.box.daemon import Box

SLOW_FRAMES = 50  # a second
RECENTLY = 86400  # seconds for which a rebuilt catalogue is worth a mention
STATE_FIX = "Check the state folder's disk and permissions."
PACK_FIX = "Install the pack again, or run `banwu moves rollback`."

# For each kind of chore: the problem's code, how its trouble reads, and what to do.
_CHORES = {
    "scan": ("worker", "Scanning {subject} {trouble}", "It starts again by itself. If this lasts, check the memory."),
    "numbers": ("player", "{trouble}", "Correct the list of song numbers; it is read again by itself."),
    "hub": (
        "hub",
        "The hub at {subject} {trouble}",
        "Check the hub and the [hub] settings. This box carries on alone.",
    ),
    "player": ("player", "The player at {subject} {trouble}", "Start it, or correct the [player] settings."),
    "precompute": ("catalogue", "Precompute is held up: {trouble}", STATE_FIX),
    "decisions": ("decisions", "{trouble}", STATE_FIX),
    "pack": ("pack", "The starter moves stand in for the installed pack: {trouble}", PACK_FIX),
    "show": ("catalogue", "{trouble}", "Check the state folder's disk and permissions, or restore that file."),
}


class Problem(Struct, frozen=True):
    code: str
    what: str
    fix: str


class Progress(Struct, frozen=True):
    state: PrecomputeState
    song: str | None
    seconds_left: float | None


class Health(Struct, frozen=True):
    fps: float
    gap_p99_ms: float
    memory_mb: int
    disk_free_mb: int
    cache_mb: int
    zmq: str
    websockets: int


class Status(Struct, frozen=True):
    version: str
    room: str
    demo: bool
    pack: str
    uptime: float
    playback: Playback
    queue: list[QueueEntry]
    library: Census
    precompute: Progress
    health: Health
    problems: list[Problem]


def status_of(box: "Box", version: str) -> Status:
    import psutil

    problems, census = list(_running_problems(box)), Census()
    try:
        census = box.census()
    except FileError as error:
        problems.append(Problem("catalogue", readable(str(error)), _CHORES["show"][2]))
    problems += [folder_problem(folder.path) for folder in census.folders if not folder.present]
    problems += device_problems(Devices(box.state))
    fps, gap = box.frame_loop.pace()
    if fps < SLOW_FRAMES:
        fix = "Look for another program that is using the processor, or for overheating."
        problems.append(Problem("frames", f"Only {fps:.0f} frames a second are being sent", fix))
    unheard, work = census.songs - census.heard - census.failed, box.background.precompute
    in_hand = work.song if work else None
    return Status(
        version=version,
        room=box.config.room.name,
        demo=box.demo,
        pack=pack_title(box.pack()),
        uptime=time.monotonic() - box.frame_loop.started,
        playback=box.show.playback(),
        queue=box.show.queue.entries(),
        library=census,
        precompute=Progress(
            box.background.precompute_state(unheard),
            in_hand.title if in_hand else None,
            work.seconds_for(unheard) if work and unheard else None,
        ),
        health=Health(
            fps=round(fps, 1),
            gap_p99_ms=round(gap * 1000, 1),
            memory_mb=round(psutil.Process().memory_info().rss / 1e6),
            disk_free_mb=round(free_space(box.state) / 1e6),
            cache_mb=round(box.cache.size() / 1e6),
            zmq=box.frame_loop.zeromq.endpoint,
            websockets=len(box.frame_loop.websockets),
        ),
        problems=list(dict.fromkeys([*problems, *disk_problems(box.state), *restored_problems(box.store)])),
    )


def pack_title(pack: Pack | None) -> str:
    return pack.title if pack else "starter"


def folder_problem(folder: Path) -> Problem:
    fix = "Plug in its disk or mount its share. Nothing that is known of its songs has been deleted."
    return Problem("folder", f"{readable(folder)} is missing, unreadable or has no songs", fix)


def disk_problems(state: Path) -> Iterator[Problem]:
    free = free_space(state)
    if free < RESERVE:
        fix = "Free some space. The show goes on, but songs are heard again each time and changes may be refused."
        yield Problem("disk", f"Only {free / 1e6:.0f} MB are free on the disk of {readable(state)}", fix)
    for damaged in sorted(state.glob("*.damaged")):
        if damaged.name.startswith(STORE_NAME):  # that store tells of its own damage, and of what it restored
            continue
        if time.time() - damaged.stat().st_ctime < RECENTLY:
            fix = f"If this happens again, replace the disk. Delete {readable(damaged)} to clear this notice."
            yield Problem("catalogue", f"{damaged.stem} was damaged, and was begun anew", fix)


def device_problems(devices: Devices) -> Iterator[Problem]:
    try:
        devices.all()
    except DevicesUnreadable as error:
        fix = (
            "Until this is put right, no other host is let in. If the file is damaged, delete it, and pair or add each "
            "device again. An older copy of it would let in devices that have been shut out since."
        )
        yield Problem("devices", readable(str(error)), fix)


def restored_problems(store: Store) -> Iterator[Problem]:
    with suppress(FileError):  # a store that cannot be read is a problem of its own
        when, account = store.last_restored() or (0, "")
        if account and abs(time.time() - when) < RECENTLY:
            fix = "Check the latest labels with `banwu history`. If this happens again, replace the disk."
            yield Problem("decisions", f"{readable(store.path)} {account}", fix)


def _running_problems(box: "Box") -> Iterator[Problem]:
    if trouble := box.live.trouble:
        fix = "Correct the file's mistake, or its disk and permissions. The settings in force stay until then."
        yield Problem("settings", readable(trouble), fix)
    if trouble := box.pool.trouble:
        yield Problem("worker", f"No song can be prepared: {trouble}", "Run `banwu doctor`, and install banwu again.")
    for path, fault in box.show.faults.items():
        fix = "Take back the song's labels, if it has any, and send the box's log to banwu's makers."
        yield Problem("dance", readable(f"{path} has a plain dance, since its own has failed: {fault}"), fix)
    for missed in box.locator.misses():
        fix = "Copy the song in, or correct the list of song numbers or player.prefixes."
        yield Problem("player", f"The player asked for a song that cannot be found: {missed}", fix)
    for (kind, subject), trouble in list(box.background.troubles.items()):
        code, what, fix = _CHORES[kind]
        yield Problem(code, readable(what.format(subject=subject, trouble=trouble)), fix)
