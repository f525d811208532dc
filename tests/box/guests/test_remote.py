"""Guests' phones, an operator and a renderer, around a real box."""

import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest
from starlette.testclient import TestClient

from banwu.box.api.guests import app
from banwu.box.api.guests.server import MOST_CONNECTIONS
from banwu.box.state.config import DEFAULTS
from banwu.box.state.devices import Devices
from tests.guests import WITH_GUESTS, Phone, scanned
from tests.other_avatar import other_avatar
from tests.running_box import PATIENCE, running_box, until
from tests.songs import write_song

AFAR = {"x-forwarded-for": "192.0.2.7"}  # makes a caller count as one on another host


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    (songs := tmp_path_factory.mktemp("guests") / "songs").mkdir()
    write_song(songs / "a.wav", seconds=120)
    write_song(songs / "国歌.wav", bpm=100, seconds=60)
    with running_box(songs.parent, settings=f'never_dance = ["国歌"]\n{WITH_GUESTS}') as box:
        yield box


@pytest.fixture
def box(served):
    served.post("/api/playback/stop")
    served.post("/api/party/end")
    served.patch("/api/settings", **{name: DEFAULTS[name] for name in ("dancing", "styles", "guest_controls")})
    return served


@pytest.fixture
def phone(box):
    with scanned(box) as phone:
        yield phone


def test_a_box_has_no_guests_until_it_is_told_to(tmp_path):
    (tmp_path / "songs").mkdir()
    with running_box(tmp_path) as box:
        assert box.get("/api/party") is box.get("/api/party/codes") is box.post("/api/party/end") is None
        listening = [each for each in psutil.Process(box.process.pid).net_connections() if each.status == "LISTEN"]
        assert {each.laddr.port for each in listening} == {int(url.rpartition(":")[2]) for url in (box.url, box.zmq)}


def test_the_guests_port_serves_none_of_the_boxs_routes_or_pages_and_the_code_opens_none(box, phone):
    paths = box.get("/openapi.json")["paths"]
    routes = [(method.upper(), re.sub("{.*?}", "x", path)) for path in paths for method in paths[path]]
    routes += [("GET", path) for path in ("/openapi.json", "/ws", "/docs")]
    pages = [("GET", path) for path in ("/console", "/console.html", "/index.html", "/pair", "/avatars/tao.vrm")]
    pages += [("GET", f"/{asset}") for asset in re.findall(r"assets/console[\w.-]+", box.http.get("/console").text)]
    token = {"authorization": f"Bearer {(box.state / 'token').read_text().strip()}"}
    served = [route for route in routes + pages if phone.request(*route, headers=token).status_code != 404]
    assert served == [("GET", "/api/avatars/x/picture")]
    as_guest = AFAR | {"authorization": f"Bearer {phone.code}"}
    let_in = [route for route in routes if box.http.request(*route, headers=as_guest).status_code != 401]
    assert let_in == [("POST", "/api/pair")]
    assert box.http.post("/api/pair", json={"code": phone.code}, headers=AFAR).status_code == 401


def test_a_screen_gets_the_codes_and_cannot_end_the_party(box):
    as_screen = AFAR | {"authorization": f"Bearer {Devices(box.state).add('television', 'screen')[1]}"}
    assert box.http.get("/api/party/codes", headers=as_screen).json()["qr"].startswith("data:image/svg+xml")
    assert box.http.post("/api/party/end", headers=as_screen).status_code == 403


def test_choices_reach_the_stage_leave_no_trace_and_end_with_the_party(box, phone):
    song = box.dance(box.songs / "a.wav")["id"]
    own = box.timeline()
    other_style = "rap" if own["style"] != "rap" else "rock"

    def stored():
        routes = ("settings", "history", f"songs/{song}", f"songs/{song}/timeline")
        return [box.get(f"/api/{route}") for route in routes], (box.state / "banwu.toml").read_text()

    until(lambda: box.get(f"/api/songs/{song}")["state"] == "heard")  # the first scan may not have met it yet
    before = stored()
    with box.subscribe() as stage:
        phone.tap("take", song=song)
        until(lambda: box.timeline()["moves"] != own["moves"])
        phone.tap("avatar", avatar="mei")
        assert {"control": "avatar", "value": "mei"}.items() <= stage.next("state", avatar="mei")["taps"][-1].items()
        phone.tap("dancers", dancers=3)
        assert phone.tap("style", song=song, style=other_style)["style"] == other_style
        stage.next("state", style=other_style)
        stage.next("frame", lambda frame: len(frame["dancers"]) == 3)
        phone.tap("dancing", on=False)
        stage.next("state", mode="resting")
        assert box.get("/api/party")["chosen"] == ["dancing", "avatar", "dancers", "style", "take"]
        assert stored() == before

        box.post("/api/party/end")
        stage.next("state", mode="dancing", avatar="", style=own["style"])
        stage.next("frame", lambda frame: len(frame["dancers"]) == 1)
    assert phone.get("/api/room").status_code == phone.get("/api/avatars/tao/picture").status_code == 401
    assert phone.refusal("dancers", dancers=2) == "party_over"
    with scanned(box) as next_party:
        assert next_party.room()["dancers"] == 1


def test_a_restart_ends_the_party(tmp_path):
    (tmp_path / "songs").mkdir()
    with running_box(tmp_path, settings=WITH_GUESTS) as box, scanned(box) as before:
        before.tap("dancers", dancers=4)
    with running_box(tmp_path) as box, scanned(box) as after:
        assert after.room()["dancers"] == 1
        assert after.get("/api/room", params={"party": before.code}).status_code == 401


