"""MikuMikuDance motion. The file has no skeleton, so ours wears it: a standard model has nearly our proportions."""

import struct
import unicodedata
from dataclasses import replace

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.capture import Capture, check_size
from banwu.motion.formats.faces import MOST_MORPHS, face_channels, moves_the_face
from banwu.motion.formats.humanoid import JOINTS, MIRROR, rest_positions
from banwu.motion.formats.own_skeleton import on_our_skeleton
from banwu.motion.formats.vmd import ARM_SLOPE, FPS, HANDEDNESS, PREFIXES, UNITS, finger_names
from banwu.motion.kinematics import two_bone
from banwu.motion.skeleton import BONE, OFFSETS

_KEY = np.dtype([("name", "S15"), ("frame", "<u4"), ("value", "<f4", 7), ("curve", "u1", 64)])
_MORPH_KEY = np.dtype([("name", "S15"), ("frame", "<u4"), ("weight", "<f4")])
_OTHER_KEY_BYTES = (23, 61, 28, 9)  # of the sections that follow the bones: morphs, cameras, lights and shadows
_REST = rest_positions(JOINTS)
_CENTRE = np.array([0, 0.64, 0])  # metres
# The bones that carry the whole trunk, from the floor up, and where a standard model has each.
_CARRIERS = {
    "全ての親": np.zeros(3),
    "センター": _CENTRE,
    "センター2": _CENTRE,
    "グルーブ": _CENTRE,
    "グルーブ2": _CENTRE,
    "腰": _REST["hips"],
}


def read_vmd(content: bytes) -> list[Capture]:
    if not content.startswith(b"Vocaloid Motion Data"):
        raise ValueError("it is no MikuMikuDance motion")
    start = 50 if content[21:25] == b"0002" else 40
    keys = np.frombuffer(content, _KEY, struct.unpack_from("<I", content, start)[0], start + 4)
    curves = _Curves(keys)
    if not curves.keys.keys() & {"センター", "上半身", "左腕", "右腕"}:
        raise ValueError("it moves no body: it is for a camera, a face or a prop")
    solved = _solvers_on(content, start + 4 + keys.nbytes, curves.frames)

    turns, pelvis = _trunk(curves)
    for side, prefix in PREFIXES.items():
        turns |= _arm(curves, side, prefix)
        turns |= _leg(curves, side, turns["hips"], pelvis, solved.get(prefix + "足IK", np.array(True)))
    face = face_channels(_morphs(content, start + 4 + keys.nbytes, curves.frames))
    return [replace(on_our_skeleton(turns, pelvis, FPS), up=q.Y, face=face)]


