from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from banwu.motion.formats.frame_rate import frame_rate
from banwu.motion.formats.reading import read_captures
from banwu.motion.retarget.axes import true_up
from banwu.motion.retarget.bones import match_bones
from banwu.motion.retarget.figure import figure_of
from banwu.motion.retarget.posing import pose
from banwu.motion.skeleton import BONE, BONES, OFFSETS, PARENTS
from tests.importing.capture_files import Z_UP, imported, track, write_bvh, write_positions
from tests.likeness import joint_errors

pytestmark = pytest.mark.filterwarnings("ignore:Gimbal lock")


def figure(capture):
    return figure_of(capture, match_bones(capture, {}), capture.fps)


def lean(path):
    """Degrees between the mean trunk of a capture, once it is posed, and that of the dance it was made from."""
    chests = [pose(figure(read_captures(path)[0])).turns[:, 0], track().rotations[:, 0]]
    a, b = (Rotation.from_quat(chest).apply((0, 1, 0)).mean(0) for chest in chests)
    return np.degrees(np.arccos(a @ b / np.linalg.norm(a) / np.linalg.norm(b)))


@pytest.mark.parametrize("degrees", [(15, 0, 0), (0, 0, -15), (-20, 0, 12), (12, 0, 0)])
def test_a_tilted_floor_is_levelled(tmp_path, degrees):
    tilt = Rotation.from_rotvec(degrees, degrees=True)
    assert lean(write_bvh(tmp_path / "root.bvh", tilt=tilt)) < 3
    assert lean(write_bvh(tmp_path / "z-up.bvh", axes=Z_UP, tilt=tilt)) < 3
    assert lean(write_bvh(tmp_path / "rest-too.bvh", axes=tilt)) < 3
    assert lean(write_positions(tmp_path / "places.npz", lambda places: places @ tilt.as_matrix().T)) < 4


def test_a_body_that_leans_on_something_does_not_tilt_a_level_floor():
    standing = np.zeros((len(BONES), 3))
    for bone, parent in enumerate(PARENTS):
        standing[bone] = OFFSETS[bone] + (standing[parent] if bone else 0)
    standing[[BONE["leftFoot"], BONE["rightFoot"]], 0] = 0.25, -0.25
    leaning = standing + 0.25 * standing[:, 1:2] * (1, 0, 0)
    up = np.array([0.0, 1, 0])
    assert true_up(np.tile(leaning / 0.77, (90, 1, 1)), (), up, 30) is up


@pytest.mark.parametrize("axis", "XZ")
def test_a_left_handed_bvh_gives_the_same_dance(tmp_path, axis):
    path = write_bvh(tmp_path / "capture.bvh", orders=("XYZ",))
    head, numbers = path.read_text().split("Frame Time: 0.0333333\n")
    signs = np.where([name == axis for name in "XYZ"], -1, 1)
    lines = [
        "OFFSET {} {} {}".format(*signs * np.array(line.split()[1:], float)) if line.startswith("OFFSET") else line
        for line in head.splitlines()
    ]
    values = np.loadtxt(numbers.splitlines()) * np.concatenate([signs, *[-signs] * len(BONES)])
    np.savetxt(path, values, "%.5f", header="\n".join([*lines, "Frame Time: 0.0333333"]), comments="")
    assert joint_errors(track(), imported(path)).mean() < 0.01


@pytest.mark.parametrize(
    ("frame_time", "rate"),
    [
        *[(0.0333, 30), (0.033, 30), (0.03, 30), (0.03333334, 30), (0.0167, 60), (0.0166, 60), (0.017, 60)],
        *[(0.0083, 120), (0.008, 120), (0.0417, 24), (0.04, 25), (0.02, 50), (0.01, 100), (0.0111, 90)],
        *[(0.033367, 30 / 1.001), (0.0334, 30 / 1.001), (0.0625, 16), (0.0142857, 70), (0.172, 1 / 0.172)],
    ],
)
def test_a_rounded_frame_time_means_the_usual_rate_that_it_was_rounded_from(frame_time, rate):
    assert frame_rate(frame_time) == pytest.approx(rate, abs=1e-9)


def test_a_bvh_s_rounded_frame_time_is_read_so(tmp_path):
    path = write_bvh(tmp_path / "capture.bvh")
    path.write_text(path.read_text().replace("Frame Time: 0.0333333", "Frame Time: 0.016700"))
    assert read_captures(path)[0].fps == 60


def test_real_captures_are_levelled_from_a_tilt_of_fifteen_degrees(shared):
    tilt = Rotation.from_euler("x", 15, degrees=True).as_matrix()
    for name in ("cmu/indian_94_15.bvh", "paired/chacha_04.npz"):
        capture = replace(read_captures(shared / "data/mocap" / name)[0], turns=None)
        level, tilted = (figure(replace(capture, places=capture.places @ turn.T)) for turn in (np.eye(3), tilt))
        a, b = (np.nanmean(each["leftUpperArm"] - each["leftFoot"], 0) for each in (level, tilted))
        assert np.degrees(np.arccos(a @ b / np.linalg.norm(a) / np.linalg.norm(b))) < 4, name
