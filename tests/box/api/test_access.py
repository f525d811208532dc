"""Who a real box lets in. A proxy's header makes a caller on this machine count as one on another host."""

import re
import resource
import socket
import time
from contextlib import ExitStack, contextmanager

import httpx
import psutil
import pytest
from websockets import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from banwu.box.state.devices import Devices
from tests.command_line import invoke
from tests.running_box import PATIENCE, running_box, until

OPEN = '[network]\nhost = "0.0.0.0"'
OLD_TOKEN = "Zk3vQ9xw-7LmN2pR5sT8uV1yA4bC6dE0"  # of the form that release 0.1 made


@contextmanager
def open_box(folder):
    (folder / "songs").mkdir(exist_ok=True)
    with running_box(folder, settings=OPEN) as box:
        yield box


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with open_box(tmp_path_factory.mktemp("access")) as running:
        yield running


def afar(secret=None, address="192.0.2.7"):
    return {"x-forwarded-for": address} | ({"authorization": f"Bearer {secret}"} if secret else {})


def status(box, secret, request="GET /api/now"):
    return box.http.request(*request.split(), headers=afar(secret)).status_code


def frames(box, secret):
    return connect(f"ws{box.url[4:]}/ws", additional_headers=afar(secret), proxy=None)


def assert_is_closed(listener):
    deadline = time.monotonic() + PATIENCE
    with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
        while time.monotonic() < deadline:
            listener.recv(PATIENCE)
    assert closed.value.rcvd.code == 1008


def token_of(box):
    return (box.state / "token").read_text().strip()


def invitation(box, secret=None, **body):
    response = box.http.post("/api/pairing", json=body, headers=afar(secret) if secret else {})
    return response.json()["url"].partition("code=")[2]


def pair(box, code, to="console", **caller):
    """As a page does. Returns the box's last reply."""
    sent_on = box.http.get("/pair", params={"code": code, "to": to}, headers=afar(**caller))
    assert "set-cookie" not in sent_on.headers
    body = {"code": sent_on.headers["location"].partition("#pair=")[2]}
    body["role"] = "operator" if to == "console" else "screen"
    return box.http.post("/api/pair", json=body, headers=afar(**caller))


def listing(box):
    return {device["id"]: device for device in box.get("/api/devices")["devices"]}


def test_each_role_reaches_its_own_routes_and_no_other(box):
    paths = box.get("/openapi.json")["paths"]
    routes = {f"{method.upper()} {re.sub('{.*?}', 'x', path)}" for path in paths for method in paths[path]}
    routes -= {"POST /api/pair"}
    routes |= {"GET /openapi.json", "GET /api/unheard-of", "GET /unheard-of", "POST /api/hub/unheard-of"}

    def reached(secret):
        return {route for route in routes if status(box, secret, route) not in (401, 403)}

    secrets = {role: Devices(box.state).add(role, role)[1] for role in ("operator", "screen", "room", "monitor")}
    hub = {route for route in routes if " /api/hub/" in route}
    assert reached(None) == reached("wrong") == set()
    assert reached(secrets["screen"]) == {
        "GET /api/stage",
        "GET /api/stream",
        "GET /api/now",
        "GET /api/now/picture",
        "GET /api/avatars/x",
        "GET /api/party/codes",
    }
    assert reached(secrets["room"]) == hub
    assert reached(secrets["monitor"]) == {"GET /metrics"}
    assert reached(secrets["operator"]) == routes - hub
    assert reached(token_of(box)) == routes
    assert status(box, secrets["room"], "DELETE /api/hub/x") == 403
    with pytest.raises(InvalidStatus):
        frames(box, secrets["room"]).recv()


