"""The `groove`, `body` and `head` rows, and a sketch of the trunk's answer to the limbs, which `body` fills out."""

import numpy as np
from msgspec.structs import astuple

from banwu.library.authoring.curves import Feel, delayed, sprung, through
from banwu.library.authoring.footwork import Footwork
from banwu.library.authoring.move_file import BodyPose, Names
from banwu.library.authoring.rows import Keyframe
from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion import quaternion as q
from banwu.motion.rig import TURN, Rig
from banwu.motion.skeleton import OFFSETS
from banwu.motion.smoothing import blurred

SOFT_KNEES = 0.014  # metres below standing straight
CHEST_LAG, HEAD_LAG = -0.04, 0.08  # counts; the head arrives last
HIP_TILT, SHOULDER_TILT = 7.0, -12.0  # degrees of roll with all the weight on the left foot
ROCK = 0.11  # counts: the hips are as far forward as they sink in this time, so that a bounce is round
HIP_SWING = 0.02  # metres past the point of balance
HIP_LEAD, SHOULDER_LEAD = -26.0, 40.0  # degrees of yaw for each metre that the left foot is ahead
REACH_TWIST, REACH_TURN, REACH_BEND = -24.0, 26.0, 13.0  # degrees a metre: one hand ahead, both aside, one higher
REACH_ARCH = -14.0  # degrees of pitch a metre that the hands are raised
# Shares of the sketch that are danced. It only hints at a line, which the learnt body enlarges. The hips' yaw is kept
# whole, since it makes room for a leg that crosses.
HIPS_HINT, CHEST_HINT = np.array([1, 1, 0.5]), 0.5
HEAD_STEADY = 0.6  # share of the trunk's turn that the head takes back, to keep facing the room
GAZE_ASIDE, GAZE_UP = 30.0, -10.0  # degrees a metre, after the hands
CHEST_SHARES = {"spine": 0.3, "chest": 0.35, "upperChest": 0.35}
HEAD_SHARES = {"neck": 0.45, "head": 0.55}

_SHIFT, _HIPS, _CHEST, _HEAD, _SHRUG, _KNEES = (
    slice(a, b) for a, b in ((0, 3), (3, 6), (6, 9), (9, 12), (12, 14), (14, 16))
)
_MIRROR_SIGNS = np.array([-1, 1, 1, *[1, -1, -1] * 3, 1, 1, 1, 1])
_MIRROR_ORDER = [*range(12), 13, 12, 15, 14]
_FLOOR_TO_CHEST = 1.15  # metres; hands above it count as raised


def body_curve(keys: list[Keyframe], poses: Names[BodyPose], at: np.ndarray, feel: Feel) -> np.ndarray:
    """[frames, 16]: a row's BodyPose numbers. A cell is a sum of poses, each scaled by an optional `*factor`."""

    def pose(name: str, right: bool) -> np.ndarray:
        name, _, factor = name.partition("*")
        numbers = np.concatenate(astuple(poses[name])) * np.clip(np.nan_to_num(float(factor or 1)), -4, 4)
        return numbers[_MIRROR_ORDER] * _MIRROR_SIGNS if right else numbers

    values = np.array([sum(pose(*part) for part in key.parts()) for key in keys], float)
    return through(np.array([key.count for key in keys]), values, at, feel)


def pose_trunk(
    rig: Rig, body: np.ndarray, feet: Footwork, wrists: np.ndarray, facing: np.ndarray, feel: Feel, *, exact: bool
) -> np.ndarray:
    """Set the hips, spine, head and knees, given the wrists [frames, 2, 3] on the body at rest. Returns the shrug."""
    turned = q.about(q.Y, facing)
    weight = delayed(feet.weight[:, None], feel.weight_lag)[:, 0]
    ahead = q.rotate(q.inverse(turned), feet.balls[:, 0] - feet.balls[:, 1])[:, 2]
    middle, none = wrists.mean(1), np.zeros(len(rig))

    hips, chest, head = body[:, _HIPS], body[:, _CHEST], body[:, _HEAD]
    if not exact:
        sketched_hips, sketched_chest = sketch(weight, ahead, wrists, feel)
        hips = hips + HIPS_HINT * sketched_hips
        chest = sprung(chest + CHEST_HINT * sketched_chest, feel, CHEST_LAG)
        gaze = np.stack([GAZE_UP * _raised(wrists), GAZE_ASIDE * middle[:, 0], none], 1)
        head = sprung(head + gaze - HEAD_STEADY * (hips + chest) * (0.4, 1, 1), feel, HEAD_LAG)

    shift = body[:, _SHIFT] / 100 + np.stack([HIP_SWING * weight, none + OFFSETS[0, 1] - SOFT_KNEES, none], 1)
    shift[:, 2] -= ROCK * FRAMES_PER_COUNT * np.gradient(blurred(shift[:, 1], 2))
    rig.hips[:] = q.rotate(turned, shift) + feet.centre
    rig.hips[:, ::2] += delayed(feet.centre[:, ::2], feel.weight_lag) - feet.centre[:, ::2]
    rig.turns[:, TURN["hips"]] = q.multiply(turned, q.from_angles(np.radians(hips)))
    for angles, shares in ((chest, CHEST_SHARES), (head, HEAD_SHARES)):
        for bone, share in shares.items():
            rig.turns[:, TURN[bone]] = q.from_angles(np.radians(angles * share))
    rig.knees[:] = np.radians(body[:, _KNEES])
    return np.radians(body[:, _SHRUG])


def sketch(weight: np.ndarray, ahead: np.ndarray, wrists: np.ndarray, feel: Feel) -> tuple[np.ndarray, np.ndarray]:
    """Degrees [frames, 3] of the hips, and of the chest against them, that give a pose its line.

    The standing hip rises and the chest bends into a reach. The captures are too few to teach that.
    `weight` is 1 on the left foot and -1 on the right, and `ahead` is how far the left foot is before the right.
    """
    ahead = sprung(ahead, feel, CHEST_LAG)
    middle, apart = wrists.mean(1), wrists[:, 0] - wrists[:, 1]
    hips = np.stack([np.zeros(len(weight)), HIP_LEAD * ahead, HIP_TILT * weight], 1)
    twist = SHOULDER_LEAD * ahead + REACH_TWIST * apart[:, 2] + REACH_TURN * middle[:, 0]
    bend = SHOULDER_TILT * weight + REACH_BEND * (apart[:, 1] - middle[:, 0] / 2)
    return hips, np.stack([REACH_ARCH * _raised(wrists), twist, bend], 1)


def _raised(wrists: np.ndarray) -> np.ndarray:
    """[frames]: metres that the hands are above the chest."""
    return np.maximum(wrists[..., 1].mean(1) - _FLOOR_TO_CHEST, 0)
