"""The stage page on a real box, as guests meet it."""

from io import BytesIO

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image
from playwright.sync_api import expect

from banwu.motion.blend import blend
from banwu.motion.quaternion import angle_between
from banwu.stage.pages import built
from banwu.stage.wire import encode, frame_at
from tests.running_box import running_box, until
from tests.songs import write_song
from tests.web.browser import STOPPED, TELEVISION, TITLE, visit, wait_for
from tests.web.drills import drill

WIDE = (640, 240)
UNDRAWN = "void (theatre.renderer.render = () => {})"  # for tests of timing, which drawing on a CPU would upset
HAND = "theatre.dancers[0].landmarks.leftHand.y"


def test_the_demo_dances_before_a_click_and_then_plays_a_picked_video_in_sync(browser, tmp_path, songs):
    (songs / "0 broken.mp3").write_bytes(b"not a song")
    write_song(songs / "1st.mpg", seconds=60)
    write_song(songs / f"{TITLE}.mkv", bpm=100, seconds=60)
    with running_box(tmp_path, "--demo") as box, visit(browser, box.url + "/?quality=5", WIDE, STOPPED) as page:
        until(lambda: box.playback()["mode"] == "dancing")  # no script may run first: it would count as a click
        assert box.playback()["song"]["title"] == "1st"
        assert page.evaluate("document.querySelector('.sound').muted")
        page.evaluate(UNDRAWN)
        page.get_by_role("button", name="Sound on").press("Enter")
        page.get_by_role("button", name="Songs").press("Enter")
        page.get_by_role("button", name=TITLE).press("Enter")
        expect(page.get_by_role("heading")).to_have_text(TITLE)
        assert not page.locator("b").count()

        in_sync = """() => {
            const sound = document.querySelector(".sound"), time = sound.currentTime;
            drawNow();
            const heard = !sound.muted && sound.webkitAudioDecodedByteCount > 0;
            return heard && time > 30 && Math.abs(theatre.moment.time - time) < 0.03;
        }"""
        wait_for(page, "document.querySelector('input[type=range]').max > 59")
        page.get_by_role("slider").evaluate(
            "(slider) => { slider.value = 30; slider.dispatchEvent(new Event('input')) }"
        )
        wait_for(page, in_sync)
        page.get_by_role("button", name="Pause").press("Enter")
        until(lambda: box.playback()["mode"] == "paused")


def test_the_stage_idles_while_the_box_is_away_and_dances_again_when_it_is_back(browser, tmp_path, songs):
    song = write_song(songs / "a.wav", seconds=120)
    dancing = "window.theatre?.dancers.length && theatre.moment.lights.pulse !== null"
    with running_box(tmp_path) as box, visit(browser, box.url + "/?quality=5") as page:
        box.dance(song, 10)
        wait_for(page, dancing + " && theatre.report().triangles > 3000")
        page.evaluate(UNDRAWN)
        box.process.terminate()
        box.process.wait()
        expect(page.get_by_role("status").filter(has_text="Connecting")).to_be_visible()
        height = wait_for(page, f"theatre.moment.time === null && {HAND} < 0.9 && {HAND}")
        wait_for(page, f"(height) => Math.abs({HAND} - height) > 0.003", height)

        with running_box(tmp_path, "--port", box.url.rsplit(":", 1)[1]) as again:
            again.dance(song, 10)
            wait_for(page, dancing)
            expect(page.get_by_role("heading")).to_have_text("a")