@pytest.mark.parametrize("by", ["command", "api"])
def test_a_revoked_device_is_refused_at_once_and_its_websocket_is_closed(box, by):
    (lost, secret), (_, other) = (Devices(box.state).add(name, "screen") for name in ("lost", "other"))
    with frames(box, secret) as listener, frames(box, other) as bystander:
        assert listener.recv(PATIENCE)
        if by == "command":
            assert invoke("devices", "revoke", lost.id, "--state", box.state).exit_code == 0
        else:
            box.call("DELETE", f"/api/devices/{lost.id}")
        assert (status(box, secret), status(box, other)) == (401, 200)
        assert_is_closed(listener)
        assert bystander.recv(PATIENCE)
        assert lost.id not in listing(box)
        assert box.http.delete(f"/api/devices/{lost.id}").json()["code"] == "missing"


def test_the_last_use_is_listed_and_stored_without_a_write_for_each_request(box):
    devices = Devices(box.state)
    player, secret = devices.add("player", "operator")
    assert listing(box)[player.id]["last_used"] is None
    until(lambda: status(box, secret) == 200 and devices.all()[-1].last_used)
    written, stored = devices.stamp(), devices.all()[-1].last_used
    until(lambda: status(box, secret) == 200 and listing(box)[player.id]["last_used"] > stored)
    assert stored == pytest.approx(time.time(), abs=PATIENCE)
    assert devices.stamp() == written


def test_a_code_gives_one_phone_a_credential_of_its_own(box):
    code = invitation(box, name="小王的手机")
    box.http.get(f"/pair?code={code}")  # as an app does that vets what was scanned
    secret = pair(box, code).json()["secret"]
    assert secret != token_of(box)
    seen = box.http.get("/api/devices", headers=afar(secret)).json()
    own = next(device for device in seen["devices"] if device["id"] == seen["caller"])
    assert (own["name"], own["role"]) == ("小王的手机", "operator")
    assert pair(box, code).status_code == pair(box, "wrong").status_code == 401
    assert pair(box, invitation(box), secret=secret).json()["secret"] == secret


def test_a_code_ends_with_the_phone_that_asked_for_it(box):
    phone, secret = Devices(box.state).add("lost", "operator")
    code = invitation(box, secret)
    box.call("DELETE", f"/api/devices/{phone.id}")
    assert pair(box, code).status_code == 401


def test_a_kiosk_that_opens_the_tokens_address_at_every_start_is_one_screen(box):
    before = listing(box).keys()
    (secret,) = {pair(box, token_of(box), "stage").json()["secret"] for _ in range(5)}
    assert [device["role"] for id, device in listing(box).items() if id not in before] == ["screen"]
    assert (status(box, secret), status(box, secret, "GET /api/settings")) == (200, 403)
    assert pair(box, token_of(box), "stage", address="192.0.2.8").json()["secret"] != secret


def test_a_screens_own_secret_opens_the_stage_and_not_the_console(box):
    television, secret = Devices(box.state).add("television", "screen")
    assert pair(box, secret, "stage").json()["secret"] == secret
    assert listing(box)[television.id]["last_used"]
    assert pair(box, secret, "console").status_code == 401
    code = box.http.get(f"/pair?code={secret}&to=stage").headers["location"].partition("=")[2]
    assert box.http.post("/api/pair", json={"code": code, "role": "operator"}).json()["secret"] == secret


def test_a_ticket_opens_only_sound_and_ends_with_its_device(box):
    ticket = pair(box, invitation(box)).json()["ticket"]
    assert status(box, None, f"GET /api/songs/x/audio?ticket={ticket}") == 404
    assert status(box, None, f"GET /api/songs/x/audio?ticket={ticket}0") == 401
    assert status(box, None, f"GET /api/songs?ticket={ticket}") == status(box, ticket) == 401
    box.call("DELETE", f"/api/devices/{ticket.partition('.')[0]}")
    assert status(box, None, f"GET /api/songs/x/audio?ticket={ticket}") == 401


def test_the_token_in_a_cookie_is_refused_and_cleared(box):
    for route, expected in (("/api/now", 401), ("/console", 200)):
        response = box.http.get(route, headers=afar() | {"cookie": f"banwu={token_of(box)}"})
        assert response.status_code == expected
        assert response.headers["set-cookie"].startswith("banwu=; Max-Age=0; Path=/")


