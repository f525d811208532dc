"""The hub's card for admitting rooms and a room's card for its recovery code, in Chromium."""

import shutil

import msgspec
import pytest
from playwright.sync_api import expect

from banwu.box.hub.admission.codes import hub_id
from banwu.box.state.devices import Devices
from tests.box.hub.admission.sides import Room, admit, tls_hub
from tests.box.venue.made_up import call_of, problem
from tests.command_line import invoke
from tests.programs import free_port
from tests.running_box import running_box, until
from tests.web.browser import TITLE, visit

NARROW = (360, 740)


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    """A hub with a new identity, the rooms of the one that it replaces, and the backup of that one's identity."""
    folder, port = tmp_path_factory.mktemp("venue"), free_port()
    rooms = [Room(folder, name, f"127.0.0.1:{port}") for name in ("201", "202", "203", "204")]
    with tls_hub(folder / "earlier", port) as earlier:
        admit(earlier, *rooms)
    (folder / "songs").mkdir()
    with running_box(folder, settings=f"[hub]\nserve = true\nhost = '127.0.0.1'\nport = {port}") as hub:
        until(lambda: hub.get("/api/admission"))
        yield hub, rooms, folder / "earlier" / "hub-identity.pem"


def names_at(hub):
    return {device.name for device in Devices(hub.state).all() if device.role == "room"}


def test_the_code_from_one_rooms_console_brings_the_rooms_back(browser, venue, tmp_path):
    hub, (first, second, *_), _ = venue
    shutil.copytree(first.state, tmp_path / "state")
    (tmp_path / "songs").mkdir()
    with (
        running_box(tmp_path, settings=f"[room]\nname = '201'\n[hub]\nurl = '{first.config.url}'") as room,
        visit(browser, room.url + "/console", NARROW, locale="zh-CN") as in_room,
        visit(browser, hub.url + "/console", NARROW, locale="zh-CN") as page,
    ):
        in_room.get_by_role("button", name="设备", exact=True).click()
        in_room.get_by_role("button", name="显示恢复码").click()
        code = first.membership.recovery_code
        expect(in_room.get_by_text(code)).to_be_visible()
        assert second.join() == "hub_identity_changed"
        page.get_by_role("button", name="门店", exact=True).click()
        for typed, told in (("AAAA-BBBB-CCCC-DDDD", "不认识这个恢复码"), (code.lower(), "正在准入 2 个包厢")):
            page.get_by_role("textbox", name="恢复码").fill(typed)
            page.get_by_role("button", name="全部重新准入").click()
            expect(page.locator(".toast")).to_contain_text(told)
        assert second.join() is None
        expect(in_room.get_by_role("region", name="恢复码")).to_be_hidden()
        assert names_at(hub) == {"201", "202"}
        told_to_others = room.http.get("/api/status").text + hub.http.get("/api/admission").text
    for secret in (code, second.membership.recovery_code, second.link().token):
        assert secret not in told_to_others + room.log.read_text() + hub.log.read_text()


def test_admitting_all_returning_rooms_leaves_a_new_one_to_a_tap_of_its_own(browser, venue, tmp_path):
    hub, (*_, third, fourth), backup = venue
    before, newcomer = names_at(hub), Room(tmp_path, TITLE, third.config.url)
    assert invoke("hub", "restore", backup, "--state", hub.state).exit_code == 0
    # The hub still admits whoever knows the recovery code, until it has taken up the restored identity.
    until(lambda: hub.get("/api/admission")["hub_id"] == hub_id(third.membership.certificate))
    assert third.join() == fourth.join() == newcomer.join() == "room_waiting"
    with visit(browser, hub.url + "/console", NARROW, locale="en-GB") as page:
        page.get_by_role("button", name="Venue", exact=True).click()
        row = page.get_by_role("region", name="New rooms").get_by_role("listitem")
        expect(row).to_contain_text([TITLE])
        expect(row).to_contain_text([newcomer.code])
        assert page.evaluate("document.documentElement.scrollWidth") <= NARROW[0]
        page.get_by_role("button", name="Admit all 2").click()
        expect(page.get_by_role("region", name="Returning rooms")).to_be_hidden()
        assert names_at(hub) - before == {"203", "204"}
        row.get_by_role("button", name="Admit").click()
        expect(page.get_by_text("No room is waiting.")).to_be_visible()
    assert [room.join() for room in (third, fourth, newcomer)] == [None] * 3
    assert hub.http.post("/api/hub/admission").status_code == 404  # never on the ordinary port


def test_a_room_with_many_problems_shows_the_first_two_until_it_is_tapped(browser, venue):
    hub, *_ = venue
    call = call_of("301", problems=[problem("disk_low", en=f"Trouble {number}") for number in range(5)])
    hub.http.post("/api/hub/check-in", content=msgspec.msgpack.encode(call)).raise_for_status()
    with visit(browser, hub.url + "/console", NARROW, locale="en-GB") as page:
        page.get_by_role("button", name="Venue", exact=True).click()
        row = page.get_by_role("listitem", name="301")
        expect(row.locator(".trouble:visible")).to_have_text(["Trouble 0", "Trouble 1"])
        row.get_by_text("And 3 more").click()
        expect(row.locator(".trouble:visible")).to_have_count(5)
