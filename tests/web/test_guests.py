"""The guests' page, the television and the console, around a real box."""

import pytest
from playwright.sync_api import expect

from banwu.box.state.config import DEFAULTS
from banwu.stage.avatar.looks import LOOKS
from tests.guests import WITH_GUESTS, scanned
from tests.running_box import running_box, until
from tests.songs import write_song
from tests.web.browser import STOPPED, TITLE, visit
from tests.web.screenshots import codes_in

NARROW, HD = (360, 740), (1280, 720)
WECHAT = "Mozilla/5.0 (Linux; Android 12; wv) AppleWebKit/537.36 Chrome/107.0 Mobile Safari/537.36 MicroMessenger/8.0"
WIFI = "wifi_name = '牡丹厅;5G'\nwifi_password = 'a:b\\c,8888'"

PLACES = """() => {
    const parts = [".codes", ".taps p", ".celebration p"].map((name) => document.querySelector(name));
    return parts.every(Boolean) && parts.map((part) => part.getBoundingClientRect().left);
}"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    (songs := tmp_path_factory.mktemp("guests") / "songs").mkdir()
    write_song(songs / f"{TITLE}.wav", seconds=120)
    with running_box(songs.parent, settings=WITH_GUESTS + WIFI) as box:
        yield box


@pytest.fixture
def box(served):
    served.post("/api/playback/stop")
    served.post("/api/party/end")
    served.patch("/api/settings", guest_controls=DEFAULTS["guest_controls"])
    return served


def address(box):
    return box.get("/api/party")["url"]


def codes_on(television):
    return codes_in(television.screenshot())


def test_the_television_shows_scannable_codes_while_she_idles_and_each_tap_always(browser, box):
    wifi = r"WIFI:T:WPA;S:牡丹厅\;5G;P:a\:b\\c,8888;;"
    with visit(browser, box.url, HD, STOPPED) as television:
        until(lambda: codes_on(television) == {address(box), wifi})
        box.post("/api/party/end")
        until(lambda: codes_on(television) == {address(box), wifi})
        box.dance(box.songs / f"{TITLE}.wav")
        expect(television.locator(".codes img")).to_have_count(0)
        with scanned(box) as phone:
            until(lambda: phone.tap("dancers", dancers=2) and "舞者人数 2" in television.inner_text(".taps"))
            phone.tap("birthday")
        expect(television.locator(".celebration")).to_contain_text("生日快乐")
        expect(television.locator(".taps")).to_be_empty()


@pytest.mark.parametrize("side", ["left", "right"])
def test_an_overlay_has_the_codes_and_taps_on_the_side_that_the_dancers_leave_free(browser, box, side):
    with visit(browser, f"{box.url}/?overlay=green&side={side}", HD, STOPPED) as overlay, scanned(box) as phone:
        until(lambda: address(box) in codes_on(overlay))
        places = until(lambda: phone.tap("cheer") and overlay.evaluate(PLACES))
    assert {left > HD[0] / 2 for left in places} == {side == "left"}


@pytest.mark.parametrize(("locale", "cheer", "avatar"), [("zh-CN", "喝彩", "红梅"), ("en-GB", "Cheer", "Mei")])
def test_the_page_fits_a_narrow_phone_in_its_language(browser, box, locale, cheer, avatar):
    url = f"{address(box)}&from=singlemessage&isappinstalled=0"  # as WeChat passes an address on
    with visit(browser, url, NARROW, locale=locale, user_agent=WECHAT, has_touch=True, is_mobile=True) as page:
        expect(page.get_by_role("button", name=cheer)).to_be_enabled()
        page.get_by_role("button", name=avatar).tap()
        until(lambda: box.get("/api/party")["room"]["avatar"] == "mei")
        page.locator("header button").tap()
        expect(page.get_by_role("button", name=cheer)).to_have_count(0)
        expect(page.locator("button[value=mei]")).to_have_attribute("aria-pressed", "true")
        until(
            lambda: page.locator("img").evaluate_all("(all) => all.filter((i) => i.naturalWidth).length") == len(LOOKS)
        )
        assert page.evaluate("document.documentElement.scrollWidth") == NARROW[0]


def test_the_page_follows_the_song_other_phones_and_the_operator(browser, box):
    with (
        visit(browser, f"{address(box)}&lang=en", NARROW) as page,
        visit(browser, f"{box.url}/console?lang=en", NARROW) as console,
    ):
        expect(page.get_by_role("button", name="Another take")).to_be_disabled()
        box.dance(box.songs / f"{TITLE}.wav")
        expect(page.locator(".playing")).to_contain_text(TITLE)
        page.get_by_role("button", name="Another take").click()
        page.get_by_role("button", name="Rap").click()
        page.get_by_role("switch").click()
        with scanned(box) as other:
            other.tap("dancers", dancers=5)
        expect(page.get_by_role("button", name="5")).to_have_attribute("aria-pressed", "true")

        card = console.get_by_role("region", name="Guests' remote")
        expect(card).to_contain_text("Dancing off · Dancers 5 · This song's style · Another take")
        card.get_by_role("switch", name="Birthday").click()
        expect(page.get_by_role("button", name="Birthday")).to_have_count(0)
        console.once("dialog", lambda question: question.accept())
        card.get_by_role("button", name="End the party").click()
        expect(page.get_by_role("alert")).to_contain_text("This party is over")
        expect(page.get_by_role("switch")).to_have_count(0)
        expect(card).to_contain_text("No guest has scanned")


def test_a_tap_that_does_not_arrive_is_put_back_and_the_page_recovers(browser, box):
    with visit(browser, f"{address(box)}&lang=en", NARROW) as page:
        page.route("**/api/dancers*", lambda request: request.abort())
        with page.expect_request("**/api/dancers*"):
            page.get_by_role("button", name="3").click()
        expect(page.get_by_role("button", name="1")).to_have_attribute("aria-pressed", "true")
        page.context.set_offline(True)
        expect(page.get_by_role("alert")).to_contain_text("No answer")
        page.context.set_offline(False)
        expect(page.get_by_role("alert")).to_be_empty()
