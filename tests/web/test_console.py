"""The console on a real box, as an operator uses it."""

import re

import pytest
from playwright.sync_api import expect

from banwu.stage.pages import built
from tests.running_box import running_box, until
from tests.songs import write_song
from tests.web.browser import PHONE, TELEVISION, TITLE, visit, wait_for

FITS = "document.documentElement.scrollWidth <= innerWidth"


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    songs = tmp_path_factory.mktemp("console") / "songs"
    songs.mkdir()
    write_song(songs / f"{TITLE}.flac", seconds=40)
    write_song(songs / "周杰伦 - 晴天.flac", bpm=100, seconds=20)
    (songs / "空.mp3").touch()
    with running_box(songs.parent, settings='[network]\nhost = "0.0.0.0"') as running:
        yield running


def console(browser, box, size=PHONE, locale="en-GB", **context):
    return visit(browser, re.sub(r"//.*:", "//127.0.0.1:", box.url) + "/console", size, locale=locale, **context)


def settled(box, **expected):
    until(lambda: expected.items() <= box.get("/api/settings").items())


def test_a_phone_in_chinese_changes_the_show(browser, box):
    with console(browser, box, locale="zh-CN", has_touch=True) as page:
        expect(page.get_by_role("switch", name="说唱")).to_be_checked()
        for style in ("抒情", "劲歌", "柔情", "摇滚", "说唱"):
            assert page.get_by_role("switch", name=style).bounding_box()["height"] > 64
            page.get_by_role("switch", name=style).tap()
        expect(page.locator(".toast")).to_have_text("至少要保留一种风格")
        settled(box, styles={"lyrical": False, "energetic": False, "tender": False, "rock": False, "rap": True})

        page.get_by_role("radio", name="5").tap()
        page.get_by_role("radio", name="小紫").tap()
        page.get_by_role("button", name="+10 ms").tap()
        settled(box, dancers=5, avatar="zi", offset_ms=10)
        with box.subscribe() as renderer:
            page.get_by_role("switch", name="响声与闪光测试").tap()
            renderer.next("state", lambda state: state["sync_test"])
        assert page.evaluate(FITS)

        styles = dict.fromkeys(box.get("/api/settings")["styles"], True)
        box.patch("/api/settings", styles=styles, dancers=1, avatar="", offset_ms=0)  # as another phone would
        expect(page.get_by_role("radio", name="小桃")).to_be_checked()
        page.get_by_role("button", name="English").tap()
        expect(page.get_by_role("switch", name="Lyrical")).to_be_checked()


def test_a_keyboard_alone_works_the_switches_and_the_slider(browser, box):
    def tab_to(name):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent") == name:
                return
        pytest.fail(f"no tab stop is called {name}")

    with console(browser, box) as page:
        expect(page.get_by_role("switch", name="Dancing")).to_be_checked()
        tab_to("Dancing")
        page.keyboard.press("Space")
        tab_to("Sync")
        page.keyboard.press("Home")
        page.keyboard.press("ArrowRight")
        settled(box, dancing=False, offset_ms=-990)
    box.patch("/api/settings", dancing=True, offset_ms=0)


def test_an_avatar_is_added_chosen_and_deleted_and_another_file_is_refused(browser, box):
    with console(browser, box) as page:
        picker = page.locator("input[type=file]")
        picker.set_input_files({"name": "notes.vrm", "mimeType": "", "buffer": b"no avatar"})
        expect(page.locator(".toast")).to_contain_text("VRM")
        picker.set_input_files(
            {"name": f"{TITLE}.vrm", "mimeType": "", "buffer": built("avatars/zi.lite.vrm").read_bytes()}
        )
        expect(page.get_by_role("radio", name=TITLE)).to_be_checked()
        settled(box, avatar=box.get("/api/avatars")[0]["id"])
        page.once("dialog", lambda question: question.accept())
        page.get_by_role("button", name=f"Delete {TITLE}").click()
        settled(box, avatar="")