def test_the_stage_is_dark_while_the_gpu_is_away_and_comes_back_with_it_or_by_a_reload(browser, tmp_path, songs):
    def picture():
        page.evaluate("drawNow()")
        return np.asarray(Image.open(BytesIO(page.screenshot())).convert("RGB"), int)

    def see_her_dress():
        wait_for(page, "drawNow(), window.theatre?.dancers.length")
        red, green, blue = np.moveaxis(picture(), -1, 0)
        assert ((red > 180) & (green < 90) & (blue < 130)).sum() > 100

    with running_box(tmp_path) as box, visit(browser, box.url, pace=STOPPED) as page:
        see_her_dress()
        page.evaluate("theatre.renderer.forceContextLoss()")
        assert picture().max() < 60
        page.evaluate("theatre.renderer.forceContextRestore()")
        wait_for(page, "!theatre.dark")
        see_her_dress()

        with page.expect_event("load"):
            page.evaluate("theatre.renderer.forceContextLoss(); let now = 0; performance.now = () => (now += 1000); 0")
        see_her_dress()


def test_an_avatar_whose_download_broke_off_is_tried_again_once_the_box_is_heard_again(browser, tmp_path, songs):
    leads = "(name) => (drawNow(), window.theatre?.dancers[0]?.vrm.meta.name === name)"
    with running_box(tmp_path) as box, visit(browser, box.url, pace=STOPPED) as page:
        wait_for(page, leads, "Tao")
        page.evaluate(UNDRAWN)
        page.route("**/api/avatars/*", lambda route: route.abort(), times=1)
        added = box.http.post("/api/avatars?name=guest", content=built("avatars/zi.lite.vrm").read_bytes()).json()
        box.patch("/api/settings", avatar=added["id"])
        wait_for(page, "drawNow(), theatre.cast.unloadable")
        page.evaluate("socket.close()")
        wait_for(page, leads, "Zi")


def test_a_television_gets_fewer_pixels_when_slow_and_shows_what_the_operator_asks(browser, tmp_path, songs):
    run = """([fps, seconds]) => {
        for (let frame = 0; frame < fps * seconds; frame++) drawAt((window.clock = (window.clock ?? 0) + 1000 / fps));
        return theatre.renderer.domElement.height;
    }"""
    with running_box(tmp_path) as box, visit(browser, box.url, TELEVISION, STOPPED) as page:
        wait_for(page, "!!window.theatre")
        page.evaluate(UNDRAWN)
        assert page.evaluate(run, [30, 6]) == 1080
        assert page.evaluate(run, [20, 3.1]) == 720
        assert page.evaluate(run, [40, 35]) == 720
        assert page.evaluate(run, [60, 35]) == 900

        box.patch("/api/settings", avatar="zi")
        wait_for(page, "drawNow(), theatre.dancers[0]?.vrm.meta.name === 'Zi'")
        box.post("/api/sync-test", on=True)
        for lit in ("true", "false"):
            wait_for(
                page, f"drawNow(), document.querySelector('.sync-test:not([hidden]) .lamp')?.matches('.lit') === {lit}"
            )
        box.post("/api/sync-test", on=False)
        wait_for(page, "drawNow(), document.querySelector('.sync-test').hidden")


def test_a_pose_between_two_frames_is_interpolated(browser, tmp_path, songs):
    dance = drill(2)
    frames = [replace(frame_at(dance, time), clock=1e9 + time) for time in (1.0, 1.2)]
    script = """([first, second]) => {
        const arrive = (bytes, at) => ((performance.now = () => at), deliver({ data: new Uint8Array(bytes).buffer }));
        tap();
        arrive(first, 5000), arrive(second, 5200);
        drawAt(0); // long enough ago for the page's own idle to have faded
        drawAt(5000 + 40 + 50);
        return theatre.moment;
    }"""
    with running_box(tmp_path) as box, visit(browser, box.url, pace=STOPPED) as page:
        wait_for(page, "!!window.theatre")
        page.evaluate(UNDRAWN)
        moment = page.evaluate(script, [list(encode(frame)) for frame in frames])
    expected = blend(dance.dancers[0][30], dance.dancers[0][36], 0.25)
    assert moment["time"] == pytest.approx(1.05)
    assert moment["dancers"][0]["hips"] == pytest.approx(expected.hips, abs=1e-4)
    assert angle_between(np.reshape(moment["dancers"][0]["rotations"], (-1, 4)), expected.rotations).max() < 0.005
