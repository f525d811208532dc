"""The demo's stage, with a file for a microphone."""

import re

from playwright.sync_api import expect

from banwu.stage.headless import BROWSERS
from tests.running_box import running_box
from tests.songs import write_song
from tests.web.browser import PHONE, STOPPED, chromium, visit


def test_the_demo_dances_to_what_the_microphone_hears(program, tmp_path, songs):
    write_song(songs / "a.flac", seconds=5)
    heard = write_song(tmp_path / "room.wav", bpm=97, key=3, seconds=30)
    fake_microphone = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    with (
        running_box(tmp_path, "--demo") as box,
        box.subscribe() as renderer,
        chromium(program(*BROWSERS), *fake_microphone, f"--use-file-for-fake-audio-capture={heard}") as browser,
        visit(browser, box.url, PHONE, pace=STOPPED) as page,
    ):
        page.get_by_role("button", name="Songs").click()
        page.get_by_role("button", name="Microphone").click()
        renderer.next("state", lambda state: state["by_ear"], mode="dancing")
        expect(page.locator(".jukebox [role=status]")).to_contain_text(re.compile("Dancing live|is known"))
