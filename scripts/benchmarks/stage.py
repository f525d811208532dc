"""What a frame of the stage costs in Chromium, against the budget for seven dancers, and what one of video costs."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import psutil

from banwu.choreo.brief import Brief
from banwu.choreo.choreographer import choreograph
from banwu.choreo.dance import Dance
from banwu.music.song import analyze
from banwu.music.synth.demo_song import write_demo_song
from banwu.stage.export import export
from banwu.stage.headless import AHEAD, film, find_browser
from banwu.stage.video import SIZE
from banwu.stage.wire import encode, frame_at
from scripts.benchmarks.timing import heading, row, scratch, span, wall_seconds
from tests.running_box import running_box
from tests.web.browser import STOPPED, chromium, draw_frames, visit

CHORUS = 24  # seconds into the demo song
FRAMES = 600
FILMED = 40  # frames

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


def main() -> None:
    with scratch() as folder:
        (folder / "songs").mkdir()
        analysis = analyze(write_demo_song(folder))
        dances = {count: choreograph(analysis, Brief(dancers=count)) for count in (1, 4, 7)}
        _frames(folder, dances)
        _video(folder, dances[1])


def _frames(folder: Path, dances: dict[int, Dance]) -> None:
    heading("A frame of the stage", "triangles", "draw calls", "script, CPU", "wall, median")
    times = (CHORUS + np.arange(FRAMES) / 60).tolist()
    with running_box(folder) as box, chromium(find_browser()) as browser:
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


def _video(folder: Path, dance: Dance) -> None:
    """By the difference between a short film and a longer one, which leaves out the browser's start."""

    def filmed(frames: int) -> float:
        return wall_seconds(partial(export, replace(dance, duration=frames / dance.fps), folder / "dance.mp4"))

    marks = [
        sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))
        for _ in film(dance, (CHORUS + np.arange(FILMED) / dance.fps).tolist(), SIZE)
    ]
    heading("An `.mp4` at 720p", "each frame")
    row("Chromium's CPU time", span(np.median(np.diff(marks[:-AHEAD]))))
    row("wall time, with encoding", span((filmed(2 * FILMED) - filmed(FILMED)) / FILMED))