def test_a_cheer_is_acted_out_from_a_bar_line(box, phone):
    box.dance(box.songs / "a.wav", position=10)
    with box.subscribe() as stage:
        stage.next("state", mode="dancing", celebration=None)
        phone.tap("cheer")
        stage.next("state", celebration="cheer")
        began = stage.next("frame")["time"]
    assert min(abs(began - downbeat) for downbeat in box.timeline()["downbeats"]) < 0.4


def test_no_tap_makes_her_move_in_a_barred_song(box, phone):
    box.post("/api/queue?wait=true", path=str(box.songs / "国歌.wav"))
    box.post("/api/playback", path=str(box.songs / "国歌.wav"), position=0)
    song = phone.room()["song"]["id"]
    phone.tap("dancing", on=True)
    phone.tap("style", song=song, style="rock")
    assert phone.refusal("cheer") == phone.refusal("birthday") == "not_now"
    with box.subscribe() as stage:
        state = stage.next("state", style="rock")
    assert (state["mode"], state["celebration"]) == ("resting", None)
    assert not {"dancing", "style"} & {tap["control"] for tap in state["taps"]}


def test_guests_get_only_the_controls_and_styles_that_the_venue_offers(box, phone):
    song = box.dance(box.songs / "a.wav")["id"]
    box.patch("/api/settings", styles={"rap": False})
    assert "rap" not in phone.room()["styles"]
    assert phone.refusal("style", song=song, style="rap") == "not_offered"
    bodies = {"dancing": {"on": False}, "avatar": {"avatar": "lan"}, "dancers": {"dancers": 2}}
    bodies |= {"style": {"song": song, "style": "rock"}, "take": {"song": song}, "cheer": {}, "birthday": {}}
    assert phone.room()["controls"] == list(bodies)
    for control, body in bodies.items():
        box.patch("/api/settings", guest_controls={control: False})
        assert phone.refusal(control, **body) == "not_offered"
    assert phone.room()["controls"] == box.get("/api/party")["chosen"] == []


def test_bad_taps_are_refused_and_change_nothing(box, phone):
    assert phone.refusal("take", song="an earlier song") == "not_now"
    assert phone.refusal("avatar", avatar="../token") == "not_offered"
    for body in ({"dancers": 8}, {"dancers": 0}, {}, {"dancers": 2, "offset_ms": 1}, {"dancers": "2" + " " * 2000}):
        assert phone.refusal("dancers", **body) == "invalid"
    assert phone.post("/api/dancers", content=iter([b'{"dancers": 2}'])).status_code == 422
    for code in ("", "错", phone.code[:-1]):
        assert phone.get("/api/room", params={"party": code}).status_code == 401
    assert box.get("/api/party")["chosen"] == []


def test_an_added_avatar_is_offered_with_its_picture_until_it_is_removed(box, phone):
    added = box.http.post("/api/avatars?name=Ann", content=other_avatar().to_bytes()).json()["id"]
    until(lambda: phone.room()["added_avatars"] == [{"id": added, "name": "Ann"}])
    assert phone.get(f"/api/avatars/{added}/picture").content.startswith(b"\x89PNG")
    assert phone.tap("avatar", avatar=added)["avatar"] == added
    box.call("DELETE", f"/api/avatars/{added}")
    until(lambda: phone.room()["avatar"] == "")


def test_she_dances_on_while_twenty_guests_tap_and_ends_as_the_last_one_chose(box, phone):
    song, url = box.dance(box.songs / "a.wav")["id"], box.get("/api/party")["url"]

    def tap_away(guest):
        with Phone(url) as own:
            for turn in range(3):
                own.tap("take", song=song)
                own.tap("dancers", dancers=1 + (guest + turn) % 3)
                own.tap("cheer")

    with box.subscribe() as stage, ThreadPoolExecutor(20) as guests:
        first, modes = stage.next("state", mode="dancing"), set()
        list(guests.map(tap_away, range(20)))
        phone.tap("dancers", dancers=4)
        while len((message := stage.receive()).get("dancers", ())) != 4:
            modes |= {message["mode"]} if message["type"] == "state" else set()
        last = stage.next("state")
    assert modes == {"dancing"}
    assert last["revision"] - first["revision"] < 20  # of 121 taps that each ask for another dance


def test_silent_connections_make_way_for_a_guest(tmp_path):
    (tmp_path / "songs").mkdir()
    with running_box(tmp_path, settings=WITH_GUESTS) as box, scanned(box) as phone, ExitStack() as sockets:
        address = phone.base_url.host, phone.base_url.port
        silent = [
            sockets.enter_context(socket.create_connection(address, PATIENCE)) for _ in range(MOST_CONNECTIONS + 9)
        ]
        assert silent[0].recv(1) == b""
        assert phone.room()


def test_a_flood_is_refused_for_its_own_address_alone(monkeypatch):
    monkeypatch.setattr(app, "RATE", 0.001)
    monkeypatch.setattr(app, "BURST", 3)
    guests_app = app.make_guests_app(remote=None)
    flooding, other = (TestClient(guests_app, client=(address, 1)) for address in ("192.0.2.7", "192.0.2.8"))
    statuses = [flooding.get("/").status_code for _ in range(5)]
    assert (statuses[2], statuses[4], other.get("/").status_code) == (200, 429, 200)