class _Curves:
    """Each bone's keys, sampled at every frame on our axes. A bone with no keys rests."""

    def __init__(self, keys: np.ndarray) -> None:
        frames = int(keys["frame"].max(initial=0)) + 1
        check_size(frames, len(JOINTS), FPS)
        self.frames = np.arange(frames)
        self.keys = _by_name(keys)

    def drives_foot(self, prefix: str) -> bool:
        """A motion made for forward kinematics may leave IK on, and count on its user to switch it off."""
        is_keyed = any(len(self.keys.get(prefix + bone, ())) > 1 for bone in ("足IK", "足IK親"))
        return is_keyed or len(self.keys.get(prefix + "ひざ", ())) < 2

    def shift(self, bone: str) -> np.ndarray:
        if bone not in self.keys:
            return np.zeros((len(self.frames), 3))
        a, b, share = self._between(bone, slice(0, 3))
        return (a[:, :3] + share * (b - a)[:, :3]) / UNITS

    def turn(self, *bones: str) -> np.ndarray:
        """Of a chain of bones, from the parent down."""
        total = np.tile(q.IDENTITY, (len(self.frames), 1))
        for bone in filter(self.keys.__contains__, bones):
            a, b, share = self._between(bone, slice(3, 4))
            a, b = (np.where(key[:, 3:].any(1, keepdims=True), key[:, 3:], q.IDENTITY) for key in (a, b))
            total = q.multiply(total, q.slerp(a, q.nearest(b, a), share) * HANDEDNESS)
        return total

    def _between(self, bone: str, curves: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The keys' values on either side of each frame, and how far along the Bézier curves it is."""
        keys = _in_order(self.keys[bone])
        at = np.interp(self.frames, keys["frame"], np.arange(len(keys)))
        a, b = keys[at.astype(int)], keys[np.ceil(at).astype(int)]
        # Each curve has a row of its own; in the first, MMD overwrites two of the others' bytes with flags.
        x1, y1, x2, y2 = np.moveaxis(b["curve"].reshape(-1, 4, 4, 4)[:, curves, :, 0] / 127, 2, 0)
        along = np.full(x1.shape, 0.5)
        for halving in range(2, 13):
            along -= np.sign(_bezier(x1, x2, along) - (at % 1)[:, None]) / 2**halving
        return a["value"], b["value"], _bezier(y1, y2, along)


def _bezier(first: np.ndarray, second: np.ndarray, along: np.ndarray) -> np.ndarray:
    return along * (3 * (1 - along) * ((1 - along) * first + along * second) + along * along)


def _by_name(keys: np.ndarray) -> dict[str, np.ndarray]:
    spellings, spelling_of = np.unique(keys["name"], return_inverse=True)
    names, name_of = np.unique([_name(spelling) for spelling in spellings], return_inverse=True)
    owners = name_of[spelling_of]
    groups = np.split(keys[owners.argsort(kind="stable")], np.bincount(owners).cumsum())
    return dict(zip(names.tolist(), groups, strict=False))


def _in_order(keys: np.ndarray) -> np.ndarray:
    return keys[np.unique(keys["frame"], return_index=True)[1]]


def _name(spelling: bytes) -> str:
    return unicodedata.normalize("NFKC", spelling.partition(b"\0")[0].decode("cp932", "replace"))


def _trunk(curves: _Curves) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Our bones' turns, and the place of the hips. Both halves of MMD's body hang from the small of the back."""
    place, turn, pivot = np.zeros(3), q.IDENTITY, np.zeros(3)
    for bone, at in _CARRIERS.items():
        place = place + q.rotate(turn, at - pivot + curves.shift(bone))
        turn, pivot = q.multiply(turn, curves.turn(bone)), at
    back = place + q.rotate(turn, _REST["spine"] - pivot)
    hips, lower_back = (q.multiply(turn, curves.turn(half)) for half in ("下半身", "上半身"))
    turns = {
        "hips": hips,
        "spine": q.multiply(q.inverse(hips), lower_back),
        "chest": curves.turn("上半身1"),
        "upperChest": curves.turn("上半身2", "上半身3"),
        "neck": curves.turn("首"),
        "head": curves.turn("頭"),
    }
    return turns, back - q.rotate(hips, OFFSETS[BONE["spine"]])


def _arm(curves: _Curves, side: str, prefix: str) -> dict[str, np.ndarray]:
    """肩P shrugs: it turns the collar, and the model's 肩C turns the arm back by as much."""
    slope = q.about(q.Z, -ARM_SLOPE * MIRROR[side][0])
    upper = q.multiply(q.inverse(curves.turn(prefix + "肩P")), curves.turn(prefix + "腕", prefix + "腕捩"))
    sloped = {
        side + "LowerArm": curves.turn(prefix + "ひじ", prefix + "手捩"),
        side + "Hand": curves.turn(prefix + "手首"),
    }
    fingers = {unicodedata.normalize("NFKC", name): bone for name, bone in finger_names(side).items()}
    sloped |= {bone: curves.turn(name) for name, bone in fingers.items() if name in curves.keys}
    turns = {bone: q.multiply(q.multiply(q.inverse(slope), turn), slope) for bone, turn in sloped.items()}
    turns[side + "Shoulder"] = curves.turn(prefix + "肩P", prefix + "肩")
    turns[side + "UpperArm"] = q.multiply(upper, slope)
    return turns


def _leg(
    curves: _Curves, side: str, hips: np.ndarray, pelvis: np.ndarray, solving: np.ndarray
) -> dict[str, np.ndarray]:
    """The model's 腰キャンセル turns each thigh back by as much as 腰 turns the pelvis."""
    prefix = PREFIXES[side]
    thigh = q.multiply(q.inverse(curves.turn("腰")), curves.turn(prefix + "足"))
    leg = [thigh, curves.turn(prefix + "ひざ"), curves.turn(prefix + "足首")]
    if solving.any() and curves.drives_foot(prefix):
        under_ankle = _REST[side + "Foot"] * (1, 0, 1)  # where 足IK親 turns
        from_parent = _REST[side + "Foot"] - under_ankle + curves.shift(prefix + "足IK")
        ankle = under_ankle + curves.shift(prefix + "足IK親") + q.rotate(curves.turn(prefix + "足IK親"), from_parent)
        socket = pelvis + q.rotate(hips, OFFSETS[BONE[side + "UpperLeg"]])
        reach = curves.shift("全ての親") + q.rotate(curves.turn("全ての親"), ankle) - socket
        foot = curves.turn("全ての親", prefix + "足IK親", prefix + "足IK")
        leg = list(np.where(solving[..., None], _reach(hips, thigh, reach, foot), leg))
    return dict(zip((side + part for part in ("UpperLeg", "LowerLeg", "Foot")), leg, strict=True))


def _morphs(content: bytes, at: int, frames: np.ndarray) -> dict[str, np.ndarray]:
    """The weights of the morphs that move the face, which run straight from key to key."""
    section = memoryview(content)[at + 4 :]
    count = min(int.from_bytes(content[at : at + 4], "little"), len(section) // _MORPH_KEY.itemsize)
    by_name = _by_name(np.frombuffer(section, _MORPH_KEY, count))
    wanted = [(name, _in_order(keys)) for name, keys in by_name.items() if moves_the_face(name)][:MOST_MORPHS]
    return {name: np.interp(frames, keys["frame"], keys["weight"]).astype(np.float32) for name, keys in wanted}


def _reach(hips: np.ndarray, keyed_thigh: np.ndarray, reach: np.ndarray, foot: np.ndarray) -> np.ndarray:
    """The thigh's, knee's and ankle's turns. As in MMD, the thigh's own keys only say which way the knee points."""
    hinge = q.rotate(q.multiply(hips, keyed_thigh), q.X)
    thigh, knee = two_bone(reach, np.cross(reach, hinge), OFFSETS[BONE["leftLowerLeg"]], OFFSETS[BONE["leftFoot"]], q.Z)
    return np.stack([q.multiply(q.inverse(hips), thigh), knee, q.multiply(q.inverse(q.multiply(thigh, knee)), foot)])


def _solvers_on(content: bytes, at: int, frames: np.ndarray) -> dict[str, np.ndarray]:
    """In which frames each IK bone is on. Older files end before this section, and then all are."""
    on: dict[str, np.ndarray] = {}
    for size in _OTHER_KEY_BYTES:
        at += 4 + size * int.from_bytes(content[at : at + 4], "little")
    count, at, switches = int.from_bytes(content[at : at + 4], "little"), at + 4, []
    for _ in range(count):
        frame, _shown, solvers = struct.unpack_from("<I?I", content, at)
        states = struct.iter_unpack("<20s?", content[at + 9 : at + 9 + 21 * solvers])
        switches += [(frame, _name(name), state) for name, state in states]
        at += 9 + 21 * solvers
    for frame, name, state in sorted(switch for switch in switches if switch[1] in ("左足IK", "右足IK")):
        on.setdefault(name, np.ones(len(frames), bool))[frame:] = state
    return on
