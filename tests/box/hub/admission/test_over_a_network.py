"""Discovery, on a network of the tests' own, which no multicast leaves."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from banwu.box.state.devices import Devices
from tests.networks import ADDRESS, NEIGHBOUR, neighbour_of, own_network
from tests.programs import started
from tests.running_box import BANWU, until

ROOT = Path(__file__).parents[4]
MOVED = "10.77.0.9"
FETCH = """
import http.client, sys
box = http.client.HTTPConnection("127.0.0.1", 8770)
box.request("GET", sys.argv[1])
sys.stdout.buffer.write(box.getresponse().read())
"""
TWO_HUBS = f"""
import json, sys
from pathlib import Path
from tests.box.hub.admission.sides import Room, tls_hub, waiting_at

folder = Path(sys.argv[1])
with tls_hub(folder / "ours", host="{ADDRESS}") as ours, tls_hub(folder / "theirs", host="{ADDRESS}") as theirs:
    for hub in (ours, theirs):
        hub.side.announce()
    rooms = Room(folder, "undecided", "auto"), Room(folder, "208", "auto", ours.side.register.identity.id)
    print(json.dumps([[room.join() for room in rooms], list(waiting_at(ours)), len(theirs.requests)]))
"""


def run(host, *command):
    return subprocess.run([*host, *command], capture_output=True, text=True, cwd=ROOT).stdout


def get(host, route):
    """None while the box does not answer."""
    time.sleep(0.5)  # each call costs a process
    return json.loads(run(host, sys.executable, "-S", "-c", FETCH, route) or "null")


def hub_problems(host):
    problems = (get(host, "/api/status") or {"problems": []})["problems"]
    return [problem["explanation"] for problem in problems if problem["code"] == "hub"]


@contextmanager
def box_on(host, state, settings):
    state.mkdir()
    (state / "banwu.toml").write_text(settings, "utf-8")
    (state / "songs").mkdir()
    with started(*host, *BANWU, "serve", "--state", state, "--songs", state / "songs"):
        yield state


def test_a_room_finds_its_hub_is_admitted_takes_its_settings_and_finds_it_at_another_address(tmp_path):
    with (
        own_network() as on_hub,
        neighbour_of(on_hub) as on_room,
        box_on(on_hub, tmp_path / "hub", "dancers = 3\n[hub]\nserve = true") as hub,
        box_on(on_room, tmp_path / "room", "[room]\nname = '208'\n[hub]\nurl = 'auto'\npoll_seconds = 2") as room,
    ):
        (problem,) = until(lambda: [each for each in hub_problems(on_room) if each["code"] == "room_waiting"])
        code = problem["values"]["code"]
        assert [each["code"] for each in hub_problems(on_hub)] == ["rooms_waiting"]
        assert [code, "new", NEIGHBOUR, "208"] == run(on_hub, *BANWU, "hub", "waiting", "--state", hub).split()[-4:]
        assert get(on_room, "/api/settings")["dancers"] == 1
        assert run(on_hub, *BANWU, "hub", "admit", "--all", "--state", hub) == f"Admitted 208 ({code})\n"
        until(lambda: get(on_room, "/api/settings")["dancers"] == 3)
        assert get(on_room, "/api/admission/recovery")["explanation"]["code"] == "recovery_not_needed"

        run(on_hub, "ip", "address", "flush", "dev", "near")
        run(on_hub, "ip", "address", "add", f"{MOVED}/24", "dev", "near")
        until(lambda: MOVED in (room / "hub-membership.json").read_text())
        assert [device.name for device in Devices(hub).all()[1:]] == ["208"]


def test_among_two_hubs_a_room_asks_only_the_one_that_it_is_told(tmp_path):
    with own_network() as inside:
        told = run(inside, sys.executable, "-c", TWO_HUBS, tmp_path)
    assert json.loads(told) == [["hubs_several", "room_waiting"], ["208"], 0]
