"""What a frame of the stage costs in Chromium, how many it draws in a second, and how long a video takes."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import psutil
from playwright.sync_api import Browser

from banwu.choreo.brief import Brief
from banwu.choreo.choreographer import choreograph
from banwu.choreo.dance import Dance
from banwu.music.song import analyze
from banwu.music.synth.demo_song import write_demo_song
from banwu.stage.export import export
from banwu.stage.headless import find_browser
from banwu.stage.video import LANDSCAPE
from banwu.stage.wire import encode, frame_at
from scripts.benchmarks.timing import heading, row, scratch, span, wall_seconds
from tests.running_box import RunningBox, running_box
from tests.web.browser import STOPPED, chromium, draw_frames, visit, wait_for

CHORUS = 24  # seconds into the demo song
FRAMES = 360
WARMING, COUNTED = 2, 5  # seconds in which shaders compile, and in which frames are then counted
FILMED = 8  # seconds
LEVELS = [(2, "720p"), (3, "630p"), (4, "540p"), (5, "360p")]  # the page's levels of quality, on a 720p screen
SMOOTH = 30  # frames a second

# The page's whole frame, from a message's bytes to the last WebGL call. Only the GPU's own work is left out,
# by dropping the draw calls: without a GPU it would hold the script up.
_LOAD = """(json) => {
    const gl = theatre.renderer.getContext();
    gl.drawElements = gl.drawElementsInstanced = gl.clear = () => {};
    window.messages = JSON.parse(json).map((text) => Uint8Array.from(atob(text), (byte) => byte.charCodeAt()).buffer);
}"""
_PLAY = """(count) => new Promise((done) => {
    const times = [], timer = setInterval(() => {
        const start = performance.now();
        deliver({ data: messages.shift() });
        drawAt(start + 30);
        if (times.push(performance.now() - start) === count) done(times), clearInterval(timer);
    }, 1000 / 60);
})"""
_COUNT = """async (seconds) => {
    const start = await new Promise(requestAnimationFrame);
    let [frames, now] = [0, start];
    for (; now - start < 1000 * seconds; frames++) now = await new Promise(requestAnimationFrame);
    return [frames, (now - start) / 1000];
}"""


def main() -> None:
    with scratch() as folder:
        (folder / "songs").mkdir()
        song = write_demo_song(folder / "songs")
        analysis = analyze(song)
        dances = {count: choreograph(analysis, Brief(dancers=count)) for count in (1, 4, 7)}
        with running_box(folder) as box, chromium(find_browser()) as browser:
            _frames(browser, box, dances)
            box.dance(song)
            _drawing(browser, box)
        _video(folder, dances[1], song)


def _frames(browser: Browser, box: RunningBox, dances: dict[int, Dance]) -> None:
    heading("A frame of the stage", "triangles", "draw calls", "script, CPU", "wall, median")
    times = (CHORUS + np.arange(FRAMES) / 60).tolist()
    for count, dance in dances.items():
        with visit(browser, box.url + "/?quality=0", (640, 360), STOPPED) as page:
            draw_frames(page, dance, times[:1])
            page.evaluate("tap()")
            messages = msgspec.json.encode([encode(frame_at(dance, time)) for time in times]).decode()
            page.evaluate(_LOAD, messages)
            page.evaluate(_PLAY, FRAMES // 2)  # warms the compiler up
            meter = page.context.new_cdp_session(page)
            meter.send("Performance.enable", {"timeDomain": "threadTicks"})
            wall = np.median(page.evaluate(_PLAY, FRAMES // 2))
            spent = {each["name"]: each["value"] for each in meter.send("Performance.getMetrics")["metrics"]}
            cost = page.evaluate("theatre.report()")
        cpu = 1000 * spent["ScriptDuration"] / (FRAMES // 2)
        row(f"{count} dancing", f"{cost['triangles']:,}", cost["calls"], f"{cpu:.1f} ms", f"{wall:.1f} ms")
    row("budget", "100,000", 80, "4 ms", "")


def _drawing(browser: Browser, box: RunningBox) -> None:
    """The page runs by itself on the box's frames, as on a television, and its screen's refreshes are counted."""
    heading("One dancer, drawn by this machine", "frames a second", "CPU, a frame")
    rates = {level: _frame_rate(browser, box, f"The stage at {name}", f"quality={level}") for level, name in LEVELS}
    _frame_rate(browser, box, "The stage at 720p, with reflections", "quality=0")
    _frame_rate(browser, box, "An overlay at 720p", f"overlay&quality={LEVELS[0][0]}")
    holding = [name for level, name in LEVELS if rates[level] >= SMOOTH]
    row(f"The sharpest level that holds {SMOOTH} a second", holding[0] if holding else "none", "")


def _frame_rate(browser: Browser, box: RunningBox, name: str, query: str) -> float:
    with visit(browser, f"{box.url}/?{query}", LANDSCAPE, pace="") as page:
        box.post("/api/playback", position=CHORUS, playing=True)
        wait_for(page, "window.theatre?.timeline && theatre.dancers.length")
        page.evaluate(_COUNT, WARMING)
        before = _browsers_cpu_seconds()
        frames, seconds = page.evaluate(_COUNT, COUNTED)
        spent = _browsers_cpu_seconds() - before
    row(name, f"{frames / seconds:.1f}", span(spent / frames))
    return frames / seconds


def _browsers_cpu_seconds() -> float:
    total = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "chrom" in child.name().lower():
                total += sum(child.cpu_times()[:2])
    return total


def _video(folder: Path, dance: Dance, song: Path) -> None:
    """By the difference between a short film and a longer one, which leaves out the browser's start."""

    def filmed(seconds: float) -> float:
        return wall_seconds(partial(export, dance, folder / "dance.mp4", song=song, start=CHORUS, end=CHORUS + seconds))

    short = filmed(1)
    each_second = (filmed(1 + FILMED) - short) / FILMED
    heading("An `.mp4` at 720p", "wall time")
    row("against the song's length", f"{each_second:.2f} ×")
    row("starting the browser", span(short - each_second))
