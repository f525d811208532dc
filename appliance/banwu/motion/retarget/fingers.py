"""From a capture's fingers to the mix of our hand shapes that bends them most alike."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import combinations

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.capture import Capture
from banwu.motion.formats.humanoid import JOINTS, finger_bones, joint_rotations
from banwu.motion.formats.own_skeleton import on_our_skeleton
from banwu.motion.retarget.bones import joints_by_name
from banwu.motion.skeleton import BONES, CHANNEL, CHANNELS, HAND_SHAPES, SIDES
from banwu.motion.track import Track

# The thumb is left out: rigs differ most in it, and the other four tell our shapes apart.
_FINGER_NAMES = {
    "Index": re.compile("index|人指|人差指|食指"),
    "Middle": re.compile("mid|中指"),
    "Ring": re.compile("ring|薬指|无名指"),
    "Little": re.compile("little|pinky|pinkie|小指"),
}
_NO_FINGER = re.compile("carpal|inhand|palm|foot")  # bones inside the palm, and MediaPipe's "foot index"
_NUMBERED = re.compile(r"finger(\d)\d?$", re.IGNORECASE)  # as 3ds Max has them: Finger1, Finger11 and Finger12
MIX_STEPS = 10  # from one shape to another
UNPOSED = np.radians(12)  # fingers that are never bent by more than this were left as the model has them
FRAMES_AT_ONCE = 4096


def hand_channels(capture: Capture, bones: Mapping[str, int]) -> dict[str, np.ndarray]:
    """[frames] for each shape of each hand whose four fingers the capture has and uses."""
    channels: dict[str, np.ndarray] = {}
    for side in SIDES:
        fingers = _finger_joints(capture, bones, side)
        if fingers is None:
            continue
        bends = _bends(capture.places[:, bones[side + "Hand"]], capture.places[:, fingers], side)
        if _is_posed(bends, capture, bones[side + "Hand"], fingers, side):
            channels |= zip((side + shape for shape in HAND_SHAPES), _nearest_mixes(bends).T, strict=True)
    return channels


def _finger_joints(capture: Capture, bones: Mapping[str, int], side: str) -> np.ndarray | None:
    """[4 fingers, 3]: each one's knuckle and the two joints after it."""
    of_hand = _joints_of_hand(capture, bones[side + "Hand"], side)
    children = {parent: joint for joint, parent in enumerate(capture.parents)}
    fingers = []
    for number, (finger, pattern) in enumerate(_FINGER_NAMES.items(), 1):
        listed = [bones[bone] for bone in finger_bones(side, finger) if bone in bones]
        named = [joint for joint, name in of_hand if pattern.search(name)]
        numbered = [joint for joint, _ in of_hand if _number(capture.joints[joint]) == number]
        chain = listed or named or numbered
        if len(chain) == 2 and chain[-1] in children:
            chain.append(children[chain[-1]])
        if len(chain) < 3:
            return None
        fingers.append(chain[:3])
    return np.array(fingers)


def _joints_of_hand(capture: Capture, wrist: int, side: str) -> list[tuple[int, str]]:
    """In order, with their bare names, and without the bones inside the palm."""
    below = {wrist}
    for joint, parent in enumerate(capture.parents):
        if parent in below:
            below.add(joint)
    found = []
    for (own_side, name), joints in joints_by_name(capture.joints).items():
        if not _NO_FINGER.search(name):
            found += [(joint, name) for joint in joints if (joint in below if capture.parents else own_side == side)]
    return sorted(found)


def _number(name: str) -> int | None:
    found = _NUMBERED.search(name)
    return int(found[1]) if found else None


def _bends(wrist: np.ndarray, fingers: np.ndarray, side: str) -> np.ndarray:
    """[frames, 8] from places [frames, 4, 3, 3]: radians that each knuckle and each middle joint bends to the palm."""
    knuckles = fingers[:, :, 0]
    along = q.unit(knuckles.mean(1) - wrist)[:, None]
    across = (knuckles[:, 0] - knuckles[:, -1])[:, None]
    palm = q.unit(np.cross(along, across)) * (1 if side == "left" else -1)
    first, second = q.unit(fingers[:, :, 1] - knuckles), q.unit(fingers[:, :, 2] - fingers[:, :, 1])
    knuckle = np.arctan2(q.dot(first, palm), q.dot(first, along))
    middle = np.arccos(np.clip(q.dot(first, second), -1, 1))
    return np.concatenate([knuckle, middle], 1)[..., 0]


def _is_posed(bends: np.ndarray, capture: Capture, wrist: int, fingers: np.ndarray, side: str) -> bool:
    at_rest = np.zeros(1)
    if capture.rest is not None:
        at_rest = _bends(capture.rest[None, wrist], capture.rest[None, fingers], side)
    return bool((np.abs(bends - at_rest) > UNPOSED).any())


def _nearest_mixes(bends: np.ndarray) -> np.ndarray:
    """[frames, HAND_SHAPES]. Where a marker is lost, the hand is relaxed."""
    mixes, theirs = _mixes()
    nearest = []
    for first in range(0, len(bends), FRAMES_AT_ONCE):
        costs = (theirs**2).sum(1) - 2 * bends[first : first + FRAMES_AT_ONCE] @ theirs.T
        nearest.append(np.nan_to_num(costs).argmin(1))
    return mixes[np.concatenate(nearest)]


@cache
def _mixes() -> tuple[np.ndarray, np.ndarray]:
    """Every step between two shapes [mixes, HAND_SHAPES], the relaxed hand first; and how each bends our own hand."""
    shapes = np.eye(len(HAND_SHAPES) + 1, dtype=np.float32)[:, 1:]
    mixes = np.concatenate([np.linspace(a, b, MIX_STEPS + 1) for a, b in combinations(shapes, 2)])
    channels = np.zeros((len(mixes), len(CHANNELS)), np.float32)
    channels[:, [CHANNEL["left" + shape] for shape in HAND_SHAPES]] = mixes
    track = Track(np.tile(q.IDENTITY, (len(mixes), len(BONES), 1)), np.zeros((len(mixes), 3)), channels)
    hand = on_our_skeleton(dict(zip(JOINTS, joint_rotations(track).swapaxes(0, 1), strict=True)), track.hips, None)
    fingers = [[hand.joints.index(bone) for bone in finger_bones("left", finger)] for finger in _FINGER_NAMES]
    return mixes, _bends(hand.places[:, hand.joints.index("leftHand")], hand.places[:, fingers], "left")
