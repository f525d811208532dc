import json
import re
import socket
import struct
from contextlib import ExitStack, closing

import numpy as np
import pytest

from banwu.errors import BanwuError
from banwu.motion.kinematics import forward
from banwu.motion.skeleton import BONES, CHANNEL, CHANNELS, OFFSETS, PARENTS
from banwu.motion.track import Track
from banwu.stage.vmc import VMCPublisher
from tests.other_avatar import other_avatar
from tests.running_box import running_box, until


def messages(bundle):
    """OSC 1.0, read from its specification."""
    assert bundle[:8] == b"#bundle\0"
    assert len(bundle) < 1472
    rest = bundle[16:]
    while rest:
        size = int.from_bytes(rest[:4])
        body, rest = rest[4 : 4 + size], rest[4 + size :]
        values = []
        for kind in kinds(values):
            length = (body.index(0) // 4 + 1) * 4 if kind == "s" else 4
            values.append(
                body[:length].rstrip(b"\0").decode() if kind == "s" else struct.unpack(f">{kind}", body[:4])[0]
            )
            body = body[length:]
        assert not body
        yield values[0], *values[2:]


def kinds(values):
    yield from "ss"
    assert re.fullmatch(",[sfi]*", values[1])
    yield from values[1][1:]


def matrix(x, y, z, w):
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def test_each_dancers_port_gets_a_body_that_stands_where_ours_does_in_unitys_axes():
    random = np.random.default_rng(0)
    rotations = random.normal(size=(2, len(BONES), 4)).astype(np.float32)
    rotations /= np.linalg.norm(rotations, axis=-1, keepdims=True)
    poses = Track(rotations, random.random((2, 3), np.float32), random.random((2, len(CHANNELS)), np.float32))
    with ExitStack() as stack:
        receivers = [stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)) for _ in range(3)]
        for receiver in receivers:
            receiver.bind(("127.0.0.1", 0))
            receiver.settimeout(60)
        addresses = [f"localhost:{receiver.getsockname()[1]}" for receiver in receivers]
        stack.enter_context(closing(VMCPublisher(addresses))).send(poses, 2.5)
        for dancer, receiver in enumerate(receivers[:2]):
            heard = []
            while ("/VMC/Ext/Blend/Apply",) not in heard:
                heard += messages(receiver.recv(9000))
            assert heard[:2] == [("/VMC/Ext/OK", 1), ("/VMC/Ext/T", 2.5)]
            assert ("/VMC/Ext/Blend/Val", "A", poses.channels[dancer, CHANNEL["mouth"]]) in heard
            bones = {message[1]: message[2:] for message in heard if message[0] == "/VMC/Ext/Bone/Pos"}
            assert {"Hips", "UpperChest", "LeftUpperArm", "RightToes", "LeftThumbIntermediate"} <= bones.keys()
            assert len(bones) == 52
            places, turns = [], []
            for numbers, parent in zip(bones.values(), PARENTS, strict=False):
                place, turn = (places[parent], turns[parent]) if parent >= 0 else (0, np.eye(3))
                places.append(place + turn @ numbers[:3])
                turns.append(turn @ matrix(*numbers[3:]))
            assert np.array(places) * [-1, 1, 1] == pytest.approx(forward(poses)[0][dancer], abs=1e-4)


@pytest.mark.parametrize("address", ["39539", "unity-pc:39539", "127.0.0.1:99999"])
def test_a_wrong_address_is_named(address):
    with pytest.raises(BanwuError, match=address):
        VMCPublisher([address])


@pytest.mark.parametrize("version", [0, 1])
def test_another_avatar_is_sent_its_own_bones_so_that_it_is_not_stretched(tmp_path, version):
    facing = 1 if version else -1
    places = {"hips": [0, 0.5, 0], "spine": [0, 0.1, 0.02 * facing], "leftUpperArm": [0.1 * facing, 0.2, 0]}
    nodes = [{"translation": place, "children": [number + 1]} for number, place in enumerate(places.values())]
    numbered = {bone: {"bone": bone, "node": number} for number, bone in enumerate(places)}
    humanoid = {"humanoid": {"humanBones": numbered if version else list(numbered.values())}}
    tree = json.dumps({"nodes": [*nodes, {}], "extensions": {"VRMC_vrm" if version else "VRM": humanoid}}).encode()
    tree += b" " * (-len(tree) % 4)
    vrm = tmp_path / "small one.vrm"
    vrm.write_bytes(struct.pack("<4s3I4s", b"glTF", 2, len(tree) + 28, len(tree), b"JSON") + tree + b"\0\0\0\0BIN\0")
    at_rest = np.tile(np.float32([0, 0, 0, 1]), (1, len(BONES), 1))
    crouching = Track(at_rest, np.float32([OFFSETS[0] * 0.8]), np.zeros((1, len(CHANNELS)), np.float32))
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(60)
        with closing(VMCPublisher([f"localhost:{receiver.getsockname()[1]} {vrm}"])) as publisher:
            publisher.send(crouching, 0)
        heard = [message for _ in range(2) for message in messages(receiver.recv(9000))]
    bones = {message[1]: message[2:5] for message in heard if message[0] == "/VMC/Ext/Bone/Pos"}
    assert bones["Hips"][1] == pytest.approx(0.4)
    assert bones["Spine"] == pytest.approx([0, 0.1, 0.02], abs=1e-6)
    assert bones["LeftUpperArm"] == pytest.approx([-0.1, 0.2, 0], abs=1e-6)


def test_the_lead_has_the_bones_of_the_avatar_that_the_venue_has_chosen(tmp_path, songs):
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(60)

        def is_sent_an_upper_arm_of(metres):
            heard = (message for _ in range(30) for message in messages(receiver.recv(9000)))
            lengths = [np.linalg.norm(message[2:5]) for message in heard if "LeftLowerArm" in message]
            return lengths[-1] == pytest.approx(metres, abs=1e-4)

        with running_box(tmp_path, settings=f"[network]\nvmc = ['127.0.0.1:{receiver.getsockname()[1]}']") as box:
            added = box.http.post("/api/avatars", content=other_avatar().to_bytes()).json()["id"]
            for avatar, metres in ((added, 0.22), ("mei", np.linalg.norm(OFFSETS[BONES.index("leftLowerArm")]))):
                assert not is_sent_an_upper_arm_of(metres)
                box.patch("/api/settings", avatar=avatar)
                until(lambda metres=metres: is_sent_an_upper_arm_of(metres))


def test_a_file_that_is_no_avatar_is_named(tmp_path):
    (tmp_path / "a.vrm").write_text("words")
    with pytest.raises(BanwuError, match=r"a\.vrm: is not a VRM"):
        VMCPublisher([f"127.0.0.1:39539 {tmp_path}/a.vrm"])
