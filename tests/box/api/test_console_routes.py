"""What the operator's console and a technician's commands ask of a real box."""

import io
import json
import re
import struct
import wave
from fnmatch import fnmatch

import msgpack
import numpy as np
import pytest

from banwu.box.decisions.songs import Change, decide
from banwu.box.decisions.store import Store
from banwu.music.hearing.decode import open_audio
from tests.command_line import invoke
from tests.other_avatar import other_avatar
from tests.running_box import running_box, until
from tests.songs import write_song

TITLE = '<b>"歌" & co'


def vrm(**gltf):
    text = json.dumps(
        {"extensions": {"VRMC_vrm": {"humanoid": {"humanBones": {"hips": {"node": 0}}}}}, **gltf}
    ).encode()
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    (songs := tmp_path_factory.mktemp("console") / "songs").mkdir()
    write_song(songs / f"{TITLE}.mkv", seconds=30)
    with running_box(songs.parent, "--songs", songs.parent / "usb") as box:
        yield box


@pytest.fixture(scope="module")
def song(box):
    (found,) = until(lambda: box.get("/api/songs?q=歌")["songs"])
    assert found["title"] == TITLE
    return f"/api/songs/{found['id']}"


def test_a_song_that_is_copied_in_is_found_and_heard_in_the_background(box, song):
    (box.songs / "new").mkdir()
    write_song(box.songs / "new" / "late.wav", seconds=8)
    until(lambda: box.get("/api/songs?q=late&state=heard")["songs"])
    until(lambda: box.get("/api/status")["precompute"]["state"] == "done")


def test_a_disk_that_is_missing_is_a_problem_until_it_is_plugged_in(box):
    assert "usb" in until(lambda: box.problems().get("folder"))
    told = invoke("status", "--state", box.state)
    assert (told.exit_code, "Plug in its disk" in told.output, "idle" in told.output) == (0, True, True)
    (box.songs.parent / "usb").mkdir()
    (box.songs.parent / "usb" / "x.mp3").write_text("x")
    until(lambda: "folder" not in box.problems())


def test_a_catalogue_damaged_under_a_running_box_is_rebuilt_and_labels_survive(box, song):
    box.patch(f"{song}/labels", meter="4/4")
    with (box.state / "catalogue.sqlite").open("r+b") as file:
        file.write(b"\xff" * 5000)
    until(lambda: box.get("/api/songs?q=歌&state=heard")["songs"])
    assert box.get(song)["labels"]["meter"] == "4/4"
    assert "damaged" in box.problems()["catalogue"]


def test_a_video_is_served_as_seekable_sound_on_the_analysis_clock(box, song):
    whole = box.http.get(f"{song}/audio")
    with wave.open(io.BytesIO(whole.content)) as sound, open_audio(box.songs / f"{TITLE}.mkv") as audio:
        served = np.frombuffer(sound.readframes(sound.getnframes()), "<i2")[::2] / 32767
        decoded = np.hstack(list(audio.blocks(sound.getframerate())))[0]
    assert np.abs(served - decoded.clip(-1, 1)).max() < 1e-4
    part = box.http.get(f"{song}/audio", headers={"range": "bytes=1000-1999", "if-range": whole.headers["etag"]})
    assert (part.status_code, part.content) == (206, whole.content[1000:2000])


def test_a_preview_leaves_the_show_alone(box, song):
    frames = msgpack.unpackb(box.http.get(f"{song}/frames?start=10&seconds=2").content)
    assert [frame["time"] for frame in frames] == pytest.approx(10 + np.arange(60) / 30)
    assert msgpack.unpackb(box.http.get(f"{song}/frames?start=999").content) == []
    assert box.playback()["song"] is None


def test_another_take_is_another_dance_and_the_first_can_be_had_back(box, song):
    first, second = box.get(f"{song}/timeline"), box.post(f"{song}/take")
    assert (second["take"], box.get(song)["take"], second["moves"] != first["moves"]) == (1, 1, True)
    assert box.post(f"{song}/take", take=0) == first


