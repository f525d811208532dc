"""A song through a running box, on each song: asked for over HTTP, and seen on each transport and page."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import psutil
from websockets.sync.client import connect

from banwu.stage.headless import find_browser
from banwu.terms import MOST_DANCERS
from scripts.benchmarks.inputs import CLIP, Input, copies, mp3, timed_songs
from scripts.benchmarks.timing import scratch, span, table, wall_seconds
from tests.running_box import RunningBox, running_box, until
from tests.web.browser import PHONE, STOPPED, chromium, visit

SETTINGS = "[library]\nprecompute = false"


def main() -> None:
    with chromium(find_browser()) as browser:
        table("A running box, wall time", {song.title: _column(song, browser) for song in timed_songs()})


def _column(song: Input, browser: Any) -> dict[str, object]:
    with scratch() as folder:
        (first,) = copies(mp3(CLIP), folder / "songs", 1)
        path = Path(shutil.copy(song.path, folder / "songs" / f"timed{song.path.suffix}"))
        with running_box(folder, settings=SETTINGS) as box:
            box.post("/api/queue?wait=true", path=str(first))  # the worker is then warm
            cells = _http(box, path) | _transports(box, path) | _pages(box, path, browser)
        with running_box(folder, settings=f"dancers = {MOST_DANCERS}\n{SETTINGS}") as box:
            box.dance(path, 5)
            time.sleep(1)
            memory = psutil.Process(box.process.pid).memory_info().rss / 1e6
        return cells | {f"the daemon's memory, {MOST_DANCERS} dancing": f"{memory:.0f} MB"}


def _http(box: RunningBox, path: Path) -> dict[str, object]:
    def queue() -> dict:
        return box.post("/api/queue?wait=true", path=str(path))

    def get(route: str) -> None:
        with box.http.stream("GET", route) as response:
            sum(map(len, response.raise_for_status().iter_raw()))

    unheard, song = wall_seconds(queue), f"/api/songs/{queue()['song']['id']}"
    works: dict[str, Callable[[], object]] = {
        "queue → ready, cached": queue,
        "timeline": lambda: get(f"{song}/timeline"),
        "20 s of preview frames": lambda: get(f"{song}/frames?start=5&seconds=20"),
        "audio, the first time": lambda: get(f"{song}/audio"),
        "another take": lambda: box.post(f"{song}/take"),
        "a corrected style": lambda: box.patch(f"{song}/labels", style="rap"),
    }
    timed = {"queue → ready, never heard": unheard} | {name: wall_seconds(work) for name, work in works.items()}
    return {f"HTTP: {name}": span(seconds) for name, seconds in timed.items()}


def _transports(box: RunningBox, path: Path) -> dict[str, object]:
    def until_dancing(receive: Callable[[], dict]) -> str:
        def started() -> None:
            box.post("/api/playback", path=str(path), position=5, playing=True)
            while receive().get("mode") != "dancing":
                pass

        _queue_afresh(box, path)
        while receive().get("mode") != "idle":
            pass
        return span(wall_seconds(started))

    with box.subscribe() as renderer:
        zeromq = until_dancing(renderer.receive)
    with connect(box.url.replace("http", "ws") + "/ws", proxy=None, max_queue=None) as page:
        websocket = until_dancing(lambda: msgspec.msgpack.decode(page.recv(decode=False)))
    return {"ZeroMQ: a queued song starts → dancing": zeromq, "WebSocket: the same": websocket}


def _pages(box: RunningBox, path: Path, browser: Any) -> dict[str, object]:
    """Up to the first WebGL call: without a GPU, the drawing itself would be all that is timed."""

    def shown() -> None:
        box.post("/api/playback", path=str(path), position=5, playing=True)
        page.wait_for_function("theatre.timeline", polling=5)

    def sheet() -> None:
        page.get_by_role("region", name="Library").locator(".song", has_text=path.stem).dispatch_event("click")
        page.wait_for_function("document.querySelector('dialog .section')", polling=5)

    _queue_afresh(box, path)
    with visit(browser, box.url + "/", pace=STOPPED) as page:
        page.wait_for_function("window.theatre", polling=50)
        stage = wall_seconds(shown)
    box.post("/api/playback/stop")
    with visit(browser, box.url + "/console", PHONE, locale="en-GB") as page:
        page.get_by_role("button", name="Library").click()
        page.get_by_role("searchbox").fill(path.stem)
        until(lambda: page.get_by_role("region", name="Library").locator(".song").count() == 1)
        console = wall_seconds(sheet)
    return {
        "stage page: a queued song starts → the page has its dance": span(stage),
        "console: a tap on the song → its timeline": span(console),
    }


def _queue_afresh(box: RunningBox, path: Path) -> None:
    box.post("/api/playback/stop")
    box.post("/api/queue?wait=true", path=str(path))
