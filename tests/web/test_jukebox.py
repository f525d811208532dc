"""The demo's own player, through outages, broken songs and reloads. Nothing is drawn."""

import pytest
from playwright.sync_api import expect

from banwu.stage.headless import BROWSERS
from tests.running_box import running_box, until
from tests.songs import write_song
from tests.web.browser import STOPPED, chromium, visit, wait_for

SOUND = "document.querySelector('.sound')"
QUIET = "[library]\nprecompute = false\n"


@pytest.fixture(scope="module")
def browser(program):
    with chromium(program(*BROWSERS), "--autoplay-policy=no-user-gesture-required") as running:
        yield running


def press(page, name):
    page.get_by_role("button", name=name).press("Enter")


def until_on(box, title, mode="dancing"):
    def on():
        playback = box.playback()
        return playback["mode"] == mode and (playback["song"] or {}).get("title") == title and playback

    return until(on)


def test_the_list_goes_on_past_a_search_a_broken_song_and_a_reload_until_stop(browser, tmp_path, songs):
    write_song(songs / "a.flac", seconds=150)
    (songs / "b.mp3").write_bytes(b"not a song")
    write_song(songs / "c.flac", bpm=100, seconds=150)
    watch_words = "setInterval(() => (window.shown = new Set(window.shown).add(document.body.innerText)), 50)"
    with running_box(tmp_path, "--demo", settings=QUIET) as box:
        until(lambda: box.get("/api/songs")["total"] == 3)
        with visit(browser, box.url, (720, 540), STOPPED) as page:
            until_on(box, "a")
            bar, stage = (page.locator(name).bounding_box() for name in (".jukebox nav", ".theatre"))
            assert bar["y"] + bar["height"] <= stage["y"]

            press(page, "Songs")
            page.get_by_role("searchbox").fill("zzz")
            expect(page.get_by_text("No songs found")).to_be_visible()
            page.evaluate(watch_words)
            press(page, "Next")
            until_on(box, "c")
            expect(page.locator(".note")).to_be_empty()
            shown = "\n".join(page.evaluate("[...shown]"))
            assert "无法播放 Cannot be played · b" in shown
            assert str(songs) not in shown
            assert "decoded" not in shown
            assert box.get("/api/queue") == []

            page.evaluate(f"{SOUND}.currentTime = 40")
            until(lambda: box.playback()["position"] > 40)
            page.reload()
            wait_for(page, f"{SOUND}?.currentTime > 40 && !{SOUND}.paused")
            until_on(box, "c")

            press(page, "Stop")
            until_on(box, None, "idle")
            assert page.evaluate(f"{SOUND}.paused")
            press(page, "Play")
            assert until_on(box, "c")["position"] < 40


def test_a_pause_and_a_songs_end_during_an_outage_are_made_good_when_the_box_is_back(browser, tmp_path, songs):
    write_song(songs / "a.flac", seconds=150)
    write_song(songs / "b.flac", bpm=100, seconds=150)

    def take_away(box):
        box.process.terminate()
        box.process.wait()
        expect(page.locator(".notice")).to_contain_text("Connecting")

    def no_message_is_left():
        expect(page.locator(".notice")).to_be_empty()
        expect(page.locator(".note")).to_be_empty()

    with running_box(tmp_path, "--demo", settings=QUIET) as box:
        same_port = ["--demo", "--port", box.url.rsplit(":", 1)[1]]
        until(lambda: box.get("/api/songs")["total"] == 2)
        with visit(browser, box.url, pace=STOPPED) as page:
            until_on(box, "a")
            take_away(box)
            press(page, "Pause")
            with running_box(tmp_path, *same_port) as again:
                until_on(again, "a", "paused")
                no_message_is_left()
                press(page, "Play")
                until_on(again, "a")
                page.evaluate(f"{SOUND}.playbackRate = 0; {SOUND}.currentTime = 149.5")
                wait_for(page, f"!{SOUND}.seeking")
                take_away(again)
            page.evaluate(f"{SOUND}.playbackRate = 1")
            wait_for(page, f"{SOUND}.ended")
            with running_box(tmp_path, *same_port) as again:
                until_on(again, "b")
                no_message_is_left()
