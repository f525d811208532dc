"""A player and a renderer, on either side of a real box."""

import subprocess
import sys
import time
from pathlib import Path

import msgpack
import numpy as np
import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from banwu.box.state.config import DEFAULTS
from banwu.choreo.plan import NEAR
from tests.running_box import BANWU, running_box, until
from tests.songs import write_song

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    (songs := tmp_path_factory.mktemp("box") / "songs").mkdir()
    write_song(songs / "a.wav", seconds=60)
    write_song(songs / "国歌.wav", bpm=100)
    (songs / "broken.mp3").write_bytes(b"no sound at all" * 100)
    (songs.parent / "state").mkdir()
    (songs.parent / "state" / "numbers.csv").write_text("number,path\n00123,D:\\KTV\\a.wav\n")
    settings = f"[library]\nprecompute = false\n[player]\nnumbers = 'numbers.csv'\nprefixes = {{'D:\\KTV' = '{songs}'}}"
    with running_box(songs.parent, settings=settings) as box:
        yield box


@pytest.fixture
def box(served):
    served.post("/api/playback/stop")
    for entry in served.get("/api/queue"):
        served.post("/api/unqueue", song=entry["song"]["id"])
    served.patch("/api/settings", **{key: DEFAULTS[key] for key in served.get("/api/settings")})
    return served


def pose(frame):
    return np.reshape(frame["dancers"][0]["rotations"], (-1, 4))


def test_with_no_song_a_late_joiner_gets_the_skeleton_the_state_and_idle_frames(box):
    with box.subscribe() as renderer:
        bones, state, frame = renderer.next("skeleton")["bones"], renderer.next("state"), renderer.next("frame")
    assert (state["mode"], frame["song"], frame["time"]) == ("idle", None, None)
    assert np.linalg.norm(pose(frame), axis=1) == pytest.approx(np.ones(len(bones)), abs=1e-3)


def test_frames_are_the_songs_dance_at_the_players_time(box):
    song = box.dance(box.songs / "a.wav")
    box.post("/api/playback/pause")
    before = time.monotonic()
    box.post("/api/playback", path=str(box.songs / "a.wav"), position=20, playing=True, rate=1.25)
    after = time.monotonic()
    with box.subscribe() as renderer:
        frame = renderer.next("frame", lambda frame: frame["time"] > 21.5)
    assert frame["song"] == song["id"]
    assert before <= frame["clock"] - (frame["time"] - 20) / 1.25 <= after
    preview = box.http.get(f"/api/songs/{song['id']}/frames", params={"start": frame["time"] - 1 / 30, "seconds": 0.1})
    first, second = msgpack.unpackb(preview.content)[:2]
    share = (frame["time"] - first["time"]) * 30
    assert pose(frame) == pytest.approx((1 - share) * pose(first) + share * pose(second), abs=0.01)


def test_a_song_that_starts_unprepared_is_joined_at_the_right_place(box):
    with box.subscribe() as renderer:
        started = time.monotonic()
        assert box.post("/api/playback", path="国歌.wav", position=3, rate=0.25)["mode"] == "preparing"
        renderer.next("state", mode="dancing")
        frame = renderer.next("frame")
    assert 3 < frame["time"] <= 3 + 0.25 * (frame["clock"] - started)


def test_a_closed_player_sends_only_its_number_start_and_pause(box):
    until(lambda: box.http.post("/api/queue?wait=true", json={"number": 123}).is_success)
    assert box.post("/api/playback/play", number="00123")["song"]["title"] == "a"
    assert box.get("/api/queue") == []
    until(lambda: box.playback()["mode"] == "dancing")
    paused = box.post("/api/playback/pause")
    assert (paused["mode"], box.playback()["position"]) == ("paused", paused["position"])
    assert box.post("/api/playback/play", path="D:\\KTV\\a.wav")["position"] >= paused["position"] > 0


