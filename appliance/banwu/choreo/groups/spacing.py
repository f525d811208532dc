"""Keep dancers out of each other's reach, in the room's sight, and on the stage.

How much room a dancer needs comes from the dance: it is the outline on the floor of the head, arms and feet in each
frame. Dancers give way in the order of their numbers, each to all before, so the lead never does.
"""

from collections.abc import Sequence

import numpy as np

from banwu.choreo.groups.formations import side
from banwu.motion import quaternion as q
from banwu.motion.rig import TURN, Rig
from banwu.motion.skeleton import BONE, OFFSETS, SIDES, TIPS
from banwu.motion.smoothing import blurred, envelope, interpolated

CLEARANCE = 0.2  # metres between two outlines: the flesh round the joints, and feet that make up their way late
LANE = 0.42  # metres across the picture between two dancers' hips, within which one starts to hide the other
CAMERA_DISTANCE = 9.0  # metres from the stage's centre, at which the camera takes in a group
CAMERA_SWING = 0.15  # the tangent of the farthest that it goes round from the front
STAGE = np.array([(-3.2, -2.2), (3.2, 1.2)])  # corners (x, z) that the hips stay within, unless a neighbour is too near
STRIDE = 5  # frames between the places that are looked at
WARNING = 12  # of those, before and after, over which a dancer gives way
ROUNDS = 3  # a step away from one neighbour can lead towards another
MOMENT = 4  # looks, before and after, over which a place is averaged: a sway past a neighbour hides nobody
OVERSHOOT = 1.3  # times the way that is needed, since the feet of a quick dance lag about a quarter of it behind
NEAR_ENOUGH = 0.02  # metres

_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_WAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).astype(np.float32)  # along the floor, as (x, z)


def give_way(rigs: Sequence[Rig], foot_drifts: Sequence[np.ndarray]) -> np.ndarray:
    """[frames, dancers, (x, z)]: the drift that makes room.

    The rigs are not yet planted, so each one's feet are still to move by a drift [frames, 2 feet, (x, z)].
    """
    planned = np.stack([rig.hips[::STRIDE, ::2] for rig in rigs])
    reaches = np.stack(list(map(_reach, rigs, foot_drifts))) if len(rigs) > 1 else np.zeros(0)
    places = planned.copy()
    for dancer, place in enumerate(places):
        place += _eased(np.clip(place, *STAGE) - place)
        if dancer == 0:
            continue
        others = places[:dancer]
        place[:, 0] += side(dancer) * envelope(_way_into_sight(others, place, side(dancer)), WARNING)
        away = q.unit(_settled(planned[dancer] - planned[:dancer]))
        needed = reaches[:dancer] + np.roll(reaches[dancer], len(_WAYS) // 2, axis=-1) + CLEARANCE
        for _ in range(ROUNDS):
            push = _way_out_of_reach(place - others, needed, away)
            push[np.abs(push) < NEAR_ENOUGH] = 0  # look by look, so that a piece agrees with the whole dance
            if not push.any():
                break
            place += OVERSHOOT * _eased(push)
    frames = np.arange(len(rigs[0]))
    return interpolated(frames, frames[::STRIDE], (places - planned).swapaxes(0, 1))


def _eased(push: np.ndarray) -> np.ndarray:
    return envelope(np.maximum(push, 0), WARNING) - envelope(np.maximum(-push, 0), WARNING)


def _settled(places: np.ndarray) -> np.ndarray:
    """Places [dancers, looks, (x, z)] without the sway of single steps."""
    return blurred(places.swapaxes(0, 1), MOMENT).swapaxes(0, 1)


def _way_into_sight(others: np.ndarray, place: np.ndarray, outward: int) -> np.ndarray:
    """[looks]: the metres outward that put a dancer beside all the others in the picture, wherever the camera is."""

    def nearness(places: np.ndarray) -> np.ndarray:
        return CAMERA_DISTANCE / (CAMERA_DISTANCE - np.minimum(places[..., 1], STAGE[1, 1]))

    others, place = _settled(others), blurred(place, MOMENT)
    gaps = outward * (place[:, 0] * nearness(place) - others[..., 0] * nearness(others))
    needed = LANE + CAMERA_SWING * np.abs(place[:, 1] - others[..., 1])
    return np.maximum(needed - gaps, 0).max(0) / nearness(place)


def _way_out_of_reach(apart: np.ndarray, needed: np.ndarray, away: np.ndarray) -> np.ndarray:
    """[looks, (x, z)]: the push that parts a dancer's outline from the others'.

    Two outlines are clear of each other when the hips are `apart` [others, looks, (x, z)] by what is `needed` in any
    one way. The push goes `away` as the formation has it, so that the formation keeps its shape.
    """
    overlaps = np.maximum(needed - apart @ _WAYS.T, 0)
    distances = overlaps / np.maximum(away @ _WAYS.T, 1e-3)
    return (away * distances.min(-1, keepdims=True)).sum(0)


def _reach(rig: Rig, foot_drift: np.ndarray) -> np.ndarray:
    """[looks, ways]: the farthest that the body gets from the hips in each way, from one look to the next."""
    trunk = _chain(rig, ("spine", "chest", "upperChest"), np.zeros(3, np.float32), rig.turns[:, TURN["hips"]])
    points = []
    limbs = [
        ("neck", "head"),
        *([name + part for part in ("Shoulder", "UpperArm", "LowerArm", "Hand")] for name in SIDES),
    ]
    for bones in limbs:
        joints = _chain(rig, bones, *trunk[-1])
        last_place, last_turn = joints[-1]
        points += [place for place, _ in joints[1:]]
        points.append(last_place + q.rotate(last_turn, np.array(TIPS[bones[-1]], np.float32)))
    feet = [rig.balls[:, foot, ::2] + foot_drift[:, foot] - rig.hips[:, ::2] for foot in (0, 1)]
    farthest = np.max([point @ _WAYS.T for point in (*feet, *(point[:, ::2] for point in points))], axis=0)
    return np.maximum.reduceat(farthest, np.arange(0, len(rig), STRIDE))


def _chain(rig: Rig, bones: Sequence[str], place: np.ndarray, turn: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """The place and turn of each bone in a row of children, given those of the first one's parent."""
    joints = []
    for bone in bones:
        place = place + q.rotate(turn, OFFSETS[BONE[bone]])
        turn = q.multiply(turn, rig.turns[:, TURN[bone]])
        joints.append((place, turn))
    return joints
