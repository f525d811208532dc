"""Keep the arms out of the trunk and the head."""

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.kinematics import nearest_on
from banwu.motion.rig import TURN, Rig
from banwu.motion.skeleton import BONE, OFFSETS, SIDES, SKULL_CENTRE, SKULL_RADIUS, TRUNK_RADIUS
from banwu.motion.smoothing import blurred, envelope

ARM_RADIUS = 0.02  # metres; sleeves and skin may touch
PALM = 0.06  # metres from the wrist
EASE_FRAMES = 3  # over which a push comes and goes
INSIDE = 0.1  # metres from the spine
ROUNDS = 3  # a push out of the chest can end in the chin


def keep_arms_clear(rig: Rig) -> None:
    """Swing each arm from its shoulder, by as little as takes its forearm and hand out of the body."""
    hips, neck, skull = _body(rig)
    for side in SIDES:
        collar, upper, lower, hand = (rig.turns[:, TURN[side + part]] for part in _ARM)
        to_collar, to_shoulder, to_elbow, to_wrist = (OFFSETS[BONE[side + part]] for part in _ARM)
        shoulder = to_collar + q.rotate(collar, to_shoulder)
        wrist = to_elbow + q.rotate(lower, to_wrist)
        palm = wrist + q.rotate(q.multiply(lower, hand), PALM * q.unit(to_wrist))
        forearm = np.stack([np.broadcast_to(to_elbow, wrist.shape), (to_elbow + wrist) / 2, wrist, palm], 1)
        arm = q.multiply(collar, upper)
        swings = np.zeros_like(forearm)
        moved: slice | np.ndarray = slice(None)  # the frames to look at; after the first round they are few
        for _ in range(ROUNDS):
            levers = q.rotate(arm[moved, None], forearm[moved])
            pushes = _push_out(shoulder[moved, None] + levers, hips[moved, None], neck, skull[moved, None])
            swings[moved] = np.cross(levers, pushes) / q.dot(levers, levers)
            radians = q.length(swings).max(1)[:, 0]
            if radians.max() < 0.01:
                break
            axis = q.unit(blurred(swings.sum(1), 2 * EASE_FRAMES + 1))
            swing = blurred(axis * envelope(radians, EASE_FRAMES)[:, None], EASE_FRAMES)
            moved = np.flatnonzero(swing.any(1))
            arm[moved] = q.unit(q.multiply(q.about(q.unit(swing[moved]), q.length(swing[moved])[:, 0]), arm[moved]))
        upper[:] = q.multiply(q.inverse(collar), arm)


def arms_inside(places: np.ndarray) -> np.ndarray:
    """[frames] from [frames, BONES, 3]: where a forearm is in the trunk or throat, as when no swing could free it."""
    hips = places[:, :1]
    elbows, wrists = (places[:, [BONE[side + part] for side in SIDES]] - hips for part in _ARM[2:])
    points, spine = np.hstack([elbows, (elbows + wrists) / 2, wrists]), places[:, [BONE["neck"]]] - hips
    return q.length(points - nearest_on(points, spine)).min((1, 2)) < INSIDE


_ARM = ("Shoulder", "UpperArm", "LowerArm", "Hand")


def _body(rig: Rig) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The hips, the neck and the skull's centre, as seen from the upper chest."""
    hips = np.zeros(3, np.float32)
    for bone in ("spine", "chest", "upperChest"):
        hips = q.rotate(q.inverse(rig.turns[:, TURN[bone]]), hips - OFFSETS[BONE[bone]])
    neck = OFFSETS[BONE["neck"]]
    above_neck = OFFSETS[BONE["head"]] + q.rotate(rig.turns[:, TURN["head"]], SKULL_CENTRE * q.Y)
    return hips, neck, neck + q.rotate(rig.turns[:, TURN["neck"]], above_neck)


def _push_out(points: np.ndarray, hips: np.ndarray, neck: np.ndarray, skull: np.ndarray) -> np.ndarray:
    """The shortest way out of the body for each point; zero for one that is outside."""
    on_spine = hips + nearest_on(points - hips, neck - hips, 0.85)
    push = np.zeros_like(points)
    for centre, radius in ((on_spine, TRUNK_RADIUS), (skull, SKULL_RADIUS)):
        away = points - centre
        push += q.unit(away) * np.maximum(radius + ARM_RADIUS - q.length(away), 0)
    return push
