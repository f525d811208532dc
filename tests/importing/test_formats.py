import pickle
import re
import struct

import numpy as np
import pytest

from banwu import export
from banwu.errors import FileError
from banwu.motion.formats.gltf import Gltf
from banwu.motion.formats.reading import read_captures
from banwu.motion.skeleton import BONE
from tests.importing import capture_files
from tests.importing.capture_files import UNREAL, Z_UP, imported, track, write_bvh
from tests.likeness import joint_errors, limb_errors

pytestmark = pytest.mark.filterwarnings("ignore:Gimbal lock")


@pytest.mark.parametrize("suffix", [".bvh", ".vrma", ".glb", ".vmd"])
def test_an_export_of_ours_comes_back_within_a_centimetre(tmp_path, suffix):
    export(capture_files.dance(), path := tmp_path / f"dance{suffix}")
    assert np.percentile(joint_errors(track(), imported(path)), 95) < 0.01


@pytest.mark.parametrize(
    "habits",
    [
        {"joints": UNREAL, "axes": Z_UP, "rest": 45, "unit": 1},
        {"rest": 90, "unit": 39.37, "orders": ("XYZ", "YXZ", "ZYX")},
        {"fps": 120, "t_pose": True},
        {"fps": 24},
    ],
)
def test_unit_axes_rest_pose_rotation_order_and_frame_rate_make_no_difference(tmp_path, habits):
    assert joint_errors(track(), imported(write_bvh(tmp_path / "capture.bvh", **habits))).mean() < 0.01


def test_a_rest_pose_that_is_no_body_is_replaced_by_the_straightest_frame(tmp_path):
    capture = imported(write_bvh(tmp_path / "capture.bvh", rest="along x"))
    assert limb_errors(capture).mean() < 3
    assert joint_errors(track(), capture).mean() < 0.04


def test_a_bvh_saved_on_windows_in_germany_reads_the_same(tmp_path):
    clean = write_bvh(tmp_path / "capture.bvh")
    (saved := tmp_path / "TAKE.BVH").write_bytes(
        clean.read_text().replace(".", ",").replace("\n", "\r\n").encode("utf-16")
    )
    np.testing.assert_array_equal(read_captures(saved)[0].places, read_captures(clean)[0].places)


@pytest.mark.parametrize("encoding", ["gbk", "shift_jis", "utf-16-le"])
def test_a_bvh_keeps_its_joints_names_in_any_encoding(tmp_path, encoding):
    path = write_bvh(tmp_path / "capture.bvh")
    path.write_bytes(path.read_text().replace("mixamorig:LeftHand", "左手首").encode(encoding))
    assert "左手首" in read_captures(path)[0].joints


@pytest.mark.parametrize("gap", ["\n", "\r", " \t ", "\r\n\r\n"])
def test_a_bvh_s_numbers_need_not_stand_a_frame_to_a_line(capture, tmp_path, gap):
    head, frame_time, numbers = re.split(r"(Frame Time: \S+)", capture.read_text())
    (tmp_path / "wrapped.bvh").write_bytes(f"{head}{frame_time}\n{gap.join(numbers.split())}".encode())
    assert np.array_equal(read_captures(tmp_path / "wrapped.bvh")[0].places, read_captures(capture)[0].places)


def test_a_bvh_with_a_brace_that_opens_no_joint_is_refused(tmp_path):
    path = write_bvh(tmp_path / "capture.bvh")
    path.write_text(path.read_text().replace("JOINT", "JIONT", 1))
    with pytest.raises(FileError, match="HIERARCHY is broken"):
        read_captures(path)


@pytest.mark.parametrize("protocol", range(6))
def test_aist_poses_are_read_at_their_own_scale_and_rate(tmp_path, protocol):
    (path := tmp_path / "capture.pkl").write_bytes(
        pickle.dumps(capture_files.smpl_fields() | {"smpl_loss": np.float64(1)}, protocol)
    )
    assert joint_errors(track(), imported(path)).mean() < 0.01


def test_a_pickle_never_runs_what_it_names(tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    (path := tmp_path / "capture.pkl").write_bytes(pickle.dumps(capture_files.smpl_fields() | {"extra": Touch()}))
    with pytest.raises(FileError, match=r"asks to run \w+\.open"):
        read_captures(path)
    np.savez(path := tmp_path / "capture.npz", extra=np.array([Touch()]), **capture_files.smpl_fields())
    assert read_captures(path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("axes", [np.eye(3), 1000 * Z_UP.as_matrix(), np.diag([1, 1, -1]), np.diag([1, -1, -1])])
def test_joint_positions_give_the_same_dance_on_any_axes(tmp_path, axes):
    capture = imported(capture_files.write_positions(tmp_path / "capture.npz", lambda places: places @ axes.T))
    assert limb_errors(capture).mean() < 2
    assert joint_errors(track(), capture).mean() < 0.03


def test_a_vmd_s_legs_follow_their_ik_bones_along_its_curves(tmp_path):
    def key(name, frame, shift, handles=(20, 20, 107, 107)):
        curve = bytes(handle for _ in range(4) for handle in handles for _ in range(4))
        return struct.pack("<15sI7f", name.encode("cp932"), frame, *shift, 0, 0, 0, 1) + curve

    keys = [
        key("センター", 0, (0, -2, 0)),
        key("左足ＩＫ", 0, (0, 0, 0)),
        key("左足ＩＫ", 10, (0, 2, -3), (127, 0, 127, 0)),
    ]
    header = struct.pack("<30s20sI", b"Vocaloid Motion Data 0002", b"", len(keys))
    (path := tmp_path / "step.vmd").write_bytes(header + b"".join(keys))
    places = read_captures(path)[0].places
    np.testing.assert_allclose(places[[0, 10], BONE["leftFoot"]], [(0.085, 0.08, 0), (0.085, 0.24, 0.24)], atol=0.002)
    assert places[5, BONE["leftFoot"], 2] < 0.02
    assert places[0, BONE["rightLowerLeg"], 2] > 0.15


def test_gltf_curves_step_and_bend_under_a_scaled_parent(tmp_path):
    gltf = Gltf()
    gltf.add("nodes", scale=[0.01] * 3, children=[1, 2])
    samplers, keys = [], gltf.accessor(np.array([0.0, 1.0]))
    for kind, values in (("STEP", [0, 100]), ("CUBICSPLINE", [0, 0, 400, 0, 100, 0])):
        gltf.add("nodes", name=kind)
        samplers.append({"input": keys, "output": gltf.accessor(np.outer(values, (1.0, 0, 0))), "interpolation": kind})
    channels = [{"sampler": n, "target": {"node": n + 1, "path": "translation"}} for n in (0, 1)]
    gltf.add("animations", samplers=samplers, channels=channels)
    (path := tmp_path / "capture.glb").write_bytes(gltf.to_bytes())
    np.testing.assert_allclose(read_captures(path)[0].places[[15, 30], 1:, 0], [(0, 1), (1, 1)], atol=1e-4)


def test_real_files_keep_their_limbs_within_five_degrees(shared):
    data = shared / "data"
    files = [*data.glob("formats/bvh/*"), *data.glob("formats/smpl/*"), data / "formats/vmd/tokino_kakera.vmd"]
    for file in [*files, data / "mocap/aist/aist_demo.npz", data / "mocap/paired/chacha_04.npz"]:
        assert limb_errors(imported(file)).mean() < 5, file
