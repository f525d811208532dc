import json
import socket
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from banwu.stage.dmx.levels import Levels
from banwu.stage.dmx.patch import read_fixtures, read_node
from banwu.stage.dmx.publisher import DMXPublisher
from banwu.stage.wire import State
from tests.networks import ADDRESS, own_network
from tests.programs import started
from tests.running_box import PATIENCE, running_box, until
from tests.songs import write_song
from tests.stage.dmx.test_levels import dancing

FIXTURES = ["rgb at 1", "rgbw at 20", "dimmer at 512"]
WARM = Levels(read_fixtures(FIXTURES)).at_rest()
ARTDMX_HEADER = 18  # bytes


@pytest.fixture
def node():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(PATIENCE)
        yield receiver


def name_of(node):
    return f"artnet 127.0.0.1:{node.getsockname()[1]}"


def next_levels(node):
    return node.recv(1000)[ARTDMX_HEADER:]


def waiting_levels(node):
    levels = []
    node.setblocking(False)
    with suppress(BlockingIOError):
        while True:
            levels.append(next_levels(node))
    node.settimeout(PATIENCE)
    return levels


def test_a_box_lights_the_room_on_the_beat_and_leaves_it_warm(tmp_path, songs, node):
    write_song(songs / "song.wav", seconds=30)
    settings = f'[lights]\nnodes = ["{name_of(node)}"]\nfixtures = {json.dumps(FIXTURES)}\n'
    with running_box(tmp_path, settings=settings) as box:
        assert next_levels(node) == WARM
        box.dance("song.wav", position=5)
        waiting_levels(node)
        brightness, flashes = 255, 0
        for _ in range(150):
            before, brightness = brightness, next_levels(node)[511]
            flashes += brightness > before + 10
        assert flashes >= 3
    assert waiting_levels(node)[-1] == WARM


def test_lamps_wait_out_the_televisions_delay_and_get_no_more_than_a_cable_carries(node):
    with closing(DMXPublisher([read_node(name_of(node))], read_fixtures(FIXTURES))) as publisher:
        for frame in range(60):
            lights = dancing(pulse=0 if frame >= 12 else None).lights
            publisher.send(State(mode="dancing", lights=lights, offset_ms=290), frame / 60)
        brightness = [levels[511] for levels in waiting_levels(node)]
    assert len(brightness) == 30
    assert brightness.index(max(brightness)) == 15


SEND = """
import sys
from banwu.stage.dmx.patch import read_fixtures, read_node
from banwu.stage.dmx.publisher import DMXPublisher
DMXPublisher([read_node(sys.argv[1])], read_fixtures(sys.argv[2:])).close()
"""
READ = (
    "import sys, urllib.request as web; print(web.build_opener(web.ProxyHandler({})).open(sys.argv[1]).read().decode())"
)


@pytest.mark.parametrize(("protocol", "plugin", "device"), [("artnet", "2", "ArtNet"), ("sacn", "11", "E1.31")])
def test_ola_receives_the_levels(tmp_path, program, protocol, plugin, device):
    olad = program("olad")
    for other in ("dummy", "espnet", "kinet", "osc", "pathport", "sandnet", "shownet", "usbdmx", "usbserial"):
        (tmp_path / f"ola-{other}.conf").write_text("enabled = false\n")
    with own_network() as inside:

        def run(*command):
            return subprocess.run([*inside, *command], capture_output=True, text=True).stdout

        not_as_root = ["unshare", "--map-user=1000"]
        with started(*inside, *not_as_root, olad, "--config-dir", tmp_path, "--no-register-with-dns-sd"):
            listed = until(lambda: [line for line in run("ola_dev_info", "-p", plugin).splitlines() if device in line])
            run("ola_patch", "--device", listed[0].split()[1].rstrip(":"), "--port", "0", "--input", "--universe", "3")

            def received():
                run(sys.executable, "-c", SEND, f"{protocol} {ADDRESS} universe 3", *FIXTURES)
                return json.loads(run(sys.executable, "-c", READ, "http://127.0.0.1:9090/get_dmx?u=3"))["dmx"]

            assert bytes(until(received)) == WARM