def test_a_caller_on_the_box_is_let_in_from_one_of_its_addresses_to_another(box):
    entries = (entry for interface in psutil.net_if_addrs().values() for entry in interface)
    own = next(each.address for each in entries if each.family == socket.AF_INET and each.address[:4] != "127.")
    with httpx.Client(transport=httpx.HTTPTransport(local_address=own), trust_env=False) as http:
        assert http.get(f"{box.url}/api/now").status_code == 200


def test_the_old_token_works_and_is_flagged_until_it_is_replaced(tmp_path, state):
    (state / "token").write_text(OLD_TOKEN + "\n")
    with open_box(tmp_path) as box, frames(box, OLD_TOKEN) as listener:
        assert status(box, OLD_TOKEN) == 200
        assert listing(box)["token"]["role"] == "master"
        assert "PROBLEM  paired devices" in invoke("doctor", "--state", state).output
        screen = pair(box, OLD_TOKEN, "stage").json()["secret"]
        assert invoke("devices", "replace-token", "--state", state).exit_code == 0
        assert [status(box, secret) for secret in (OLD_TOKEN, screen, token_of(box))] == [401, 401, 200]
        assert_is_closed(listener)
        assert "ok       paired devices" in invoke("doctor", "--state", state).output


def test_a_fresh_boxs_token_is_not_flagged(box):
    assert not Devices(box.state).token_is_exposed()


def test_a_full_disk_locks_nobody_out_and_a_revocation_says_that_it_was_not_stored(tmp_path):
    with open_box(tmp_path) as box:
        phone, secret = Devices(box.state).add("phone", "operator")
        screen = pair(box, token_of(box), "stage").json()["secret"]
        resource.prlimit(box.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        assert status(box, secret) == status(box, token_of(box)) == status(box, screen) == 200
        assert pair(box, token_of(box), "stage").json()["secret"] == screen
        newcomer = pair(box, token_of(box), "stage", address="192.0.2.8").json()["secret"]
        assert status(box, newcomer) == 200
        box.call("DELETE", f"/api/devices/{list(listing(box))[-1]}")
        assert status(box, newcomer) == 401
        for refused in (box.http.delete(f"/api/devices/{phone.id}"), pair(box, invitation(box))):
            assert (refused.status_code, refused.json()["code"]) == (507, "not_stored")
        assert status(box, secret) == 200


@pytest.mark.parametrize("kept", [0, 5000])
def test_a_damaged_list_lets_nobody_in_and_the_box_dances_on(tmp_path, state, kept):
    devices = Devices(state)
    secret = devices.add("phone", "operator")[1]
    devices.file.path.write_bytes(devices.file.path.read_bytes()[:kept])
    with open_box(tmp_path) as box, box.subscribe() as renderer:
        assert renderer.next("frame")
        assert status(box, secret) == status(box, token_of(box)) == 503
        assert box.playback()["mode"] == "idle"
        assert invoke("devices", "add", "another", "--state", state).exit_code == 1
        assert re.search("PROBLEM  paired devices.*\n.*devices.sqlite", invoke("doctor", "--state", state).output)
        devices.file.path.unlink()
        assert (status(box, secret), status(box, token_of(box))) == (401, 200)


def test_a_box_with_stalled_websockets_stops_quietly(tmp_path, songs):
    with ExitStack() as stack, running_box(tmp_path, settings="dancers = 7") as box:
        stalled = stack.enter_context(socket.socket())
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", httpx.URL(box.url).port))
        stalled.sendall(
            b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
        )
        until(lambda: box.get("/api/status")["health"]["websockets"])
        with connect(f"ws{box.url[4:]}/ws", proxy=None) as reader:
            sent = 0
            while sent < 500_000:  # bytes: more than the buffers on the way to the stalled one can hold
                sent += len(reader.recv(PATIENCE))
    assert box.process.returncode == 0
    assert not re.search("Traceback|Cancel", box.log.read_text())
