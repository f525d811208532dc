"""What release 0.2 stores beyond the formats of 0.1."""

import shutil
import socket

import numpy as np
import pytest

from banwu import load_dance
from banwu.box.decisions.songs import labelled_songs
from banwu.box.decisions.store import Store
from banwu.box.ear.barred.references import HUBS_FILE_NAME, load_references
from banwu.box.ear.learning.learnt_files import held_songs
from banwu.box.songs.label_sheet import import_labels
from banwu.box.system.provisioning.answers import read_answers
from banwu.box.system.provisioning.room_sheet import read_rooms
from banwu.library.pin_file import decode_pin
from banwu.library.signed.keys import read_public_key
from banwu.motion.kinematics import forward
from banwu.motion.skeleton import BONE
from tests.box.decisions.boxes import StateFolder
from tests.running_box import running_box
from tests.stored.samples import DUET, STORED_0_2

ANTHEM = "/songs/.barred/anthem.flac"


@pytest.fixture
def dead_port():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        yield unanswered.getsockname()[1]


def test_a_room_without_files_dances_what_it_had_from_its_hub(tmp_path, dead_port):
    state = shutil.copytree(STORED_0_2 / "venue/room", tmp_path / "state")
    written = (state / "banwu.toml").read_text().replace(":18770", f":{dead_port}")
    with running_box(tmp_path, settings=written) as room:
        song = room.post("/api/queue?wait=true", number=101)["song"]
        timeline = room.get(f"/api/songs/{song['id']}/timeline")
        settings = room.get("/api/settings")
    assert (song["id"], song["title"], song["artist"]) == (DUET, "对唱", "乐队")
    assert (timeline["style"], [line["singer"] for line in timeline["lyrics"]]) == ("rock", ["male", "female"])
    assert (settings["dancers"], settings["never_dance"]) == (2, [ANTHEM])
    assert [each.entry for each in load_references(state, HUBS_FILE_NAME)] == [ANTHEM]
    assert list(state.rglob("*.damaged")) == []


def test_a_hub_keeps_its_rooms_correction_and_learnt_song(tmp_path):
    state = shutil.copytree(STORED_0_2 / "venue/hub", tmp_path / "state")
    hub = StateFolder(state)
    assert (hub.labels(DUET).style, hub.settings.dancers) == ("rock", 3)
    assert [path.stem for path in held_songs(state).values()] == ["tune 1"]
    assert [each.entry for each in load_references(state)] == [ANTHEM]


def test_a_control_file_keeps_its_singers():
    dance = load_dance(STORED_0_2 / "duet.dance")
    assert [(line.singer, line.text) for line in dance.lyrics] == [("male", "你来唱歌"), ("female", "我来伴舞")]
    places = forward(dance.dancers[0])[0][150, [BONE["hips"], BONE["leftHand"]]]
    assert places == pytest.approx(np.array([[0.668, 0.873, 0.407], [0.625, 1.77, 0.482]]), abs=0.001)


def test_a_pin_keeps_its_written_moves():
    path = STORED_0_2 / "duet.pin"
    pin = decode_pin(path, path.read_bytes())
    assert (pin.song, pin.moves, round(pin.tempo)) == (DUET, ("mambo", "cha-cha"), 120)


def test_a_list_of_labels_is_read_back(tmp_path):
    import_labels(STORED_0_2 / "labels.csv", Store(tmp_path))
    assert [(song.id, song.labels.style) for song in labelled_songs(Store(tmp_path))] == [(DUET, "rock")]


def test_chinese_answers_mean_what_they_meant():
    answers = read_answers(STORED_0_2 / "answers.txt")
    assert (answers.room, answers.hub, answers.listen, answers.guests) == ("208 牡丹厅", "auto", "USB Audio", True)
    assert (answers.offset, answers.quiet_hours) == (80, "03:00-11:00")
    assert (answers.lights, answers.lamps) == (("artnet 192.168.1.50",), ("rgb at 1 x4",))
    assert answers.software_key == (read_public_key(STORED_0_2 / "software/office.pub"),)


def test_a_spreadsheet_of_rooms_means_what_it_meant():
    rooms, wrong = read_rooms(STORED_0_2 / "rooms.csv")
    hub, *others = (room.answers for room in rooms)
    assert (wrong, hub.is_hub, hub.share.source) == ([], True, "//192.168.1.5/ktv")
    assert [(each.room, each.hub, each.offset) for each in others] == [
        ("201", "auto", 80),
        ("202", "auto", 120),
        ("208 牡丹厅", "auto", 80),
    ]
