"""Captures saved from NumPy: SMPL poses as AIST++ and AMASS have them, and joint positions."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from tokenize import TokenError

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.capture import Capture, check_size
from banwu.motion.formats.faces import face_channels
from banwu.motion.formats.humanoid import JOINTS, finger_bones
from banwu.motion.formats.own_skeleton import on_our_skeleton
from banwu.motion.formats.plain_pickle import load_plain
from banwu.motion.skeleton import SIDES
from banwu.zips import read_member

AIST_FPS = 60
LARGEST_UNPACKED = 512 << 20  # bytes

# SMPL's joints in its order, by our names. Its rest is a T-pose on our axes, so our skeleton can wear its turns.
_SMPL = [
    "hips", "leftUpperLeg", "rightUpperLeg", "spine", "leftLowerLeg", "rightLowerLeg", "chest", "leftFoot",
    "rightFoot", "upperChest", "leftToes", "rightToes", "neck", "leftShoulder", "rightShoulder", "head",
    "leftUpperArm", "rightUpperArm", "leftLowerArm", "rightLowerArm", "leftHand", "rightHand",
]  # fmt: skip
_COCO = [
    "nose", "leftEye", "rightEye", "leftEar", "rightEar", "leftShoulder", "rightShoulder", "leftElbow", "rightElbow",
    "leftWrist", "rightWrist", "leftHip", "rightHip", "leftKnee", "rightKnee", "leftAnkle", "rightAnkle",
]  # fmt: skip
_PALMS = ["leftPalm", "rightPalm"]
_FINGERS = [
    bone
    for side in SIDES
    for finger in ("Index", "Middle", "Little", "Ring", "Thumb")
    for bone in finger_bones(side, finger)
]
_UNNAMED = {17: _COCO, 22: _SMPL, 24: _SMPL + _PALMS}  # the usual joints, by their number
# By the numbers in a pose: the body alone, SMPL, SMPL-H and SMPL-X.
_LAYOUTS = {
    66: _SMPL,
    72: _SMPL + _PALMS,
    156: _SMPL + _FINGERS,
    165: [*_SMPL, "jaw", "leftEye", "rightEye", *_FINGERS],
}
_OPEN_JAW = 0.35  # radians, of a mouth that is wide open
_SMPL_LEG = 0.815 / 0.77  # the mean SMPL body's leg over ours

_POSES, _TRAVEL = ("smpl_poses", "poses", "pose"), ("smpl_trans", "trans", "transl", "root_trans")
_RATES = ("fps", "frame_rate", "framerate", "mocap_framerate", "mocap_frame_rate")
_NAMES = ("joint_names", "names", "joints", "labels", "markers")
_PLACES = ("positions", "joints", "joint_positions", "keypoints3d_optim", "keypoints3d", "points")


def read_npz(content: bytes) -> list[Capture]:
    fields, room = {}, LARGEST_UNPACKED
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.infolist():
                room -= member.file_size
                if room < 0:
                    raise ValueError(f"it unpacks to more than {LARGEST_UNPACKED >> 20} MB")
                fields[member.filename.removesuffix(".npy")] = _array(read_member(archive, member, member.file_size))
    except zipfile.BadZipFile as error:
        raise ValueError(f"it is no .npz archive: {error}") from error
    return _captures_in(fields)


def read_pickle(content: bytes) -> list[Capture]:
    try:
        fields = load_plain(content)
    except ValueError as error:
        raise ValueError(f"it is no pickle of plain arrays: {error}") from error
    return _captures_in(fields)


def _array(content: bytes) -> np.ndarray | None:
    """None for an array of objects, which only a pickle's code could build."""
    try:
        return np.load(io.BytesIO(content), allow_pickle=False)
    except (ValueError, SyntaxError, TokenError):  # its header is read as Python
        return None


def _captures_in(fields: Mapping[str, np.ndarray | None]) -> list[Capture]:
    arrays = {key.lower(): value for key, value in fields.items() if isinstance(value, np.ndarray)}

    def find(keys: tuple[str, ...], kinds: str = "fiu") -> np.ndarray | None:
        return next((arrays[key] for key in keys if key in arrays and arrays[key].dtype.kind in kinds), None)

    def number(*keys: str) -> float | None:
        value = find(keys)
        return None if value is None else float(value.flat[0])

    fps = number(*_RATES) or (AIST_FPS if arrays.keys() & {"smpl_poses", "keypoints3d"} else None)
    poses = find(_POSES)
    if poses is not None:
        check_size(len(poses), len(JOINTS), fps)
        travel = find(_TRAVEL)
        scale = (number("smpl_scaling") or 1) * _SMPL_LEG
        capture = _smpl(poses, np.zeros(3) if travel is None else travel.reshape(-1, 3) / scale, fps)
    else:
        shaped = tuple(key for key in (*_PLACES, *arrays) if key in arrays and arrays[key].shape[2:] == (3,))
        points = find(shaped)
        if points is None:
            raise ValueError(f"it has neither SMPL poses nor positions [frames, joints, 3], only {', '.join(arrays)}")
        check_size(len(points), points.shape[1], fps)
        places = points.astype(np.float32)
        at_origin = ~places.any(2)  # where trackers put what they have lost; a root may stay there throughout
        places[at_origin & ~at_origin.all(0)] = np.nan
        capture = Capture(_joint_names(find(_NAMES, "US"), points.shape[1]), places, fps)
    return [replace(capture, start=number("start"), tempo=number("bpm", "tempo"))]


def _joint_names(names: np.ndarray | None, count: int) -> tuple[str, ...]:
    if names is None:
        return tuple(_UNNAMED.get(count) or map(str, range(count)))
    if names.shape != (count,):
        raise ValueError(f"it names {names.size} joints and has positions for {count}")
    return tuple(names.astype(str).tolist())


def _smpl(poses: np.ndarray, travel: np.ndarray, fps: float | None) -> Capture:
    vectors = poses.reshape(len(poses), -1).astype(np.float32)
    if vectors.shape[1] not in _LAYOUTS:
        raise ValueError(f"its poses have {vectors.shape[1]} numbers a frame, and SMPL's axis-angles have 72")
    named = dict(zip(_LAYOUTS[vectors.shape[1]], vectors.reshape(len(poses), -1, 3).swapaxes(0, 1), strict=True))
    turns = {name: q.about(q.unit(each), q.length(each)[..., 0]) for name, each in named.items() if name in JOINTS}
    face = face_channels({"jawOpen": named["jaw"][:, 0] / _OPEN_JAW}) if "jaw" in named else {}
    return replace(on_our_skeleton(turns, np.broadcast_to(travel, (len(poses), 3)), fps), face=face)
