import re

import numpy as np
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from banwu.choreo.previews import preview_move
from banwu.library.starter import starter_moves
from banwu.motion.formats.bvh import write_bvh
from banwu.motion.skeleton import BONES
from banwu.motion.track import Track
from tests.body import Body


def test_a_plain_reader_finds_each_joint_where_it_is(tmp_path):
    (track,) = preview_move(starter_moves(), "three-step-turn").dancers
    write_bvh(track, 30, tmp_path / "turn.bvh")
    head, motion = (tmp_path / "turn.bvh").read_text().split("MOTION\n")
    frames, frame_time, *rows = motion.splitlines()
    assert (frames, frame_time) == (f"Frames: {len(track)}", "Frame Time: 0.0333333333")

    table = np.loadtxt(rows)
    joints = re.findall(r"( *)(?:ROOT|JOINT) (\w+)\s+{\s+OFFSET (.*)\s+CHANNELS .*Zrotation Xrotation Yrotation", head)
    assert sorted(name for _, name, _ in joints) == sorted(BONES)
    chain, body = [(table[:, :3], Rotation.identity(len(table)))], Body(track)
    for number, (indent, name, offset) in enumerate(joints, 1):
        place, turn = chain[len(indent) // 2]
        place = place + turn.apply(np.array(offset.split(), float))
        chain[len(indent) // 2 + 1 :] = [
            (place, turn * Rotation.from_euler("ZXY", table[:, 3 * number :][:, :3], True))
        ]
        assert_allclose(place, 100 * body[name], atol=0.01)


def test_angles_hold_in_gimbal_lock_and_never_jump_by_a_whole_turn(tmp_path):
    angles = np.random.default_rng(0).uniform(-180, 180, (450, len(BONES), 3))
    angles[:100, 0, 1], angles[100:200, 0, 1] = 90, -90
    turns = Rotation.from_euler("ZXY", angles.reshape(-1, 3), True).as_quat().reshape(450, -1, 4).astype(np.float32)
    write_bvh(Track(turns, np.zeros((450, 3), np.float32), np.zeros((450, 0))), 30, tmp_path / "tumble.bvh")

    table = np.loadtxt((tmp_path / "tumble.bvh").read_text().splitlines()[-450:])
    hips = Rotation.from_euler("ZXY", table[:, 3:6], True)
    assert (hips.inv() * Rotation.from_quat(turns[:, 0])).magnitude().max() < 1e-4
    assert np.abs(np.diff(table, axis=0, prepend=0)).max() <= 180.001
