"""Real Chromium on the real pages. WebGL may be drawn by the CPU, so frames are few and small."""

from contextlib import contextmanager

import msgspec
from playwright.sync_api import expect, sync_playwright

from banwu.stage.timeline import timeline_of
from banwu.stage.wire import frame_at

PATIENCE_MS = 90_000  # only a failing test waits this long
PHONE, TELEVISION, SMALL = (390, 844), (1920, 1080), (320, 180)
UNHURRIED = "window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 250)"
STOPPED = """
    window.requestAnimationFrame = (draw) => { window.drawAt = draw };
    window.drawNow = () => window.drawAt?.(performance.now());

    // After `tap()` the page hears only what is passed to `deliver`.
    const Socket = WebSocket;
    window.WebSocket = function (...given) { return (window.socket = new Socket(...given)) };
    window.tap = () => { window.deliver = socket.onmessage; socket.onmessage = null };
"""
TITLE = '<b>"歌" & co<b>'  # a file's name cannot hold the slash that would close the tag

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium(program, *options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--enable-unsafe-swiftshader", *options])
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def visit(browser, url, size=SMALL, pace=UNHURRIED, **context):
    """A page that must throw nothing, and ask for nothing that is not on the box."""
    origin, faults = "/".join(url.split("/")[:3]), []
    page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **context)
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: "THREE.WebGLProgram" in message.text and faults.append(message.text))
    page.on("request", lambda sent: sent.url.startswith((origin, "blob:", "data:")) or faults.append(sent.url))
    page.add_init_script(pace)
    try:
        page.goto(url)
        yield page
    finally:
        page.context.close()
    assert not faults


def wait_for(page, expression, argument=None):
    """Playwright would poll on animation frames, which these pages get seldom or never."""
    return page.wait_for_function(expression, arg=argument, polling=50).json_value()


def draw_frames(page, dance, times, each="() => null", avatar=None):
    """Step a stopped stage through a dance without drawing, and return what `each` makes of every moment."""
    wait_for(page, "!!window.theatre")
    script = f"""async (json) => {{
        const [timeline, frames, avatar] = JSON.parse(json);
        await theatre.follow(timeline);
        if (avatar !== null) theatre.cast.choose(avatar);
        await theatre.cast.assemble(frames[0].dancers.length);
        return frames.map((frame) => (theatre.advance(frame), ({each})(frame)));
    }}"""
    frames = [frame_at(dance, float(time)) for time in times]
    return page.evaluate(script, msgspec.json.encode([timeline_of(dance, 0), frames, avatar]).decode())
