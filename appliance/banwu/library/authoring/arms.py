"""The `arms` row. A cell is `pose` for both arms or `left/right`; `pose:shape` gives the hand another shape.

Each key is solved to joint rotations, and those are what is interpolated, so that hands travel in arcs. The right arm
is worked out as a left one, and mirrored.
"""

from dataclasses import dataclass

import numpy as np

from banwu.library.authoring.curves import Feel, delayed, sprung, through
from banwu.library.authoring.move_file import ArmPose, Names
from banwu.library.authoring.rows import Keyframe
from banwu.motion import quaternion as q
from banwu.motion.kinematics import two_bone
from banwu.motion.rig import TURN, Rig
from banwu.motion.skeleton import BONE, CHANNEL, HAND_SHAPES, OFFSETS, SIDES

COLLAR_LIFT, COLLAR_REACH = 0.65, -0.35  # radians a metre that the wrist is above, and ahead of, the shoulder
LEAST_BEND, MOST_BEND = np.radians(9), np.radians(150)  # of an elbow
UPPER_LAG, FOREARM_LAG = -0.19, -0.06  # counts; the elbow leads
SIDE_LAG = (-0.025, 0.025)  # counts; no dancer's arms are in perfect step

_DIRECTIONS = Names({"out": q.X, "in": -q.X, "up": q.Y, "down": -q.Y, "front": q.Z, "back": -q.Z})
_SHAPES = Names(zip(["relaxed", *map(str.lower, HAND_SHAPES)], np.eye(len(HAND_SHAPES) + 1)[:, 1:], strict=True))
# 兰花指: a long hand whose middle fingers dip towards the thumb. As a mix of the other shapes, it needs no channel
# of its own. Any more of `horns` would be taken for the sign of a rock fan.
_SHAPES["orchid"] = 0.35 * _SHAPES["horns"] + 0.55 * _SHAPES["open"] + 0.1 * _SHAPES["heart"]
_SPINE = ("spine", "chest", "upperChest")
_UPPER_CHEST = OFFSETS[[0, *(BONE[bone] for bone in _SPINE)]].sum(0)
_COLLAR, _SHOULDER, _UPPER, _FOREARM = (OFFSETS[BONE["left" + p]] for p in ("Shoulder", "UpperArm", "LowerArm", "Hand"))


@dataclass(frozen=True)
class Arm:
    """One arm's keys."""

    right: bool
    times: np.ndarray
    poses: list[ArmPose]
    shapes: np.ndarray  # [keys, HAND_SHAPES]

    @staticmethod
    def read(keys: list[Keyframe], right: bool, named: Names[ArmPose]) -> "Arm":
        poses, shapes = [], []
        for key in keys:
            left_cell, _, right_cell = key.cell.partition("/")
            name, _, shape = (right_cell if right_cell and right != key.mirrored else left_cell).partition(":")
            poses.append(named[name])
            shapes.append(_SHAPES[shape or named[name].hand])
        return Arm(right, np.array([key.count for key in keys]), poses, np.array(shapes))

    def wrists(self, at: np.ndarray, feel: Feel) -> np.ndarray:
        """[frames, 3]: roughly where the wrist goes on the body at rest, for the trunk to answer."""
        places = np.array([pose.wrist for pose in self.poses]) / 100 * (-1 if self.right else 1, 1, 1)
        return through(self.times, places, at, feel)

    def pose(self, rig: Rig, shrug: np.ndarray, at: np.ndarray, feel: Feel) -> None:
        """Set this arm's turns and hand shapes in a rig whose trunk is posed."""
        trunk = rig[np.clip(np.searchsorted(at, self.times), 0, len(at) - 1)]
        trunk.mirror(self.right)
        keys = _solve(self.poses, trunk)
        plain = through(self.times, keys, at, feel)
        free = 1 - np.clip(through(self.times, np.array([[float(p.exact)] for p in self.poses]), at, feel), 0, 1)
        lag = SIDE_LAG[self.right]
        lively = np.hstack([sprung(plain[:, :8], feel, lag + UPPER_LAG), sprung(plain[:, 8:], feel, lag + FOREARM_LAG)])
        curves = plain + free * (lively - plain)

        collar = q.multiply(q.about(q.Z, shrug), q.unit(curves[:, :4]))
        upper = q.multiply(q.about(q.Z, -shrug), q.unit(curves[:, 4:8]))
        elbow = q.about(-q.Y, np.clip(curves[:, 8], LEAST_BEND, MOST_BEND))
        forearm = q.continuous(q.multiply(upper, elbow))
        drag = q.unit(q.IDENTITY + free * (q.multiply(q.inverse(forearm), delayed(forearm, feel.trail)) - q.IDENTITY))
        hand = q.upright(q.multiply(drag, q.unit(curves[:, 9:])))
        twist = q.about(q.X, np.arctan2(hand[:, 0], hand[:, 3]))  # half of the hand's, shared with the forearm
        turns = np.stack([collar, upper, q.multiply(elbow, twist), q.multiply(q.inverse(twist), hand)], 1)

        side = SIDES[self.right]
        first_turn, first_shape = TURN[side + "Shoulder"], CHANNEL[side + HAND_SHAPES[0]]
        rig.turns[:, first_turn : first_turn + 4] = turns * q.MIRROR if self.right else turns
        rig.channels[:, first_shape : first_shape + len(HAND_SHAPES)] = through(self.times, self.shapes, at, feel)