def test_corrections_change_the_dance_and_can_be_taken_back(box, song):
    first = box.get(f"{song}/timeline")
    style = "tender" if first["style"] != "tender" else "rock"
    sections = [{"start": 0, "end": 14, "label": "bridge"}, {"start": 14, "end": 30, "label": "outro"}]
    corrected = box.patch(f"{song}/labels", style=style, tempo=60, sections=sections)
    assert (corrected["style"], corrected["tempo"]) == (style, pytest.approx(60, abs=2))
    assert [section["label"] for section in corrected["sections"]] == ["bridge", "outro"]
    assert box.http.patch(f"{song}/labels", json={"tempo": 5}).status_code == 422
    assert box.patch(f"{song}/labels", style=None, tempo=None, sections=None) == first


def test_a_label_from_the_command_line_reaches_the_song_that_is_on(box, song):
    id = box.dance(f"{TITLE}.mkv")["id"]
    box.post("/api/playback/pause")
    style = "rap" if box.timeline()["style"] != "rap" else "rock"
    decide(Store(box.state), Change(id, {"style": style}))
    until(lambda: box.timeline()["style"] == style)
    box.post("/api/playback/stop")
    box.patch(f"{song}/labels", style=None)


def test_a_banned_move_is_marked_and_not_danced(box, song):
    name = box.get(f"{song}/timeline")["moves"][1]["move"]
    box.patch("/api/settings", banned_moves=[name])
    assert [move["name"] for move in box.get("/api/moves")["moves"] if move["banned"]] == [name]
    assert name not in {move["move"] for move in box.get(f"{song}/timeline")["moves"]}
    box.patch("/api/settings", banned_moves=[])


def test_an_avatar_is_added_chosen_and_removed(box):
    content = other_avatar().to_bytes()
    added = box.http.post("/api/avatars", params={"name": "小美"}, content=content).json()
    assert box.get("/api/avatars") == [added] == [{**added, "name": "小美", "vrm": "0"}]
    assert box.http.get(f"/api/avatars/{added['id']}").content == content
    box.patch("/api/settings", avatar=added["id"])
    with box.subscribe() as renderer:
        renderer.next("state", avatar=added["id"])
    assert box.call("DELETE", f"/api/avatars/{added['id']}") == []
    assert box.get("/api/settings")["avatar"] == ""
    assert box.http.patch("/api/settings", json={"avatar": added["id"]}).status_code == 404


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no VRM file"),
        (vrm()[:-9], "cut short"),
        (vrm(extensions={}), "no VRM humanoid"),
        (vrm(images=[{"uri": "skin.png"}]), "other files"),
    ],
)
def test_a_file_that_is_no_usable_avatar_is_refused(box, content, cause):
    assert cause in box.http.post("/api/avatars", content=content).json()["error"]


def test_the_sync_test_reaches_the_stage(box):
    with box.subscribe() as renderer:
        renderer.next("state", sync_test=box.post("/api/sync-test", on=True))
        box.post("/api/sync-test", on=False)
        assert renderer.next("state", sync_test=None)


def test_a_notice_reaches_the_stage_and_runs_out(box):
    words = {"zh": "正在安装", "en": "Installing", "tone": "working", "progress": 0.5}
    with box.subscribe() as renderer:
        box.post("/api/notice", **words, seconds=600)
        renderer.next("state", notice=words)
        box.post("/api/notice", **words, seconds=0)
        assert renderer.next("state", notice=None)


def test_a_box_on_loopback_says_why_no_phone_can_pair(box):
    assert box.http.post("/api/pairing").json()["code"] == "loopback"


def test_openapi_describes_the_bodies_and_the_manual_names_every_route(box, pytestconfig):
    document = box.get("/openapi.json")
    body = document["paths"]["/api/playback"]["post"]["requestBody"]["content"]["application/json"]["schema"]["$ref"]
    fields = document["components"]["schemas"][body.rpartition("/")[2]]["properties"]
    assert {"path", "position", "playing", "rate"} <= fields.keys()
    manual = (pytestconfig.rootpath / "docs" / "http.md").read_text()
    named = set(re.findall(r"`(?:[A-Z]+ )?(/[^`?]*)[`?]", manual))
    routes = {re.sub("{(id|number|code)}", lambda name: name[1].upper(), path) for path in document["paths"]}
    assert [route for route in routes if not any(fnmatch(name, route.replace("{kind}", "*")) for name in named)] == []
