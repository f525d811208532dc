from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from banwu import export
from banwu.choreo.previews import preview_move
from banwu.library.starter import starter_moves
from banwu.motion.formats.faces import face_channels
from banwu.motion.formats.humanoid import JOINTS, finger_bones, joint_rotations
from banwu.motion.formats.own_skeleton import on_our_skeleton
from banwu.motion.formats.reading import read_captures
from banwu.motion.placing import expanded
from banwu.motion.retarget.bones import match_bones
from banwu.motion.retarget.fingers import hand_channels
from banwu.motion.retarget.posing import SMILE
from banwu.motion.skeleton import BONES, CHANNEL, CHANNELS, HAND_SHAPES, SIDES
from tests.importing.capture_files import TEMPO, imported

HELD = 30  # frames, of each shape
FINGERS = ("Thumb", "Index", "Middle", "Ring", "Little")


@cache
def dance():
    """The left hand makes each shape in turn and the right hand the next, while the face runs through its channels."""
    plain = preview_move(starter_moves(), "step-touch-snap", TEMPO)
    (track,) = plain.dancers
    turn = np.arange(len(track)) // HELD
    channels = np.zeros_like(track.channels)
    for later, side in enumerate(SIDES):
        for number, shape in enumerate(HAND_SHAPES):
            channels[:, CHANNEL[side + shape]] = (turn + later) % (len(HAND_SHAPES) + 1) == number
    for number, name in enumerate(("leftBlink", "rightBlink", "smile", "mouth")):
        channels[:, CHANNEL[name]] = 0.8 * (turn % 5 == number)
    return replace(plain, dancers=(replace(track, channels=channels),))


def with_fingers():
    (track,) = dance().dancers
    return on_our_skeleton(dict(zip(JOINTS, joint_rotations(track).swapaxes(0, 1), strict=True)), track.hips, 30)


def assert_has_the_hands(capture):
    found = hand_channels(capture, match_bones(capture, {}))
    assert len(found) == 2 * len(HAND_SHAPES)
    for name, curve in found.items():
        np.testing.assert_allclose(curve, dance().dancers[0].channels[:, CHANNEL[name]], atol=0.11, err_msg=name)


@pytest.mark.parametrize("suffix", [".vrma", ".glb", ".vmd"])
def test_an_export_comes_back_with_its_hand_shapes_and_its_face(tmp_path, suffix):
    export(dance(), path := tmp_path / f"dance{suffix}")
    capture = imported(path)
    frames = np.rint(30 * (capture.timing.frame_times() + capture.timing.start)).astype(int)
    held = (frames > 0) & (frames < len(dance().dancers[0])) & (np.abs(frames % HELD - HELD / 2) < HELD / 4)
    stored = expanded(capture.clip.frames).channels[held]
    np.testing.assert_allclose(stored, dance().dancers[0].channels[frames[held]], atol=0.11)


@pytest.mark.parametrize(
    "spelling",
    [
        lambda side, finger, joint: f"{side.title()}Hand{FINGERS[finger].replace('Little', 'Pinky')}{joint + 1}",
        lambda side, finger, joint: f"f_{FINGERS[finger].lower()}.0{joint + 1}.{side[0].upper()}",
        lambda side, finger, joint: f"Bip01 {side[0].upper()} Finger{finger}{joint or ''}",
    ],
    ids=["Mixamo", "Blender", "Biped"],
)
def test_each_tool_s_names_find_the_fingers(spelling):
    names = {
        bone: spelling(side, finger, joint)
        for side in SIDES
        for finger in range(len(FINGERS))
        for joint, bone in enumerate(finger_bones(side, FINGERS[finger]))
    }
    assert_has_the_hands(replace(with_fingers(), joints=tuple(names.get(name, name) for name in JOINTS)))


def test_joint_positions_alone_show_the_fingers():
    assert_has_the_hands(replace(with_fingers(), turns=None, rest=None, parents=()))


def test_smpl_x_has_fingers_and_a_jaw(tmp_path):
    (track,) = dance().dancers
    order = [bone for side in SIDES for n in (1, 2, 4, 3, 0) for bone in finger_bones(side, FINGERS[n])]
    turns = joint_rotations(track)[:, [list(JOINTS).index(bone) for bone in order]]
    poses = np.zeros((len(track), 55, 3))
    poses[:, 25:] = Rotation.from_quat(turns.reshape(-1, 4)).as_rotvec().reshape(len(track), -1, 3)
    poses[HELD:, 22, 0] = 0.4
    np.savez(path := tmp_path / "capture.npz", poses=poses, fps=30)
    (capture,) = read_captures(path)
    assert_has_the_hands(capture)
    assert capture.face["mouth"][[0, HELD]].tolist() == [0, 1]


def test_fingers_and_a_face_that_were_never_posed_stay_relaxed_and_smiling(tmp_path):
    (track,) = dance().dancers
    turns = dict(zip(BONES, track.rotations.swapaxes(0, 1), strict=True))
    flat_handed = on_our_skeleton(turns | {"leftIndexProximal": np.array([0, 0, 0, 1])}, track.hips, 30)
    assert hand_channels(flat_handed, match_bones(flat_handed, {})) == {}

    blank = replace(dance(), dancers=(replace(track, channels=0 * track.channels),))
    export(blank, path := tmp_path / "dance.vmd")
    expected = np.where(np.array(CHANNELS) == "smile", SMILE, 0)
    assert np.abs(expanded(imported(path).clip.frames).channels - expected).max() < 0.01


def test_other_tools_morphs_are_known_by_name():
    half = np.array([0.5])
    morphs = [
        "blendShape1.eyeBlink_L",
        "Face.M_F00_000_Fcl_MTH_A",
        "mouthSmileLeft",
        "mouthSmileRight",
        "ｳｨﾝｸ２右",
        "眉上",
    ]
    found = face_channels(dict.fromkeys(morphs, half))
    assert found == dict.fromkeys(("leftBlink", "mouth", "smile", "rightBlink"), half)
