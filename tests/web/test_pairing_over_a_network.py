"""A box and a phone on two hosts, which are network namespaces joined by a virtual cable."""

import shlex
import subprocess
from contextlib import closing

import segno
from playwright.sync_api import expect

from banwu.box.state.devices import Devices
from banwu.box.state.settings_file import SettingsFile
from banwu.stage.headless import BROWSERS
from tests.networks import ADDRESS, NEIGHBOUR, neighbour_of, own_network
from tests.programs import started
from tests.running_box import BANWU, until
from tests.web.browser import PHONE, chromium, visit

PORT = 8770  # the box has its network to itself


def launcher(path, *command):
    """Playwright talks to its browser through pipes, which reach into any network."""
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    path.chmod(0o700)
    return path


def test_a_phone_on_another_host_pairs_by_the_address_in_the_qr_code(program, tmp_path, songs):
    for name in ("unshare", "nsenter", "ip"):
        program(name)
    browser = program(*BROWSERS)
    state = tmp_path / "state"
    state.mkdir()
    (state / "banwu.toml").write_text('[network]\nhost = "0.0.0.0"')
    with (
        own_network() as on_box,
        neighbour_of(on_box) as on_phone,
        started(*on_box, *BANWU, "serve", "--state", state, "--songs", songs, "--port", str(PORT)),
        chromium(launcher(tmp_path / "on-box", *on_box, browser)) as boxs,
        closing(
            boxs.browser_type.launch(executable_path=launcher(tmp_path / "on-phone", *on_phone, browser))
        ) as phones,
    ):
        until(lambda: subprocess.run([*on_box, *BANWU, "status", "--state", state], capture_output=True).stdout)
        with (
            visit(boxs, f"http://127.0.0.1:{PORT}/console#box", PHONE, locale="en-GB") as desk,
            visit(phones, f"http://{ADDRESS}:{PORT}/console", PHONE, locale="zh-CN") as phone,
        ):
            expect(phone.get_by_role("alert")).to_contain_text("还未配对")
            desk.get_by_role("button", name="Show a QR code for a phone").click()
            picture = desk.locator(".pairing img")
            address = picture.get_attribute("alt")
            assert picture.get_attribute("src") == segno.make_qr(address).svg_data_uri(scale=8, light="white")

            phone.goto(address)
            phone.get_by_role("radio", name="5").click()
            until(lambda: SettingsFile(state).settings.dancers == 5)
            expect(desk.get_by_role("region", name="Paired devices")).to_contain_text(NEIGHBOUR)
            expect(picture).to_have_count(0)
    assert Devices(state).all()[-1].role == "operator"
