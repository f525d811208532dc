"""Keeping a move's gestures in place while the learnt trunk moves under them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from banwu.library.authoring.arms import LEAST_BEND, MOST_BEND, Arm
from banwu.library.authoring.body.cues import NECK, SPINE, arm_joints, chained
from banwu.motion import quaternion as q
from banwu.motion.blend import ease
from banwu.motion.retarget.figure import swing
from banwu.motion.rig import TURN, Rig
from banwu.motion.skeleton import BONE, OFFSETS, SIDES

STEADY = 0.5  # share of the chest's added turn that a free, long arm takes back, so that it hangs or points as written
LONG_ARM = (0.3, 0.42)  # metres from shoulder to wrist, between which an arm comes to count as long

_UPPER_ARM, _FOREARM = (float(OFFSETS[BONE[bone], 0]) for bone in ("leftLowerArm", "leftHand"))


@dataclass(frozen=True, eq=False)
class _Hand:
    """One hand of the written move. Curves are [frames, n], and places are seen from the upper chest."""

    side: str
    joints: list[np.ndarray]  # the shoulder, elbow and wrist
    on_hips: np.ndarray  # 0 to 1, as are the next two
    on_head: np.ndarray
    free: np.ndarray


class Hands:
    """A hand that rests on the hips or the head stays there. Hands that meet ride on the chest together."""

    def __init__(self, written: Rig, arms: Sequence[Arm], at: np.ndarray) -> None:
        self._written = written
        self._hands = [self._hand(arm, at) for arm in arms]

    def restore(self, rig: Rig) -> None:
        """Turn the arms of a rig that differs from the written one in its trunk alone."""
        written = self._written
        chest, moved_chest = (chained(each.turns[:, TURN["hips"]], each, SPINE) for each in (written, rig))
        taken_back = q.upright(q.multiply(q.inverse(moved_chest), chest))
        for hand in self._hands:
            shoulder, _, wrist = hand.joints
            steadied = shoulder + q.rotate(q.slerp(q.IDENTITY, taken_back, STEADY * hand.free), wrist - shoulder)
            target = steadied
            if hand.on_hips.any():
                target = target + hand.on_hips * (_with_hips(wrist, written, rig) - wrist)
            if hand.on_head.any():
                target = target + hand.on_head * (_with_head(wrist, written, rig) - wrist)
            _reach(rig, hand, target)

    def _hand(self, arm: Arm, at: np.ndarray) -> _Hand:
        def curve(keys: list[bool]) -> np.ndarray:
            return ease(np.interp(at, arm.times, keys))[:, None].astype(np.float32)

        side = SIDES[arm.right]
        joints = arm_joints(self._written, side)
        is_long = ease((q.length(joints[2] - joints[0]) - LONG_ARM[0]) / (LONG_ARM[1] - LONG_ARM[0]))
        on_hips, on_head = (curve([pose.on == part for pose in arm.poses]) for part in ("hips", "head"))
        free = curve([pose.on == "chest" and not pose.exact for pose in arm.poses])
        return _Hand(side, joints, on_hips, on_head, free * is_long)


def _with_hips(wrist: np.ndarray, written: Rig, moved: Rig) -> np.ndarray:
    """Where the hips carry a wrist."""
    return _up_the_bones(_down_the_bones(wrist, written, SPINE), moved, SPINE)


def _with_head(wrist: np.ndarray, written: Rig, moved: Rig) -> np.ndarray:
    """Where the head carries a wrist."""
    return _down_the_bones(_up_the_bones(wrist, written, NECK), moved, NECK)


def _up_the_bones(point: np.ndarray, rig: Rig, bones: tuple[str, ...]) -> np.ndarray:
    """A point that is seen from the first bone's parent, as seen from the last bone."""
    for bone in bones:
        point = q.rotate(q.inverse(rig.turns[:, TURN[bone]]), point - OFFSETS[BONE[bone]])
    return point


def _down_the_bones(point: np.ndarray, rig: Rig, bones: tuple[str, ...]) -> np.ndarray:
    """The inverse of `_up_the_bones`."""
    for bone in reversed(bones):
        point = q.rotate(rig.turns[:, TURN[bone]], point) + OFFSETS[BONE[bone]]
    return point


def _reach(rig: Rig, hand: _Hand, target: np.ndarray) -> None:
    """Bend the elbow and swing the upper arm, each by as little as brings the wrist to the target."""
    shoulder, _, wrist = hand.joints
    collar, upper, lower = (rig.turns[:, TURN[hand.side + part]] for part in ("Shoulder", "UpperArm", "LowerArm"))
    to_elbow, to_wrist = (OFFSETS[BONE[hand.side + part]] for part in ("LowerArm", "Hand"))
    hinge = np.cross(q.unit(to_elbow), q.Z)
    lower[:] = q.multiply(q.about(hinge, _bend(target - shoulder) - _bend(wrist - shoulder)), lower)
    reached = q.rotate(upper, to_elbow + q.rotate(lower, to_wrist))
    upper[:] = q.multiply(swing(reached, q.rotate(q.inverse(collar), target - shoulder)), upper)


def _bend(reach: np.ndarray) -> np.ndarray:
    """Radians at the elbow of an arm that spans these vectors."""
    cosine = (q.dot(reach, reach)[:, 0] - _UPPER_ARM**2 - _FOREARM**2) / (2 * _UPPER_ARM * _FOREARM)
    return np.arccos(np.clip(cosine, np.cos(MOST_BEND), np.cos(LEAST_BEND)))
