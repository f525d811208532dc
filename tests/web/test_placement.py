"""Where the dancers stand over a video, and how large."""

import msgspec
import numpy as np
import pytest

from banwu.stage.wire import encode, frame_at
from tests.web.browser import STOPPED, visit, wait_for
from tests.web.drills import drill

# Plays frames to the page. For each it gives the count of dancers, and on the screen, from -1 to 1, the lead's height
# and the troupe's leftmost hips.
WATCH = """async (json) => {
    tap();
    theatre.renderer.render = () => {};
    await theatre.cast.assemble(7);
    const start = performance.now() + 5000;
    return JSON.parse(json).map((bytes, step) => {
        performance.now = () => start + 100 * step;
        deliver({ data: new Uint8Array(bytes).buffer });
        drawNow();
        const { camera } = theatre.director, [{ landmarks, height }] = theatre.dancers;
        camera.updateMatrixWorld();
        const above = (metres) => landmarks.hips.clone().setY(metres).project(camera).y;
        const across = theatre.dancers.map((dancer) => dancer.landmarks.hips.clone().project(camera).x);
        return [theatre.dancers.length, above(height) - above(0), Math.min(...across)];
    });
}"""


@pytest.mark.parametrize(
    ("size", "side", "shown"), [((320, 180), "right", 3), ((320, 180), "centre", 7), ((180, 320), "right", 1)]
)
def test_a_troupe_of_seven_keeps_a_steady_size_and_shows_as_many_as_fit(browser, box, size, side, shown):
    dance = drill(6, dancers=7)
    frames = [
        msgspec.structs.replace(frame_at(dance, time), clock=1e9 + time) for time in np.arange(0, 5, 0.1).tolist()
    ]
    with visit(browser, f"{box.url}/?overlay&side={side}&quality=5", size, STOPPED) as page:
        wait_for(page, "!!window.theatre")
        seen = page.evaluate(WATCH, msgspec.json.encode([list(encode(frame)) for frame in frames]).decode())
    counts, heights, leftmost = np.array(seen[10:]).T
    assert set(counts) == {shown}
    assert heights.min() / 2 > 0.27
    assert heights.max() / heights.min() < 1.05
    assert side == "centre" or leftmost.min() > 0
