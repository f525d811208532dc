"""MMD's semi-standard bones. In a model, 肩C undoes 肩P at the arm, and 腰キャンセル undoes 腰 at the thigh."""

import struct

import pytest
from scipy.spatial.transform import Rotation

from banwu.motion.formats.reading import read_captures
from banwu.motion.skeleton import BONE

STILL = (0, 0, 0)
STRAIGHT_LINE = bytes(handle for _ in range(4) for handle in (20, 20, 107, 107) for _ in range(4))


def key(name, frame=1, shift=STILL, degrees=STILL):
    """The shift is in MMD's units, and the rotation vector on our axes."""
    turn = Rotation.from_rotvec(degrees, degrees=True).as_quat() * (-1, -1, 1, 1)
    return struct.pack("<15sI7f", name.encode("cp932"), frame, *shift, *turn) + STRAIGHT_LINE


def last_pose(tmp_path, *keys):
    keys = [key("センター", 0), *keys]
    header = struct.pack("<30s20sI", b"Vocaloid Motion Data 0002", b"", len(keys))
    (path := tmp_path / "motion.vmd").write_bytes(header + b"".join(keys))
    places = read_captures(path)[0].places[-1]
    return {bone: places[index] for bone, index in BONE.items()}


def test_the_waist_bends_the_trunk_and_leaves_keyed_legs_under_it(tmp_path):
    keyed_knees = [key(knee, frame) for knee in ("左ひざ", "右ひざ") for frame in (0, 1)]
    bent = last_pose(tmp_path, key("腰", degrees=(35, 0, 0)), *keyed_knees)
    assert bent["head"][2] > 0.25
    assert bent["leftFoot"] - bent["leftUpperLeg"] == pytest.approx([0, -0.77, 0], abs=1e-3)


def test_a_foot_s_target_swings_round_with_its_parent(tmp_path):
    crouch, ahead = key("センター", shift=(0, -3, 0)), key("左足ＩＫ", shift=(0, 0, -4))
    turned = last_pose(tmp_path, crouch, ahead, key("左足IK親", degrees=(0, 90, 0)))
    assert turned["leftFoot"] == pytest.approx([0.085 + 0.32, 0.08, 0], abs=0.002)


def test_a_shrug_lifts_the_shoulder_and_does_not_swing_the_arm(tmp_path):
    at_rest, shrugged = last_pose(tmp_path), last_pose(tmp_path, key("左肩P", degrees=(0, 0, 30)))
    lift = shrugged["leftUpperArm"] - at_rest["leftUpperArm"]
    assert lift[1] == pytest.approx(0.125 / 2, abs=1e-3)
    assert shrugged["leftHand"] - at_rest["leftHand"] == pytest.approx(lift, abs=1e-3)


@pytest.mark.parametrize("bone", ["上半身1", "上半身3", "センター2", "グルーブ２"])
def test_a_model_s_further_bones_in_the_trunk_bend_it_too(tmp_path, bone):
    assert last_pose(tmp_path, key(bone, degrees=(30, 0, 0)))["head"][2] > 0.1
