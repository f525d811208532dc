"""A box and its rooms as Prometheus' metrics. The box itself is one more room, whose `id` is `local`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import CollectorRegistry

from banwu.box.rollout.metrics import rollout_metrics
from banwu.box.system.status import Status
from banwu.box.venue.listing import ListedRoom
from banwu.box.venue.messages import RoomReport
from banwu.box.venue.reporting import report_of

LOCAL = "local"
MEGABYTE = 1e6  # bytes, as the status counts them
ROOM_GAUGES = {  # each with its meaning, and its labels beside `room` and `id`
    "up": ("1 while the room checks in, and 0 once it is silent", []),
    "contact_age_seconds": ("Time since the room last checked in", []),
    "change_pending": ("1 while a change has yet to come into force in the room", []),
    "info": ("The room's release and its pack of moves", ["version", "pack"]),
    "dancing": ("1 while a song is danced", []),
    "song_info": ("The song that is on", ["song"]),
    "problems": ("How many problems the room has", []),
    "problem": ("How many problems of this kind the room has", ["area", "code"]),
}

Sample = tuple[str, list[str], float]  # a gauge's name, the values of its own labels, and its value


def exposition(status: Status, rooms: list[ListedRoom], accept: str) -> tuple[bytes, str]:
    """The text, in the dialect that the `Accept` header asks for, and its media type."""
    registry = CollectorRegistry()
    registry.register(_Collector(status, rooms))
    encode, media_type = choose_encoder(accept)
    return encode(registry), media_type


@dataclass(eq=False)
class _Collector:
    status: Status
    rooms: list[ListedRoom]

    def collect(self) -> Iterator[Metric]:
        gauges = {
            name: GaugeMetricFamily(f"banwu_room_{name}", meaning, labels=["room", "id", *labels])
            for name, (meaning, labels) in ROOM_GAUGES.items()
        }
        own = report_of(self.status)
        for name, labels, value in _of_report(own, is_up=True):
            gauges[name].add_metric([own.name, LOCAL, *labels], value)
        for room in self.rooms:
            for name, labels, value in _of_room(room):
                gauges[name].add_metric([room.name, room.id, *labels], value)
        yield from gauges.values()
        yield from _of_box(self.status)
        if self.status.rollout:
            yield from rollout_metrics(self.status.rollout)


def _of_room(room: ListedRoom) -> Iterator[Sample]:
    yield "contact_age_seconds", [], room.seconds_since_contact
    yield "change_pending", [], room.is_pending
    yield from _of_report(room, is_up=not room.is_silent)


def _of_report(room: ListedRoom | RoomReport, is_up: bool) -> Iterator[Sample]:
    """A silent room's problems may be long over, and should set off no alert."""
    yield "up", [], is_up
    yield "info", [room.version, room.pack], 1
    if not is_up:
        return
    yield "dancing", [], room.mode == "dancing"
    if room.song:
        yield "song_info", [room.song], 1
    yield "problems", [], len(room.problems)
    for (area, code), count in Counter((problem.area, problem.code) for problem in room.problems).items():
        yield "problem", [area, code], count


def _of_box(status: Status) -> Iterator[Metric]:
    health, library = status.health, status.library
    yield GaugeMetricFamily("banwu_uptime_seconds", "Time since this box started", status.uptime)
    yield GaugeMetricFamily("banwu_frames_per_second", "The rate of this box's frames", health.fps)
    yield GaugeMetricFamily("banwu_memory_bytes", "The daemon's resident memory", health.memory_mb * MEGABYTE)
    yield GaugeMetricFamily("banwu_disk_free_bytes", "Free space for the state folder", health.disk_free_mb * MEGABYTE)
    songs = GaugeMetricFamily("banwu_songs", "The songs of this box's library", labels=["state"])
    songs.add_metric(["heard"], library.heard)
    songs.add_metric(["failed"], library.failed)
    songs.add_metric(["waiting"], library.songs - library.heard - library.failed)
    yield songs
