"""A hub with 40 rooms and with 400, over its TLS port. Three rooms are real boxes, and the rest are light clients.

The hub has no songs, so these are the figures of a venue whose rooms have all that it holds.
"""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import psutil

from banwu.box.decisions.songs import Change, decide, decided_for
from banwu.box.decisions.store import Store
from banwu.box.hub.admission.asking import candidate_at
from banwu.box.state.devices import Devices
from scripts.benchmarks.light_room import POLL_SECONDS, LightRoom
from scripts.benchmarks.memory import peak_mb
from scripts.benchmarks.timing import against_limit, scratch, span, table
from tests.programs import free_port
from tests.running_box import RunningBox, running_box, until

REAL_ROOMS, VENUE, LARGE_VENUE = 3, 40, 400
MOST_SECONDS = 5  # for a setting to reach the rooms of a venue
MOST_MB = 150
MOST_PERCENT = 5  # of a core, for a venue; a large one may take as much for each room
SETTLE_SECONDS = 22  # after which the hub has told a large venue of all changes so far
LIST_READINGS = 20


@dataclass
class Venue:
    hub: RunningBox
    port: int
    stopped: threading.Event
    real: list[RunningBox] = field(default_factory=list)
    light: list[LightRoom] = field(default_factory=list)


def main() -> None:
    with scratch() as folder, ExitStack() as stack:
        (folder / "songs").mkdir()
        start = partial(_start_box, stack, folder)
        port, stopped = free_port(), threading.Event()
        venue = Venue(start("hub", f"serve = true\nhost = '127.0.0.1'\nport = {port}"), port, stopped)
        stack.callback(stopped.set)
        time.sleep(SETTLE_SECONDS)
        alone = _percent_of_a_core(venue.hub)
        columns: dict[str, dict[str, object]] = {
            "no room": {"the hub's CPU": f"{alone:.1f}%", "of which for its rooms": ""}
        }
        columns["no room"] |= _memory(venue.hub)
        venue.real += [start(f"real {number}", f"url = '127.0.0.1:{port}'") for number in range(REAL_ROOMS)]
        _admit(venue.hub)
        for size, dancers in ((VENUE, [2, 3, 4]), (LARGE_VENUE, [5])):
            _grow(venue, size)
            columns[f"{size} rooms"] = _figures(venue, size, alone, dancers)
        table(f"A hub over TLS: {REAL_ROOMS} rooms are real, the rest light clients", columns)


def _start_box(stack: ExitStack, folder: Path, name: str, hub_settings: str) -> RunningBox:
    settings = f"[room]\nname = '{name}'\n[hub]\n{hub_settings}"
    return stack.enter_context(running_box(folder / name, "--songs", folder / "songs", settings=settings))


def _admit(hub: RunningBox) -> None:
    until(lambda: len(hub.get("/api/admission")["rooms"]) == REAL_ROOMS)
    hub.post("/api/admission", codes=[room["code"] for room in hub.get("/api/admission")["rooms"]])


def _grow(venue: Venue, size: int) -> None:
    hub, devices = candidate_at(("127.0.0.1", venue.port)), Devices(venue.hub.state)
    assert hub
    credentials = {str(room): devices.add(str(room), "room")[1] for room in range(REAL_ROOMS + len(venue.light), size)}
    venue.light += [LightRoom(name, hub, credential, venue.stopped) for name, credential in credentials.items()]
    until(lambda: len(venue.hub.get("/api/rooms")["rooms"]) == size)
    time.sleep(SETTLE_SECONDS)


def _figures(venue: Venue, size: int, alone: float, dancers: list[int]) -> dict[str, object]:
    """The setting takes each value of `dancers` as soon as the last has arrived, and the slowest counts."""
    percent, allowed = _percent_of_a_core(venue.hub), MOST_PERCENT * size / VENUE
    setting = max(_setting_seconds(venue, count) for count in dancers)
    time.sleep(SETTLE_SECONDS * size / LARGE_VENUE)
    setting_cell = against_limit(setting, MOST_SECONDS, " s") if size == VENUE else span(setting)
    return {
        "the hub's CPU": against_limit(percent, allowed, "%"),
        "of which for its rooms": f"{percent - alone:.1f}%",
        "a setting reaches the last room": setting_cell,
        "a room's correction reaches the other real rooms": span(_correction_seconds(venue, f"song {size}")),
        "the hub's CPU for `GET /api/rooms`": _cpu_for(venue.hub, "/api/rooms"),
        "the hub's CPU for `GET /metrics`": _cpu_for(venue.hub, "/metrics"),
        **_memory(venue.hub),
        "silent rooms": sum(room["is_silent"] for room in venue.hub.get("/api/rooms")["rooms"]),
        "light clients' calls that had to be repeated": sum(room.failures for room in venue.light),
    }


def _percent_of_a_core(hub: RunningBox) -> float:
    """Of the daemon, with its own 60 frames a second, for as long as all rooms take to make all their calls."""
    return 100 * _cpu_seconds_during(hub, lambda: time.sleep(POLL_SECONDS)) / POLL_SECONDS


def _cpu_for(hub: RunningBox, route: str) -> str:
    def read() -> None:
        for _ in range(LIST_READINGS):
            hub.http.get(route).raise_for_status()

    hub.http.get(route)  # the first reading loads a library
    return span(_cpu_seconds_during(hub, read) / LIST_READINGS)


def _cpu_seconds_during(hub: RunningBox, work: Callable[[], None]) -> float:
    daemon = psutil.Process(hub.process.pid)
    before = daemon.cpu_times()
    work()
    after = daemon.cpu_times()
    return after.user + after.system - before.user - before.system


def _memory(hub: RunningBox) -> dict[str, object]:
    return {"the daemon's peak memory": against_limit(peak_mb(psutil.Process(hub.process.pid)), MOST_MB, " MB")}


def _setting_seconds(venue: Venue, dancers: int) -> float:
    """Until each real room has it in force, and each light one has fetched it."""
    started = time.monotonic()
    venue.hub.patch("/api/settings", dancers=dancers)
    until(lambda: all(room.get("/api/settings")["dancers"] == dancers for room in venue.real))
    real_rooms_done, setting = time.monotonic(), ("dancers", str(dancers))
    until(lambda: all(setting in room.arrivals for room in venue.light))
    return max(real_rooms_done, *(room.arrivals[setting] for room in venue.light)) - started


def _correction_seconds(venue: Venue, song: str) -> float:
    first, *others = (Store(room.state) for room in venue.real)
    started = time.monotonic()
    decide(first, Change(song, {"style": "rap"}))
    until(lambda: all(decided_for(store, song).labels.style == "rap" for store in others))
    return time.monotonic() - started