def test_a_wide_screen_shows_the_song_the_queue_and_the_boxs_state_with_titles_as_text(browser, box):
    song = box.dance(f"{TITLE}.flac", 5)
    box.post("/api/playback/pause")
    box.post("/api/queue", path="周杰伦 - 晴天.flac")
    timeline = box.get(f"/api/songs/{song['id']}/timeline")
    with console(browser, box, TELEVISION) as page:
        playing, queue = page.get_by_role("region", name="Now playing"), page.get_by_role("region", name="Queue")
        expect(playing.locator(".song")).to_have_text(TITLE)
        expect(playing.locator(".section")).to_have_count(len(timeline["sections"]))
        expect(playing.locator(".move")).to_have_count(len(timeline["moves"]))
        assert not page.locator(".song b").count()
        expect(queue).to_contain_text("晴天")
        queue.get_by_role("button", name="Remove").click()
        until(lambda: not box.get("/api/queue"))

        expect(page.get_by_role("region", name="Failed songs")).to_contain_text("空The file is empty. Replace it")
        expect(page.get_by_role("region", name="Precompute")).to_contain_text("3 / 3")
        expect(page.get_by_role("region", name="Motion pack")).to_contain_text(
            f"{len(box.get('/api/moves')['moves'])} moves"
        )
        expect(page.get_by_role("region", name="Health")).to_contain_text(box.get("/api/status")["version"])


def open_a_song(page):
    page.get_by_role("button", name="Library").click()
    page.get_by_role("region", name="Library").get_by_role("button", name="晴天").click()


def test_the_preview_shows_the_chosen_avatar(browser, box):
    box.patch("/api/settings", avatar="jin")
    with console(browser, box) as page, page.expect_request("**/avatars/jin.vrm"):
        open_a_song(page)
    box.patch("/api/settings", avatar="")


def test_a_fault_of_the_phone_is_told_from_a_box_that_does_not_answer(browser, box):
    with console(browser, box) as page:
        page.evaluate("void (HTMLCanvasElement.prototype.getContext = () => null)")
        open_a_song(page)
        expect(page.locator(".toast")).to_contain_text(re.compile("This browser has failed.*WebGL"))
        page.context.set_offline(True)
        expect(page.get_by_role("dialog").locator(".banner")).to_contain_text("does not answer")


def test_a_song_is_found_previewed_danced_anew_and_corrected(browser, box):
    (song,) = until(lambda: box.get("/api/songs?q=晴天")["songs"])

    def stored():
        return box.get(f"/api/songs/{song['id']}")

    with console(browser, box) as page:
        page.get_by_role("button", name="Library").click()
        page.get_by_role("searchbox").fill("qingtian")
        found = page.get_by_role("region", name="Library").locator(".song")
        expect(found).to_have_text(["晴天周杰伦"])
        found.click()
        sheet = page.get_by_role("dialog")
        sheet.get_by_role("slider").fill("2")
        sheet.get_by_role("button", name="Play preview").click()
        wait_for(
            page, "document.querySelector('dialog audio').currentTime > 2.2 && document.querySelector('.screen canvas')"
        )
        sheet.get_by_role("button", name="Pause").click()

        sheet.get_by_role("button", name="Another take").click()
        expect(sheet).to_contain_text("Take 2")
        sheet.get_by_role("combobox", name="Style").select_option("rock")
        expect(sheet.get_by_role("status").first).to_contain_text("Rock")
        sheet.get_by_role("textbox", name="Tempo").fill("50")
        page.keyboard.press("Enter")
        expect(sheet.get_by_role("status").first).to_contain_text("50 BPM")
        sheet.get_by_role("combobox", name="Sections").first.select_option("bridge")
        sheet.get_by_role("button", name="Save sections").click()
        labels = until(lambda: "sections" in (labels := stored()["labels"]) and labels)
        assert (labels["style"], labels["tempo"], labels["sections"][0]["label"], stored()["take"]) == (
            "rock",
            50,
            "bridge",
            1,
        )
        expect(sheet.get_by_role("button", name="Discard edits")).to_be_hidden()
        page.keyboard.press("Escape")
        expect(sheet).to_be_hidden()