def _solve(poses: list[ArmPose], trunk: Rig) -> np.ndarray:
    """[keys, 13]: the collar's and upper arm's rotations, the elbow's bend and the hand's rotation."""
    wrists = _carried(np.array([pose.wrist for pose in poses]) / 100, np.array([pose.on for pose in poses]), trunk)
    _, above, ahead = (wrists - _COLLAR).T
    collar = q.from_angles(np.stack([0 * above, COLLAR_REACH * ahead, COLLAR_LIFT * np.maximum(above, -0.05)], 1))
    reach = wrists - _COLLAR - q.rotate(collar, _SHOULDER)
    upper, elbow = two_bone(reach, np.array([_direction(pose.elbow) for pose in poses]), _UPPER, _FOREARM, -q.Z)
    forearm = q.multiply(upper, elbow)
    along = q.rotate(forearm, q.X)
    fingers = np.array([_direction(p.fingers) if p.fingers else line for p, line in zip(poses, along, strict=True)])
    palms = np.array([_direction(pose.palm) for pose in poses])
    hand = q.from_axes(fingers, q.unit(fingers * q.dot(palms, fingers) - palms))
    bend = 2 * np.arccos(np.clip(elbow[:, 3:], -1, 1))
    local_upper, local_hand = q.multiply(q.inverse(collar), upper), q.multiply(q.inverse(forearm), hand)
    return np.hstack([collar, q.upright(local_upper), bend, q.upright(local_hand)])


def _carried(wrists: np.ndarray, on: np.ndarray, trunk: Rig) -> np.ndarray:
    """Each wrist as seen from the upper chest, once the part that it is on has carried it."""
    on_hips = wrists - OFFSETS[0]
    for bone in _SPINE:
        on_hips = q.rotate(q.inverse(trunk.turns[:, TURN[bone]]), on_hips - OFFSETS[BONE[bone]])
    on_head = wrists - _UPPER_CHEST - OFFSETS[BONE["neck"]] - OFFSETS[BONE["head"]]
    for bone in ("head", "neck"):
        on_head = q.rotate(trunk.turns[:, TURN[bone]], on_head) + OFFSETS[BONE[bone]]
    return np.select([on[:, None] == "hips", on[:, None] == "head"], [on_hips, on_head], wrists - _UPPER_CHEST)


def _direction(words: str) -> np.ndarray:
    """`out up up` lies between out and up, nearer up."""
    total = sum((_DIRECTIONS[word] for word in words.lower().split()), np.zeros(3))
    if not total.any():
        raise ValueError(f"{words!r} is no direction")
    return q.unit(total)
