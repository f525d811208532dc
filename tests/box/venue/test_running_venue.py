"""One real hub and one real room, which all these tests share, and more rooms that only check in."""

import json
from contextlib import ExitStack

import httpx
import msgspec
import psutil
import pytest
from playwright.sync_api import expect
from prometheus_client.parser import text_string_to_metric_families

from banwu.box.state.devices import Devices
from banwu.stage.headless import BROWSERS
from tests.box.decisions.boxes import StateFolder
from tests.box.venue.made_up import call_of, problem
from tests.command_line import invoke
from tests.guests import WITH_GUESTS, scanned
from tests.running_box import running_box, until
from tests.web.browser import chromium, visit

FROM_AFAR = {"X-Forwarded-For": "192.0.2.7"}
AWKWARD = '<b>"VIP"\\\x1b[2J 包厢'
SMALL_PHONE = (360, 740)


@pytest.fixture(scope="module")
def boxes(tmp_path_factory):
    with ExitStack() as stack:
        songs = ["--songs", tmp_path_factory.mktemp("songs")]
        hub = stack.enter_context(running_box(tmp_path_factory.mktemp("hub"), *songs))
        settings = f"{WITH_GUESTS}[room]\nname = '208'\n[network]\nhost = '0.0.0.0'\n"
        settings += f"[hub]\nurl = '{hub.url}'\npoll_seconds = 86400"
        room = stack.enter_context(running_box(tmp_path_factory.mktemp("room"), *songs, settings=settings))
        until(lambda: listed(hub))
        for call in (call_of("9"), call_of(AWKWARD, problems=[problem("disk_low", "the disk is full", "磁盘已满")])):
            hub.http.post("/api/hub/check-in", content=msgspec.msgpack.encode(call)).raise_for_status()
        yield hub, room


def listed(hub):
    return next((room for room in hub.get("/api/rooms")["rooms"] if room["name"] == "208"), None)


def styles_on(box):
    return [style for style, is_on in box.get("/api/settings")["styles"].items() if is_on]


def test_a_setting_goes_down_and_a_correction_goes_up_without_waiting_for_a_poll_or_starting_a_process(boxes):
    hub, room = boxes
    hub.patch("/api/settings", dancers=2)
    until(lambda: room.get("/api/settings")["dancers"] == 2)
    started = set(psutil.Process(room.process.pid).children())
    hub.patch("/api/settings", dancers=3)
    StateFolder(room.state).label("a", style="rap")
    hubs_folder = StateFolder(hub.state)

    def both_have_arrived():
        assert set(psutil.Process(room.process.pid).children()) <= started
        return room.get("/api/settings")["dancers"] == 3 and hubs_folder.all_labels()

    until(both_have_arrived)


def test_styles_for_all_outrank_a_rooms_own_and_its_other_settings_wait_to_be_given_back(boxes):
    hub, room = boxes
    room.patch("/api/settings", styles=["rock"], selector="fill")
    until(lambda: listed(hub)["rooms_own"] == ["selector", "styles"])
    hub.post("/api/rooms/styles", rooms="all", styles=["rap", "lyrical"])
    until(lambda: not listed(hub)["is_pending"])
    assert styles_on(room) == styles_on(hub) == listed(hub)["styles"] == ["lyrical", "rap"]
    assert listed(hub)["rooms_own"] == ["selector"]
    hub.post("/api/rooms/follow-venue", rooms=[listed(hub)["id"]], settings=["selector"])
    until(lambda: room.get("/api/settings")["selector"] == "auto")


def test_a_party_that_is_ended_from_the_hub_is_over_when_the_hub_answers(boxes):
    hub, room = boxes
    with scanned(room) as phone:
        phone.tap("dancers", dancers=5)
        until(lambda: listed(hub)["has_party"])
        hub.post(f"/api/rooms/{listed(hub)['id']}/party/end")
        assert phone.refusal("cheer")
        assert not listed(hub)["has_party"]


def test_an_invitation_from_the_hub_lets_one_phone_into_the_room(boxes):
    hub, room = boxes
    origin, _, code = hub.post(f"/api/rooms/{listed(hub)['id']}/console")["url"].partition("/pair?code=")
    assert origin == room.url
    with httpx.Client(base_url=origin, headers=FROM_AFAR, trust_env=False) as phone:
        secret = phone.post("/api/pair", json={"code": code}).json()["secret"]
        assert phone.get("/api/status", headers={"Authorization": f"Bearer {secret}"}).json()["room"] == "208"
        assert phone.post("/api/pair", json={"code": code}).status_code == 401


def test_the_command_line_lists_the_same_rooms(boxes):
    hub, _ = boxes
    rooms = json.loads(invoke("status", "--rooms", "--json", "--state", hub.state).output)["rooms"]
    assert {room["name"] for room in rooms} == {AWKWARD, "9", "208"}
    output = invoke("status", "--rooms", "--state", hub.state).output
    assert '\n<b>"VIP"\\ [2J 包厢' in output
    assert "\n  PROBLEM  the disk is full\n" in output


def test_head_office_reads_the_metrics_of_a_hub_or_a_room_and_can_change_nothing(boxes):
    for box, names in zip(boxes, ({AWKWARD, "9", "208"}, {"208"}), strict=True):
        headers = FROM_AFAR | {"Authorization": f"Bearer {Devices(box.state).add('HQ', 'monitor')[1]}"}
        families = text_string_to_metric_families(box.http.get("/metrics", headers=headers).text)
        samples = {family.name: family.samples for family in families}
        assert {sample.labels["room"] for sample in samples["banwu_room_up"]} >= names
        troubled = {each.labels["room"] for each in samples["banwu_room_problem"] if each.labels["code"] == "disk_low"}
        assert troubled >= names & {AWKWARD}
        assert box.http.get("/metrics", headers=FROM_AFAR).status_code == 401
        assert box.http.post("/api/rooms/styles", headers=headers).status_code == 403


def test_on_a_phone_an_operator_sees_the_rooms_changes_ones_styles_and_opens_its_console(boxes, program):
    hub, room = boxes
    hub.post("/api/rooms/styles", rooms="all", styles=["lyrical", "rap"])
    with chromium(program(*BROWSERS)) as browser:
        with visit(browser, f"{hub.url}/console#venue", SMALL_PHONE, locale="zh-CN") as page:
            expect(page.locator(".room", has_text='<b>"VIP"')).to_contain_text("磁盘已满")
            expect(page.get_by_role("listitem", name="9", exact=True)).to_contain_text("待生效：抒情、说唱")
            page.get_by_role("checkbox", name="选择 208").check()
            page.get_by_role("button", name="修改风格").click()
            page.get_by_role("dialog").get_by_role("switch", name="摇滚").click()
            page.get_by_role("button", name="应用").click()
            expect(page.get_by_role("listitem", name="208")).to_contain_text("抒情、摇滚、说唱本包厢单独设置：舞蹈风格")
            assert (styles_on(room), styles_on(hub)) == (["lyrical", "rock", "rap"], ["lyrical", "rap"])
            assert page.evaluate("document.documentElement.scrollWidth") <= SMALL_PHONE[0]
        page = browser.new_page(locale="en-GB")
        page.goto(f"{hub.url}/console#venue")
        page.get_by_role("listitem", name="208").locator("summary").click()
        page.get_by_role("button", name="Open its console").click()
        page.wait_for_url(f"{room.url}/console")
        expect(page.get_by_role("switch", name="Rock")).to_be_checked()
        expect(page.get_by_role("region", name="Rooms")).to_be_hidden()