def test_seek_rate_skip_unqueue_and_stop(box):
    for name in ("a.wav", "broken.mp3", "国歌.wav", "a.wav"):
        box.post("/api/queue", path=name)
    assert [entry["song"]["title"] for entry in box.post("/api/unqueue", path="broken.mp3")] == ["a", "国歌"]
    assert box.post("/api/playback/skip")["song"]["title"] == "a"
    box.post("/api/playback/pause")
    box.post("/api/playback/rate", rate=2)
    sought = box.post("/api/playback/seek", position=30)
    assert (sought["position"], sought["rate"], sought["playing"]) == (30, 2, False)
    assert box.post("/api/playback/skip")["song"]["title"] == "国歌"
    assert box.post("/api/playback/skip")["mode"] == "idle"
    assert box.http.post("/api/playback/seek", json={"position": 1}).json()["code"] == "no_song"


def test_past_its_end_a_song_idles(box):
    box.dance("a.wav")
    assert box.post("/api/playback", position=500)["mode"] == "idle"


def test_a_broken_song_idles_and_is_listed_with_its_reason(box):
    entry = box.post("/api/queue?wait=true", path="broken.mp3")
    assert (entry["state"], "broken.mp3: is not audio" in entry["error"]) == ("failed", True)
    box.post("/api/playback", path="broken.mp3")
    until(lambda: box.playback()["mode"] == "failed")
    (failed,) = until(lambda: box.get("/api/songs?state=failed")["songs"])
    assert failed["error"].startswith("is not audio")


def test_a_song_outside_the_folders_is_refused_and_ends_the_last_dance(box, tmp_path):
    box.dance("a.wav")
    refusal = box.http.post("/api/playback", json={"path": str(write_song(tmp_path / "x.wav", seconds=5))})
    assert (refusal.status_code, refusal.json()["code"], box.playback()["mode"]) == (403, "outside", "idle")


@pytest.mark.parametrize(
    "body",
    [b"{", b"[]", b'{"position": NaN}', b'{"position": "nan"}', b'{"path": "a\\u0000"}', b'{"rate": -1}', b"\xff"],
)
def test_a_bad_body_gets_one_line(box, body):
    response = box.http.post("/api/playback", content=body)
    assert (response.status_code, response.json()["code"]) == (422, "invalid")


def test_state_messages_count_the_beats_for_lights(box):
    box.dance("a.wav", 10)
    timeline = box.timeline()
    with box.subscribe() as renderer:
        state, frame = renderer.next("state", beat_in_bar=1), renderer.next("frame")
    assert timeline["beats"][state["beat"]] == timeline["downbeats"][state["bar"]] <= frame["time"]
    assert (state["style"], state["section"] in timeline["sections"]) == (timeline["style"], True)


def test_a_change_during_a_song_keeps_what_was_danced_and_waits_for_a_bar(box):
    box.dance("a.wav", 10)
    before = box.timeline()
    box.patch("/api/settings", styles={before["style"]: False})
    with box.subscribe() as renderer:
        renderer.next("state", lambda state: state["style"] != before["style"])
        assert renderer.next("frame")["time"] > min(time for time in before["downbeats"] if time > 10) - NEAR
    after = box.timeline()
    done = [move for move in before["moves"] if move["end"] <= 10]
    assert after["moves"][: len(done)] == done != []


def test_dancers_join_during_a_song(box):
    box.dance("a.wav", 10)
    box.patch("/api/settings", dancers=3)
    with box.subscribe() as renderer:
        frame = renderer.next("frame", lambda frame: len(frame["dancers"]) == 3 and frame["beat"])
    assert len({tuple(dancer["hips"]) for dancer in frame["dancers"]}) == 3


def test_dancing_is_switched_off_on_a_bar_line_and_an_anthem_is_never_danced(box):
    box.dance("a.wav", 10)
    first_bar = min(time for time in box.timeline()["downbeats"] if time > 10)
    with box.subscribe() as renderer:
        box.patch("/api/settings", dancing=False)
        renderer.next("state", mode="resting")
        assert renderer.next("frame")["time"] >= first_bar
    box.patch("/api/settings", dancing=True, never_dance=["国歌"])
    assert box.post("/api/playback", path="国歌.wav")["mode"] == "resting"


def test_the_offset_runs_the_dance_ahead(box):
    box.dance("a.wav")
    box.patch("/api/settings", offset_ms=500)
    box.post("/api/playback/pause")
    before = time.monotonic()
    box.post("/api/playback", position=30)
    after = time.monotonic()
    with box.subscribe() as renderer:
        frame = renderer.next("frame")
        while frame["clock"] < after:  # on a busy machine, one from before the report may still be on its way
            frame = renderer.next("frame")
    assert before <= frame["clock"] - (frame["time"] - 30.5) <= after


