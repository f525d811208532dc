"""The console shows only what is so: when the box hangs or refuses, and when another phone changes things."""

import json
import re
import signal
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.running_box import running_box, until
from tests.songs import write_song
from tests.web.browser import visit

NARROW = (360, 720)
WIDER_THAN_THE_PHONE = """[...document.querySelectorAll("body *")]
    .filter((each) => !each.closest(".lanes, .theatre") && each.getBoundingClientRect().right > innerWidth + 1)
    .map((each) => each.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    songs = tmp_path_factory.mktemp("truth") / "songs"
    write_song(songs / "晴天.flac", seconds=40)
    (songs / "空.mp3").touch()
    with running_box(songs.parent, "--demo") as box:  # a demo lists a new file at once
        until(lambda: box.get("/api/status")["library"]["heard"])
        yield box


@pytest.fixture
def box(running):
    settings = running.get("/api/settings")
    yield running
    running.patch("/api/settings", **settings)


@pytest.fixture
def song(box):
    """The route of a song that has no corrections."""
    route = "/api/songs/" + box.get("/api/songs?q=晴天")["songs"][0]["id"]
    box.patch(f"{route}/labels", style=None, tempo=None, sections=None)
    box.post(f"{route}/take", take=0)
    return route


def console(browser, box, tab="", locale="en-GB"):
    return visit(browser, f"{box.url}/console{tab}", NARROW, locale=locale)


@contextmanager
def song_sheet(browser, box, locale="en-GB"):
    with console(browser, box, "#library", locale) as page:
        page.route("**/assets/theatre-*.js", lambda _: None)  # it never loads: software WebGL is slow
        page.get_by_role("button", name="晴天").click()
        expect(page.locator(".marks li").first).to_be_visible()
        yield page, page.get_by_role("dialog")


def type_tempo(sheet, typed):
    field = sheet.get_by_role("textbox", name="Tempo")
    field.fill(typed)
    field.press("Enter")
    return field


def test_a_hung_box_shows_within_three_seconds_and_a_change_is_put_back(browser, box):
    with console(browser, box) as page:
        page.clock.install()
        page.reload()
        rock, card = page.get_by_role("switch", name="Rock"), page.get_by_role("region", name="Dance styles")
        expect(rock).to_be_checked()
        page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))  # so that a busy machine changes nothing
        with page.expect_response("**/api/status"):
            page.clock.run_for(1000)
        box.process.send_signal(signal.SIGSTOP)
        try:
            rock.click()
            expect(card).to_have_attribute("data-note", "Saving…")
            page.clock.run_for(3000)
            assert "does not answer" in page.get_by_role("alert").text_content()
            page.clock.resume()
            expect(page.locator(".toast")).to_contain_text("may not be saved")
            expect(rock).to_be_checked()
            page.get_by_role("switch", name="Rap").click()
            expect(page.locator(".toast")).to_contain_text("Not saved")
            expect(page.get_by_role("switch", name="Rap")).to_be_checked()
        finally:
            box.process.send_signal(signal.SIGCONT)
        expect(page.locator(".stale")).to_have_count(0)
        assert box.get("/api/settings")["styles"]["rap"]


def test_a_refused_change_is_put_back_and_explained_in_the_readers_language(browser, box):
    with console(browser, box, locale="zh-CN") as page:
        card = page.get_by_role("region", name="舞者人数")
        card.get_by_role("radio", name="2").click()
        expect(card).to_have_attribute("data-note", "已保存")

        def spoil(route):
            route.continue_(post_data=route.request.post_data and json.dumps({"avatar": "gone"}))

        page.route("**/api/settings", spoil)
        card.get_by_role("radio", name="4").click()
        expect(page.locator(".toast")).to_have_text("没有保存 · 这个形象已被删除。")
        expect(card.get_by_role("radio", name="2")).to_be_checked()
        expect(card).to_have_attribute("data-note", "没有保存")


def test_the_click_test_and_the_lists_follow_other_phones_and_files(browser, box):
    with console(browser, box) as page:
        for on in (True, False):
            box.post("/api/sync-test", on=on)
            expect(page.get_by_role("switch", name="Click and flash test")).to_be_checked(checked=on)
        page.get_by_role("button", name="Library").click()
        page.get_by_role("searchbox").fill("Night")
        found = page.get_by_role("region", name="Library").locator(".song")
        file = write_song(box.songs / "Night.flac", seconds=6, key=3)
        expect(found).to_have_text(["Night"])
        found.click()
        file = file.rename(box.songs / "Night Train.flac")
        expect(page.locator("#sheet-title")).to_have_text("Night Train")
        expect(found).to_have_text(["Night Train"])
        file.unlink()
        expect(page.get_by_role("dialog")).to_contain_text("This song is no longer in the library")


def test_a_failed_song_is_a_problem_with_a_cure_in_chinese(browser, box):
    with console(browser, box, "#box", "zh-CN") as page:
        health = page.get_by_role("region", name="运行状态")
        expect(health).to_contain_text("有 1 首歌曲无法伴舞请更换或删除")
        expect(health).not_to_contain_text("一切正常")
        failed = page.get_by_role("region", name="无法分析的歌曲").locator(".song")
        expect(failed).to_have_text(f"空文件有问题：内容是空的。请换一份完好的文件，或删除它。{box.songs}/空.mp3")
        failed.click()
        expect(page.get_by_role("dialog")).to_contain_text("内容是空的。请换一份")


def test_an_open_sheet_follows_another_phone_but_not_into_a_field_that_is_being_typed(browser, box, song):
    with song_sheet(browser, box) as (_, sheet):
        sheet.get_by_role("textbox", name="Tempo").fill("6")
        box.patch(f"{song}/labels", style="rock", tempo=120)
        box.post(f"{song}/take", take=4)
        box.patch("/api/settings", never_dance=["晴天"])
        expect(sheet.get_by_role("status").first).to_contain_text(re.compile("Rock.*Take 5"))
        expect(sheet.get_by_role("combobox", name="Style")).to_have_value("rock")
        expect(sheet.get_by_role("switch", name="Never dance this song")).to_be_checked()
        expect(sheet).to_contain_text("has this song's name")
        expect(sheet.get_by_role("textbox", name="Tempo")).to_have_value("6")


def test_unsaved_sections_outlast_other_changes_and_are_dropped_only_on_purpose(browser, box, song):
    with song_sheet(browser, box) as (page, sheet):
        first = sheet.get_by_role("combobox", name="Sections").first
        first.select_option("outro")
        sheet.get_by_role("combobox", name="Style").select_option("rap")
        sheet.get_by_role("button", name="Another take").click()
        expect(sheet.get_by_role("status").first).to_contain_text(re.compile("Rap.*Take 2"))
        expect(sheet).to_contain_text("not saved yet")
        box.patch(f"{song}/labels", sections=[{"start": 0, "label": "interlude"}])
        expect(sheet).to_contain_text("Somebody else has changed the sections")

        questions = []
        page.on("dialog", lambda question: (questions.append(question.message), question.dismiss()))
        sheet.get_by_role("button", name="Close").click()
        page.evaluate("history.back()")
        until(lambda: page.evaluate("1") and len(questions) == 2)
        expect(first).to_have_value("outro")
        expect(sheet).to_be_visible()
        sheet.get_by_role("button", name="Discard edits").click()
        expect(first).to_have_value("interlude")


def test_a_correction_that_dances_otherwise_says_why(browser, box, song):
    box.patch("/api/settings", styles={"rock": False})
    with song_sheet(browser, box) as (page, sheet):
        sheet.get_by_role("combobox", name="Style").select_option("rock")
        expect(sheet).to_contain_text("Rock is switched off on the Show tab")
        type_tempo(sheet, "100")
        expect(sheet).to_contain_text(re.compile(r"You asked for 100, and it dances at \d+"))
        field = type_tempo(sheet, "999")
        expect(page.locator(".toast")).to_contain_text("from 30 to 300")
        expect(field).to_have_value("100")


def test_sections_are_in_minutes_and_seconds_and_a_removed_first_one_stays_away(browser, box, song):
    marks = [{"start": 0, "label": "intro"}, {"start": 9, "label": "verse"}, {"start": 25, "label": "chorus"}]
    box.patch(f"{song}/labels", sections=marks)
    with song_sheet(browser, box) as (page, sheet):
        starts = sheet.get_by_role("textbox", name="Start")
        sheet.get_by_role("button", name="Remove").first.click()
        expect(starts.first).to_have_value("0:00")
        starts.last.fill("9:99")
        sheet.get_by_role("button", name="Save sections").click()
        expect(page.locator(".toast")).to_contain_text("“9:99” is no time in this song")
        starts.last.fill("0：21")
        sheet.get_by_role("button", name="Save sections").click()
        expect(sheet).to_contain_text(re.compile(r"start on bar lines.*0:21 → 0:2\d"))
    assert [section["label"] for section in box.get(f"{song}/timeline")["sections"]] == ["verse", "chorus"]


def test_a_double_tap_is_one_take_and_corrections_are_undone_one_by_one(browser, box, song):
    with song_sheet(browser, box) as (_, sheet):
        facts = sheet.get_by_role("status").first
        sheet.get_by_role("button", name="Another take").dblclick()
        expect(facts).to_contain_text("Take 2")
        sheet.get_by_role("button", name="Another take").click()
        expect(facts).to_contain_text("Take 3")
        sheet.get_by_role("button", name="Previous take").click()
        expect(facts).to_contain_text("Take 2")
        sheet.get_by_role("combobox", name="Style").select_option("tender")
        field = type_tempo(sheet, "60")
        sheet.get_by_role("button", name="Undo: Tempo").click()
        expect(field).to_have_value("")
        sheet.get_by_role("button", name="Undo: Style").click()
        sheet.get_by_role("button", name="Undo: Take").click()
        expect(facts).to_contain_text("Take 1")
    assert (box.get(song)["labels"], box.get(song)["take"]) == ({}, 0)


def test_back_closes_the_sheet_and_another_language_keeps_the_tab(browser, box, song):
    with song_sheet(browser, box) as (page, sheet):
        sheet.get_by_role("textbox", name="Tempo").fill("60")
        page.go_back()
        expect(sheet).to_be_hidden()
        until(lambda: page.evaluate("1") and box.get(song)["labels"] == {"tempo": 60})
        page.get_by_role("button", name="Box", exact=True).click()
        page.get_by_role("button", name="中文").click()
        expect(page.get_by_role("region", name="运行状态")).to_be_visible()


@pytest.mark.parametrize("locale", ["zh-CN", "en-GB"])
def test_every_page_fits_a_narrow_phone(browser, box, song, locale):
    with song_sheet(browser, box, locale) as (page, sheet):
        assert page.evaluate(WIDER_THAN_THE_PHONE) == []
        page.keyboard.press("Escape")
        expect(sheet).to_be_hidden()
        for tab in page.locator("nav button:visible").all():
            tab.click()
            assert page.evaluate(WIDER_THAN_THE_PHONE) == []
