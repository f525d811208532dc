"""Phones and screens on other hosts, in Chromium. A proxy's header makes this machine's browser count as one."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from playwright.sync_api import expect

from banwu.box.state.devices import Devices
from banwu.stage.pages import built
from tests.running_box import running_box, until
from tests.songs import write_song
from tests.web.browser import PHONE, TELEVISION, TITLE, visit, wait_for

AFAR = {"X-Forwarded-For": "192.0.2.7"}
OPEN = '[network]\nhost = "0.0.0.0"'


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    (songs := tmp_path_factory.mktemp("pairing") / "songs").mkdir()
    write_song(songs / "晴天.flac", seconds=20)
    with running_box(songs.parent, settings=OPEN) as running:
        yield running


def token_of(box):
    return (box.state / "token").read_text().strip()


def phone(browser, box, route, locale="en-GB"):
    return visit(browser, box.url + route, PHONE, locale=locale, extra_http_headers=AFAR)


def invitation(box):
    return "/" + box.post("/api/pairing")["url"].split("/", 3)[3]


def test_a_phone_is_paired_by_name_and_shut_out_from_the_console(browser, box):
    with visit(browser, box.url + "/console", TELEVISION, locale="en-GB") as desk:
        desk.get_by_label("Name of the device").fill(TITLE)
        desk.get_by_role("button", name="Show a QR code for a phone").click()
        wait_for(desk, "document.querySelector('.pairing img')?.naturalWidth > 0")
        route = desk.locator(".pairing img").get_attribute("alt").split("/", 3)[3]
        with phone(browser, box, "/console", "zh-CN") as lost:
            expect(lost.get_by_role("alert")).to_contain_text("还未配对")
            lost.goto(f"{box.url}/{route}")
            expect(lost.get_by_role("switch", name="摇滚")).to_be_checked()
            expect(desk.locator(".pairing")).to_have_text("The code has been used, and the device is paired.")
            assert lost.url == box.url + "/console"
            lost.reload()
            lost.get_by_role("button", name="设备", exact=True).click()
            expect(lost.get_by_role("listitem").filter(has_text=TITLE)).to_contain_text("操作员 · 当前设备")

            row = desk.get_by_role("listitem").filter(has_text=TITLE)
            expect(row).to_contain_text("Last used")
            desk.on("dialog", lambda question: question.accept())
            row.get_by_role("button", name="Shut out").click()
            expect(row).to_have_count(0)
            expect(lost.get_by_role("alert")).to_contain_text("已被停用")
            expect(lost.locator("main")).to_be_hidden()
        with phone(browser, box, f"/{route}", "zh-CN") as second:
            expect(second.get_by_role("alert")).to_contain_text("这个二维码已经用过了")
        with phone(browser, box, "/pair?code=from-before-a-restart") as third:
            expect(third.get_by_role("alert")).to_contain_text("This code is wrong, or no longer holds")


def test_a_code_opens_clear_of_the_tab_bar_and_a_screen_gets_one_of_its_own(browser, box):
    with visit(browser, box.url + "/console#box", (360, 640), locale="en-GB") as page:
        page.get_by_role("button", name="Show a QR code for a phone").click()
        picture = page.locator(".pairing img")
        for_phone, place = picture.get_attribute("alt"), picture.bounding_box()
        assert 0 <= place["y"] <= page.locator("nav").bounding_box()["y"] - place["height"]
        page.get_by_role("button", name="Pair another screen").click()
        expect(picture).not_to_have_attribute("alt", for_phone)
        for_screen = picture.get_attribute("alt")
    assert for_screen.endswith("&to=stage")
    for address, role in ((for_screen, "screen"), (for_phone, "operator")):
        box.post("/api/pair", code=httpx.URL(address).params["code"], role="operator")
        assert Devices(box.state).all()[-1].role == role


def test_a_paired_phone_hears_and_sees_a_preview(browser, box):
    with phone(browser, box, invitation(box)) as page:
        page.get_by_role("button", name="Library").click()
        page.get_by_role("button", name="晴天").click()
        wait_for(page, "!!document.querySelector('.screen canvas')")
        page.get_by_role("button", name="Play preview").click()
        wait_for(page, "document.querySelector('dialog audio').webkitAudioDecodedByteCount > 0")


def test_a_screen_pairs_by_the_token_shows_an_added_avatar_and_says_when_it_is_shut_out(browser, box):
    added = box.http.post("/api/avatars?name=guest", content=built("avatars/zi.lite.vrm").read_bytes()).json()
    box.patch("/api/settings", avatar=added["id"])
    with visit(browser, box.url, extra_http_headers=AFAR) as page:
        expect(page.locator(".notice")).to_contain_text("not paired")
        with page.expect_response("**/api/avatars/*") as avatar:
            page.goto(f"{box.url}/pair?code={token_of(box)}&to=stage")
        assert avatar.value.status == 200
        assert token_of(box) not in page.url + str(page.context.storage_state())
        screen = Devices(box.state).all()[-1]
        assert screen.role == "screen"
        Devices(box.state).revoke(screen.id)
        expect(page.locator(".notice")).to_contain_text("has been shut out")
        until(lambda: box.get("/api/status")["health"]["websockets"] == 0)
    box.patch("/api/settings", avatar="")


def test_a_screen_is_the_player_of_a_demo(browser, tmp_path, songs):
    write_song(songs / "晴天.flac", seconds=20)
    with running_box(tmp_path, "--demo", settings=OPEN) as box:
        secret = Devices(box.state).add("television", "screen")[1]
        with visit(browser, f"{box.url}/pair?code={secret}&to=stage", extra_http_headers=AFAR):
            until(lambda: box.playback()["mode"] == "dancing")


def test_another_server_on_the_boxs_host_is_sent_nothing_and_can_read_nothing(browser, box):
    heard = []

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.headers)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as server, phone(browser, box, "/console") as page:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        old_cookie = {"name": "banwu", "value": token_of(box), "url": box.url, "httpOnly": True, "sameSite": "Strict"}
        page.context.add_cookies([old_cookie])
        page.goto(box.url + invitation(box))
        expect(page.get_by_role("switch", name="Rock")).to_be_checked()
        assert page.context.cookies() == []
        with page.expect_popup() as opened:
            page.evaluate("(address) => void window.open(address)", f"http://127.0.0.1:{server.server_port}/")
        elsewhere = opened.value
        elsewhere.wait_for_url(f"**:{server.server_port}/")
        assert elsewhere.evaluate("localStorage.length") == 0
        server.shutdown()
    assert heard
    assert [headers for headers in heard if "cookie" in headers or "authorization" in headers] == []
