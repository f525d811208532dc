"""MikuMikuDance motion: Japanese bone names, a left-handed stage in units of 8 cm, and an A-pose for its rest."""

import struct
from pathlib import Path
from typing import BinaryIO

import numpy as np

from banwu.motion.formats.humanoid import FINGERS, JOINTS, MIRROR, finger_bones, joint_rotations, rest_positions
from banwu.motion.kinematics import forward
from banwu.motion.quaternion import IDENTITY, Z, about, inverse, multiply, nearest, unit
from banwu.motion.skeleton import BONE, CHANNEL
from banwu.motion.track import Track

FPS = 30  # the format has no other rate; players draw 60 a second between the keys
UNITS = np.array([1, 1, -1]) / 0.08  # from metres
HANDEDNESS = np.array([-1, -1, 1, 1])
ARM_SLOPE = np.radians(35)  # below level at rest; standard models have from 30° to 40°

PREFIXES = {"left": "左", "right": "右"}
_PLAIN = {"Shoulder": "肩", "UpperLeg": "足", "LowerLeg": "ひざ", "Foot": "足首", "Toes": "足先EX"}
_SLOPED = {"LowerArm": "ひじ", "Hand": "手首"}
_FINGERS = dict(zip(FINGERS, ("親指", "人指", "中指", "薬指", "小指"), strict=True))
_CURVE = [20] * 8 + [107] * 8  # the Bézier handles of a straight line, which a key repeats in four shifted rows
_LINEAR = [byte for shift in range(4) for byte in _CURVE[shift:] + [0] * shift]
_STAMP = [("name", "S15"), ("frame", "<u4")]
_BONE_KEY = np.array([(b"", 0, 0, _LINEAR)], [*_STAMP, ("value", "<f4", 7), ("curve", "u1", 64)])  # blank ones
_MORPH_KEY = np.array([(b"", 0, 0)], [*_STAMP, ("value", "<f4", (1,))])


def write_vmd(track: Track, path: Path) -> None:
    """The track must be at `FPS`."""
    solvers = [f"{side}{part}ＩＫ".encode("cp932") for side in PREFIXES.values() for part in ("足", "つま先")]
    with path.open("wb") as file:
        file.write(struct.pack("<30s20s", b"Vocaloid Motion Data 0002", b"banwu"))
        _write_keys(file, _bones(track), _BONE_KEY)
        _write_keys(file, _morphs(track), _MORPH_KEY)
        file.write(struct.pack("<3I", 0, 0, 0))  # cameras, lights and shadows
        file.write(struct.pack("<II?I", 1, 0, True, len(solvers)))  # at frame 0 the model shows, with its leg IK off
        file.write(b"".join(struct.pack("<20s?", name, False) for name in solvers))


def finger_names(side: str) -> dict[str, str]:
    """Our finger bones by MMD's names."""
    names: dict[str, str] = {}
    for finger, name in _FINGERS.items():
        numbers = "０１２" if finger == "Thumb" else "１２３"
        names |= zip((PREFIXES[side] + name + number for number in numbers), finger_bones(side, finger), strict=True)
    return names


def _bones(track: Track) -> dict[str, np.ndarray]:
    """Each bone's [frames, 7]: how far it has moved from its rest, and its rotation."""
    positions, world = forward(track)
    own = dict(zip(JOINTS, joint_rotations(track).swapaxes(0, 1), strict=True))
    rest = rest_positions(JOINTS)

    def moved(bone: str) -> np.ndarray:
        return positions[:, BONE[bone]] - rest[bone]

    # Both halves of the body hang from the waist, and the back has one bone fewer: it takes the chord of our two.
    spine, chest, upper_chest = (world[:, BONE[bone]] for bone in ("spine", "chest", "upperChest"))
    back = unit(spine + nearest(chest, spine))
    shifts = {"センター": moved("spine")}
    turns = {"下半身": own["hips"], "上半身": back, "上半身2": multiply(inverse(back), upper_chest)}
    turns |= {"首": own["neck"], "頭": own["head"]}
    for side, prefix in PREFIXES.items():
        slope = about(Z, -ARM_SLOPE * MIRROR[side][0]).astype(np.float32)
        turns |= {prefix + name: own[side + part] for part, name in _PLAIN.items()}
        turns[prefix + "腕"] = multiply(own[side + "UpperArm"], inverse(slope))
        sloped = {prefix + name: side + part for part, name in _SLOPED.items()}
        sloped |= finger_names(side)
        turns |= {name: multiply(multiply(slope, own[bone]), inverse(slope)) for name, bone in sloped.items()}
        # For players that ignore the switch and solve the legs anyway.
        shifts[prefix + "足ＩＫ"], turns[prefix + "足ＩＫ"] = moved(side + "Foot"), world[:, BONE[side + "Foot"]]

    still, straight = np.zeros((len(track), 3)), np.tile(IDENTITY, (len(track), 1))
    return {
        name: np.hstack([shifts.get(name, still) * UNITS, turns.get(name, straight) * HANDEDNESS], dtype=np.float32)
        for name in shifts | turns
    }


def _morphs(track: Track) -> dict[str, np.ndarray]:
    left, right, smile, mouth = (
        track.channels[:, [CHANNEL[name]]] for name in ("leftBlink", "rightBlink", "smile", "mouth")
    )
    both = np.minimum(left, right)
    return {"まばたき": both, "ウィンク": left - both, "ウィンク右": right - both, "にやり": smile, "あ": mouth}


def _write_keys(file: BinaryIO, curves: dict[str, np.ndarray], blank: np.ndarray) -> None:
    """One curve at a time: a medley's keys come to 300 MB."""
    frames = {name: _keyed(values) for name, values in curves.items()}
    file.write(struct.pack("<I", sum(map(len, frames.values()))))
    for name, keyed in frames.items():
        keys = blank.repeat(len(keyed))
        keys["name"], keys["frame"], keys["value"] = name.encode("cp932"), keyed, curves[name][keyed]
        file.write(keys.tobytes())


def _keyed(values: np.ndarray) -> np.ndarray:
    """Every frame, but for those in the middle of a hold: most fingers are still most of the time."""
    changes = np.pad((values[1:] != values[:-1]).any(axis=1), 1, constant_values=True)
    return np.flatnonzero(changes[1:] | changes[:-1])