def test_the_websocket_carries_the_same_messages_to_the_boxs_own_pages_alone(box):
    address = box.url.replace("http", "ws") + "/ws"
    with box.subscribe() as renderer, connect(address, origin=box.url, proxy=None, max_queue=None) as page:
        renderer.next("frame")
        frame = next(message for message in map(msgpack.unpackb, page) if message["type"] == "frame")
        frame = renderer.next("frame", lambda later: later["seq"] > frame["seq"])
        assert next(m for m in map(msgpack.unpackb, page) if m.get("seq", 0) >= frame["seq"]) == frame
    with pytest.raises(InvalidStatus, match="403"):
        connect(address, origin="http://other.example", proxy=None)


def test_the_example_subscriber_prints_the_dance(box):
    box.dance("a.wav", 5)
    example = EXAMPLES / "subscriber.py"
    assert len(example.read_text().splitlines()) <= 20
    with subprocess.Popen([sys.executable, example, box.zmq], stdout=subprocess.PIPE, text=True) as subscriber:
        try:
            next(line for line in subscriber.stdout if line.startswith("bar"))
            assert float(next(line for line in subscriber.stdout if line.startswith("frame")).split()[1]) > 5
        finally:
            subscriber.kill()


def test_the_unity_receiver_reads_real_frames(box, program, tmp_path):
    sources = [*(EXAMPLES / "unity").glob("*.cs"), *HERE.glob("unity/*.cs")]
    subprocess.run([program("mcs"), f"-out:{tmp_path}/print.exe", *sources], check=True)
    box.patch("/api/settings", dancers=2)
    box.dance("国歌.wav", 2)
    box.post("/api/playback/rate", rate=0.25)
    with box.subscribe(rcvhwm=0) as renderer:
        renderer.next("frame")
        command = [program("mono"), tmp_path / "print.exe", box.url.replace("http", "ws") + "/ws"]
        title, bone, seq, *numbers = subprocess.check_output(command, encoding="utf-8", timeout=90).split()
        second = renderer.next("frame", seq=int(seq))["dancers"][1]
    expected = [
        *np.multiply(second["hips"], [-1, 1, 1]),
        *(np.reshape(second["rotations"], (-1, 4)) * [1, -1, -1, 1]).flat,
    ]
    assert (title, bone) == ("国歌", "hips")
    assert list(map(float, numbers)) == pytest.approx(expected, abs=1e-6)


def test_killing_every_worker_costs_no_song(box):
    box.dance("a.wav")
    for worker in psutil.Process(box.process.pid).children():
        worker.kill()
    box.patch("/api/settings", style="rap")
    assert box.post("/api/queue?wait=true", path="国歌.wav")["state"] == "ready"


def test_it_listens_on_loopback_alone(box):
    ports = [link for link in psutil.Process(box.process.pid).net_connections() if link.status == psutil.CONN_LISTEN]
    assert [link.laddr.ip for link in ports] == ["127.0.0.1"] * 2


@pytest.mark.parametrize("busy", ["http", "zmq", "open zmq"])
def test_a_port_that_cannot_be_used_is_one_line(box, tmp_path, busy):
    port = box.url.rpartition(":")[2] if busy == "http" else "0"
    endpoint = "tcp://*:*" if busy == "open zmq" else box.zmq
    arguments = ["serve", "--songs", box.songs, "--state", tmp_path, "--port", port, "--zmq", endpoint]
    result = subprocess.run([*BANWU, *arguments], capture_output=True, text=True, timeout=90)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, ("zmq_remote" if busy == "open zmq" else "is in use") in line) == (1, True)


def test_the_demo_moves_on_from_busy_ports_and_brings_its_own_song(box, tmp_path):
    with running_box(tmp_path, "--demo", "--port", box.url.rpartition(":")[2], "--zmq", box.zmq) as demo:
        assert (demo.url != box.url, demo.zmq != box.zmq, demo.get("/api/status")["demo"]) == (True, True, True)
        (song,) = until(lambda: demo.get("/api/songs")["songs"])
        demo.dance(song["path"])
        assert demo.timeline()["lyrics"]
