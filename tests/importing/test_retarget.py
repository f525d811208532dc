import numpy as np
import pytest

from banwu.errors import BanwuError
from banwu.motion.capture import Capture
from banwu.motion.legs import solve
from banwu.motion.placing import expanded
from banwu.motion.planting import AIRBORNE
from banwu.motion.retarget.bones import match_bones
from banwu.motion.skeleton import BONE, BONES
from tests.body import Body
from tests.importing.capture_files import MIXAMO, UNREAL, imported, names, track, write_bvh, write_positions
from tests.likeness import joint_errors

TRUNK = "Hips Spine Chest Chest2 Neck Head"
SKELETONS = {
    "Mixamo": MIXAMO,
    "Unreal": UNREAL,
    "Rokoko": names(TRUNK, "Shoulder Arm ForeArm Hand Thigh Shin Foot Toe", "Left{}", "Right{}"),
    "Biovision": names(TRUNK, "Collar Shoulder Elbow Wrist Hip Knee Ankle Toe", "Left{}", "Right{}"),
    "MotionBuilder": [name.replace("mixamorig:", "Character1_") for name in MIXAMO],
    "CMU": names(TRUNK, "clavicle humerus radius wrist femur tibia foot toes", "l{}", "r{}"),
    "Daz": names(TRUNK, "Collar ShldrBend ForearmBend Hand ThighBend Shin Foot Toe", "l{}", "r{}"),
    "SMPL": names(TRUNK, "Collar Shoulder Elbow Wrist Hip Knee Ankle Foot", "L_{}", "R_{}"),
    "Blender": names(TRUNK, "shoulder upper_arm forearm hand thigh shin foot toe", "DEF-{}.L", "DEF-{}.R"),
    "Biped": [
        f"Bip01 {n}" for n in names(TRUNK, "Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0", "L {}", "R {}")
    ],
    "OptiTrack": [f"Mei_{n}" for n in names(TRUNK, "Shoulder UArm FArm Hand Thigh Shin Foot Toe", "L{}", "R{}")],
    "MMD": names("センター 上半身 上半身2 上半身3 首 頭", "肩 腕 ひじ 手首 足 ひざ 足首 つま先", "左{}", "右{}"),
}


@pytest.mark.parametrize("tool", SKELETONS)
def test_each_tool_s_names_find_our_bones(tool):
    found = match_bones(Capture(tuple(SKELETONS[tool]), np.zeros((1, len(BONES), 3)), 30), {})
    assert found == {bone: BONE[bone] for bone in BONES[BONE["neck"] :]}


def test_unknown_joints_are_listed_and_a_map_solves_them(tmp_path):
    joints = [name.replace("LeftForeArm", "Unterarm").replace("RightFoot", "Fuss") for name in MIXAMO]
    path = write_bvh(tmp_path / "capture.bvh", joints)
    with pytest.raises(BanwuError, match=r"leftLowerArm, rightFoot; .*Unterarm.*Fuss.*--map"):
        imported(path)
    mapped = imported(path, bones={"leftLowerArm": " mixamorig：unterarm\xa0", "rightFoot": "mixamorig:Fuss"})
    assert joint_errors(track(), mapped).mean() < 0.01


def test_a_noisy_drifting_capture_stands_still_on_the_floor(tmp_path):
    def spoil(places):
        drift = np.linspace(0, 1, len(places))[:, None, None] * (0.8, 0.25, 0)
        return places + drift + np.random.default_rng(0).normal(0, 0.004, places.shape)

    rig = expanded(imported(write_positions(tmp_path / "capture.npz", spoil)).clip.frames)
    planted = rig.soles() <= AIRBORNE
    assert np.abs(rig.soles()[planted]).max() < 0.001
    assert planted.any(1).mean() > 0.9
    assert planted.mean() < 0.9
    assert not np.diff(rig.balls[..., ::2], axis=0)[planted[1:] & planted[:-1]].any()


def test_spikes_and_short_gaps_are_bridged(tmp_path):
    def spoil(places):
        places[50::60, BONE["leftHand"]] += 0.4
        places[200:203, BONE["rightLowerLeg"]] = np.nan
        return places

    clean, mended = (imported(write_positions(tmp_path / "capture.npz", change)) for change in (np.copy, spoil))
    assert (joint_errors(track(), mended) - joint_errors(track(), clean)).max() < 0.08
    assert "spikes" in mended.notes[0]
    assert not mended.dropped


@pytest.mark.parametrize("lost", [np.nan, 0])
def test_bars_with_a_long_gap_are_dropped(tmp_path, lost):
    def spoil(places):
        places[310:340, BONE["leftHand"]] = lost
        return places

    capture = imported(write_positions(tmp_path / "capture.npz", spoil))
    assert capture.dropped["markers were lost"] in (1, 2)
    assert "capture-bar6" not in [move.name for move in capture.clip.moves]


def test_an_arm_inside_the_trunk_is_pushed_out(tmp_path):
    def spoil(places):
        shoulder, chest = places[:, BONE["leftUpperArm"]], places[:, BONE["chest"]]
        ahead = np.cross(shoulder - places[:, BONE["rightUpperArm"]], (0, 1, 0))  # whichever way she has turned
        ahead *= 0.05 / np.linalg.norm(ahead, axis=1, keepdims=True)
        places[:, BONE["leftLowerArm"]], places[:, BONE["leftHand"]] = shoulder + ahead - (0, 0.25, 0), chest + ahead
        return places

    rig = expanded(imported(write_positions(tmp_path / "capture.npz", spoil)).clip.frames)
    assert "a forearm is in the trunk" not in Body(solve(rig)).faults()


def test_a_false_frame_rate_and_a_junk_start_are_found_in_a_real_capture(shared):
    salsa, honest = (imported(shared / f"data/mocap/cmu/{name}.bvh") for name in ("salsa_61_10", "indian_94_15"))
    assert len(salsa.figure) / 30 == pytest.approx((1198 - 12) / 60, abs=0.1)
    assert len(honest.figure) / 30 == pytest.approx(2212 / 120, abs=0.3)
