"""MikuMikuDance motion. The file has no skeleton, so ours wears it: a standard model has nearly our proportions."""

import struct
import unicodedata

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.capture import Capture, articulate, check_size, repeated_pose
from banwu.motion.formats.humanoid import JOINTS, MIRROR, rest_positions
from banwu.motion.formats.vmd import ARM_SLOPE, FPS, HANDEDNESS, PREFIXES, UNITS
from banwu.motion.kinematics import two_bone
from banwu.motion.skeleton import BONE, BONES, OFFSETS, PARENTS

_KEY = np.dtype([("name", "S15"), ("frame", "<u4"), ("value", "<f4", 7), ("curve", "u1", 64)])
_OTHER_KEY_BYTES = (23, 61, 28, 9)  # of the sections that follow the bones: morphs, cameras, lights and shadows
_REST = rest_positions(JOINTS)
_CENTRE = np.array([0, 0.64, 0])  # metres: where a standard model's centre bone turns


def read_vmd(content: bytes) -> list[Capture]:
    if not content.startswith(b"Vocaloid Motion Data"):
        raise ValueError("it is no MikuMikuDance motion")
    start = 50 if content[21:25] == b"0002" else 40
    keys = np.frombuffer(content, _KEY, struct.unpack_from("<I", content, start)[0], start + 4)
    curves = _Curves(keys)
    if not curves.keys.keys() & {"センター", "上半身", "左腕", "右腕"}:
        raise ValueError("it moves no body: it is for a camera, a face or a prop")
    solved = _solvers_on(content, start + 4 + keys.nbytes, curves.frames)

    floor_turn, waist_turn = curves.turn("全ての親"), curves.turn("全ての親", "センター", "グルーブ")
    centre = _CENTRE + curves.shift("センター") + q.rotate(curves.turn("センター"), curves.shift("グルーブ"))
    waist = curves.shift("全ての親") + q.rotate(floor_turn, centre) + q.rotate(waist_turn, _REST["spine"] - _CENTRE)
    waist_turn = q.multiply(waist_turn, curves.turn("腰"))
    hips, lower_back = (q.multiply(waist_turn, curves.turn(half)) for half in ("下半身", "上半身"))
    turns = repeated_pose(np.tile(q.IDENTITY, (len(BONES), 1)), len(curves.frames))
    own = {"hips": hips, "spine": q.multiply(q.inverse(hips), lower_back), "upperChest": curves.turn("上半身2")}
    own |= {"neck": curves.turn("首"), "head": curves.turn("頭")}
    pelvis = waist - q.rotate(hips, OFFSETS[BONE["spine"]])
    for side, prefix in PREFIXES.items():
        own |= _arm(curves, side, prefix)
        leg = [curves.turn(prefix + part) for part in ("足", "ひざ", "足首")]
        solving = solved.get(prefix + "足IK", np.array(True))
        if solving.any() and curves.drives_foot(prefix):
            socket = pelvis + q.rotate(hips, OFFSETS[BONE[side + "UpperLeg"]])
            ankle = _REST[side + "Foot"] + curves.shift(prefix + "足IK親") + curves.shift(prefix + "足IK")
            reach = curves.shift("全ての親") + q.rotate(floor_turn, ankle) - socket
            foot = q.multiply(floor_turn, curves.turn(prefix + "足IK親", prefix + "足IK"))
            leg = list(np.where(solving[..., None], _reach(hips, leg[0], reach, foot), leg))
        own |= zip((side + part for part in ("UpperLeg", "LowerLeg", "Foot")), leg, strict=True)
    for bone, turn in own.items():
        turns[:, BONE[bone]] = turn
    offsets = repeated_pose(OFFSETS, len(turns))
    offsets[:, 0] = pelvis
    places, world = articulate(PARENTS, offsets, turns)
    return [Capture(BONES, places, FPS, world, np.array([_REST[bone] for bone in BONES]), PARENTS, up=q.Y)]


class _Curves:
    """Each bone's keys, sampled at every frame on our axes. A bone with no keys rests."""

    def __init__(self, keys: np.ndarray) -> None:
        spellings, spelling_of = np.unique(keys["name"], return_inverse=True)
        names, name_of = np.unique([_name(spelling) for spelling in spellings], return_inverse=True)
        bones = name_of[spelling_of]
        frames = int(keys["frame"].max(initial=0)) + 1
        check_size(frames, len(BONES), FPS)
        self.frames = np.arange(frames)
        by_bone = np.split(keys[bones.argsort(kind="stable")], np.bincount(bones).cumsum())
        self.keys = dict(zip(names.tolist(), by_bone, strict=False))

    def drives_foot(self, prefix: str) -> bool:
        """A motion made for forward kinematics may leave IK on, and count on its user to switch it off."""
        return len(self.keys.get(prefix + "足IK", ())) > 1 or len(self.keys.get(prefix + "ひざ", ())) < 2

    def shift(self, bone: str) -> np.ndarray:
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
        keys = self.keys.get(bone, np.zeros(1, _KEY))
        keys = keys[np.unique(keys["frame"], return_index=True)[1]]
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


def _name(spelling: bytes) -> str:
    return unicodedata.normalize("NFKC", spelling.partition(b"\0")[0].decode("cp932", "replace"))


def _arm(curves: _Curves, side: str, prefix: str) -> dict[str, np.ndarray]:
    slope = q.about(q.Z, -ARM_SLOPE * MIRROR[side][0])
    collar, upper, lower, hand = (
        curves.turn(*(prefix + bone for bone in chain))
        for chain in (["肩"], ["腕", "腕捩"], ["ひじ", "手捩"], ["手首"])
    )
    lower, hand = (q.multiply(q.multiply(q.inverse(slope), turn), slope) for turn in (lower, hand))
    turns = {"Shoulder": collar, "UpperArm": q.multiply(upper, slope), "LowerArm": lower, "Hand": hand}
    return {side + part: turn for part, turn in turns.items()}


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
