"""A large library: scanning it, starting on it, and asking about it."""

import os
import subprocess
import time
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.songs.scan import scan
from scripts.benchmarks.timing import (
    BANWU,
    heading,
    limited_row,
    row,
    scratch,
    span,
    wall_seconds,
)
from tests.running_box import Subscriber, running_box


def main() -> None:
    with scratch() as folder:
        library(folder, 30_000)


def library(folder: Path, count: int) -> None:
    songs, state = folder / "songs", folder / "state"
    for number in range(count):
        if not number % 100:
            (shelf := songs / f"歌手{number // 100}").mkdir(parents=True)
        (shelf / f"歌手{number // 100}-第{number}首歌.mkv").write_bytes(number.to_bytes(4))
    state.mkdir()
    catalogue = Catalogue(state, [songs])
    heading(f"A library of {count:,} songs", "figure")
    row("first scan", span(wall_seconds(lambda: scan(catalogue, songs, settle=0))))
    limited_row("rescan with no changes", wall_seconds(lambda: scan(catalogue, songs)), count / 6000, " s")
    with (songs / "new.mkv").open("wb") as video:
        video.truncate(500 << 20)
    limited_row("read from a new 500 MB song by a scan", bytes_read_from(video.name, catalogue) / 1e6, 1, " MB")
    limited_row("start → first idle frame", median(first_frame(songs, state) for _ in range(3)), 2, " s")
    with running_box(folder, settings="[library]\nprecompute = false") as box:
        for route in ("/api/status", "/api/songs", "/api/songs?q=第12345首", "/api/moves", "/api/settings"):
            row(f"`GET {route}`", span(wall_seconds(partial(box.get, route))))


def bytes_read_from(path: str, catalogue: Catalogue) -> int:
    """What a scan reads when that file is new, less what the same scan reads when the file is tiny."""

    def read_by_scan() -> int:
        before = psutil.Process().io_counters().read_chars
        scan(catalogue, catalogue.folders[0], settle=0)
        return psutil.Process().io_counters().read_chars - before

    whole = read_by_scan()
    os.truncate(path, 1)
    return whole - read_by_scan()


def first_frame(songs: Path, state: Path) -> float:
    endpoint = f"ipc://{state}/frames"
    with Subscriber(endpoint, reconnect_ivl=10) as renderer:
        start = time.perf_counter()
        arguments = ["serve", "--songs", str(songs), "--state", str(state), "--port", "0", "--zmq", endpoint]
        with subprocess.Popen([BANWU, *arguments], stdout=subprocess.DEVNULL) as box:
            renderer.next("frame")
            seconds = time.perf_counter() - start
            box.terminate()
    return seconds
