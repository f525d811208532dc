"""The frames of a real box, with precompute kept busy. `soak` has the runs that take long."""

import json
import random
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

import numpy as np
import psutil

from banwu.box.decisions.songs import Change, decide
from banwu.box.decisions.store import Store
from scripts.benchmarks.inputs import SONG, copies, mp3
from scripts.benchmarks.peers import librosa_analysis
from scripts.benchmarks.timing import cpu_seconds, heading, limited_row, row, scratch, span, wall_seconds
from tests.running_box import RunningBox, Subscriber, running_box, until

DANCING_SECONDS = 25
SEEK_EVERY, AFTER_SEEK = 3.0, 0.5  # seconds
BUSY_SONGS = 400  # more than precompute gets through meanwhile


def main() -> None:
    with scratch() as folder:
        dancing(folder)


def dancing(folder: Path) -> None:
    heading("A box with precompute busy", "figure")
    (folder / "songs").mkdir()
    song = Path(shutil.copy(mp3(SONG), folder / "songs"))
    baseline = cpu_seconds(lambda: librosa_analysis(song))
    row("warm librosa baseline, 4-minute song", span(baseline))
    with running_box(folder, settings=f"[player]\nmpv = '{folder}/mpv'") as box:
        id = box.post("/api/queue?wait=true", path=str(song))["song"]["id"]
        copies(song, box.songs, BUSY_SONGS)
        until(lambda: box.get("/api/status")["library"]["heard"] > 1)
        for dancers in (1, 7):
            box.patch("/api/settings", dancers=dancers)
            seconds = median(queue_to_ready(box, song, id, take) for take in range(1, 6))
            limited_row(f"queue → ready, heard song, {dancers} dancing: {span(seconds)}", seconds / baseline, 0.4, " ×")
            with stalled_subscribers(box):
                watch(box, f"pushed at 4 Hz, {dancers} dancing", pushing(box, song))
        box.patch("/api/settings", dancers=1)
        watch(box, "mpv, 1 dancing", mpv_playing(box, song, folder / "mpv"))
        assert box.get("/api/status")["precompute"]["state"] == "working"


def queue_to_ready(box: RunningBox, song: Path, id: str, take: int) -> float:
    """With a take that is in no cache."""
    box.post("/api/playback/stop")
    box.post("/api/unqueue", song=id)
    decide(Store(box.state), Change(id, {"take": take}))
    seconds = wall_seconds(lambda: box.post("/api/queue?wait=true", path=str(song)))
    assert box.get("/api/queue")[0]["state"] == "ready"
    return seconds


@contextmanager
def stalled_subscribers(box: RunningBox) -> Iterator[None]:
    """One on each transport, that never reads."""
    with box.subscribe(rcvhwm=1, rcvbuf=4096), socket.socket() as page:
        page.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        page.connect(("127.0.0.1", int(box.url.rpartition(":")[2])))
        page.sendall(
            b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
        )
        yield


# A player runs for DANCING_SECONDS. It yields its true clock now and then: when, where, and when it last sought.
Player = Iterator[tuple[float, float, float]]


def pushing(box: RunningBox, song: Path) -> Player:
    box.dance(song)
    end, sought, start = time.monotonic() + DANCING_SECONDS, 0.0, 0.0
    while (now := time.monotonic()) < end:
        if now - sought > SEEK_EVERY:
            sought, start = now, random.uniform(0, SONG - 10)
        box.post("/api/playback", path=str(song), position=start + now - sought, playing=True, rate=1)
        yield now, start + now - sought, sought
        time.sleep(0.25)


def mpv_playing(box: RunningBox, song: Path, address: Path) -> Player:
    mpv = ["mpv", "--no-config", "--really-quiet", "--ao=null", f"--input-ipc-server={address}", str(song)]
    box.post("/api/playback/stop")
    with ExitStack() as stack:
        stack.callback(stack.enter_context(subprocess.Popen(mpv, stdin=subprocess.DEVNULL)).kill)
        until(lambda: box.playback()["mode"] == "dancing")
        (connection := stack.enter_context(socket.socket(socket.AF_UNIX))).connect(str(address))
        replies = (reply for reply in map(json.loads, stack.enter_context(connection.makefile())) if "error" in reply)

        def tell(*words: object) -> float | None:
            connection.sendall(json.dumps({"command": words}).encode() + b"\n")
            return next(replies).get("data")

        end, sought = time.monotonic() + DANCING_SECONDS, 0.0
        while (now := time.monotonic()) < end:
            if now - sought > SEEK_EVERY:
                sought = now
                tell("seek", random.uniform(0, SONG - 10), "absolute")
                yield now, np.nan, sought
            elif (position := tell("get_property", "audio-pts")) is not None and time.monotonic() - now < 0.002:
                yield now, position, sought
            time.sleep(0.1)


def watch(box: RunningBox, name: str, player: Player) -> None:
    """Frames are judged as they reach a ZeroMQ subscriber, while a page also takes them."""
    from websockets.sync.client import connect

    daemon, reports = psutil.Process(box.process.pid), [next(player)]
    frames: list[tuple[float, float]] = []  # when each arrived, and its time

    def receive(renderer: Subscriber) -> None:
        while listening:
            frame = renderer.next("frame")
            frames.append((time.monotonic(), frame["time"] or np.nan))

    with box.subscribe() as renderer, connect(box.url.replace("http", "ws") + "/ws", proxy=None, max_queue=None):
        listening, busy, start, memory = True, sum(daemon.cpu_times()[:2]), time.monotonic(), 0
        (thread := threading.Thread(target=receive, args=[renderer])).start()
        for report in player:
            reports.append(report)
            memory = max(memory, daemon.memory_info().rss)
        share, listening = (sum(daemon.cpu_times()[:2]) - busy) / (time.monotonic() - start), False
        thread.join()
    arrived, times = np.array([frame for frame in frames if reports[0][0] < frame[0] < reports[-1][0]]).T
    at, position, sought = np.array(reports)[np.searchsorted([report[0] for report in reports], arrived) - 1].T
    errors = np.abs(times - (position + arrived - at))
    settled = errors[(arrived - sought > AFTER_SEEK) & ~np.isnan(position)]
    just_after = errors[(arrived - sought > AFTER_SEEK) & (arrived - sought < 2 * AFTER_SEEK) & ~np.isnan(position)]
    row(f"**{name}**", "")
    limited_row("frame time against the player's clock, p99", np.percentile(settled, 99) * 1000, 20, " ms")
    limited_row("the same, 0.5 to 1 s after a seek", np.percentile(just_after, 99) * 1000, 20, " ms")
    limited_row("gap between frames, p99", np.percentile(np.diff(arrived), 99) * 1000, 25, " ms")
    limited_row("the daemon's share of a core", 100 * share, 10, "%")
    limited_row("the daemon's memory", memory / 1e6, 150, " MB")
