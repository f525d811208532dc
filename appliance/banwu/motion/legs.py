"""Turning a rig into a track, by bending the legs so that they reach from the hips to the feet."""

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.blend import ease
from banwu.motion.kinematics import two_bone
from banwu.motion.rig import BALL, UPPER_BONES, Rig
from banwu.motion.skeleton import BONE, BONES, OFFSETS, SIDES
from banwu.motion.smoothing import envelope
from banwu.motion.track import Track

_SOCKETS = OFFSETS[[BONE[side + "UpperLeg"] for side in SIDES]]
_THIGH, _SHIN = OFFSETS[BONE["leftLowerLeg"]], OFFSETS[BONE["leftFoot"]]
LEG = -float(_THIGH[1] + _SHIN[1])
REACH = 0.99 * LEG  # metres; a knee any straighter snaps as it locks
FREE_REACH = 0.93 * LEG  # a kicking leg is quicker, and starts to slow sooner
FREE_HEIGHT = 0.14  # metres; the hips sink for a foot on the floor, and not for one this high
SINK_FRAMES = 4  # that the hips take to sink for a far foot


def solve(rig: Rig) -> Track:
    """Put the legs between the hips and the feet. Where a standing foot is out of reach, the hips sink."""
    pelvis = rig.turns[:, :1]
    soles = rig.soles()
    ankles = rig.balls - q.rotate(rig.feet, BALL) + np.maximum(-soles, 0)[..., None] * q.Y
    legs = ankles - rig.hips[:, None] - q.rotate(pelvis, _SOCKETS)
    standing = 1 - ease(soles / FREE_HEIGHT)
    headroom = np.sqrt(np.maximum(REACH**2 - legs[..., 0] ** 2 - legs[..., 2] ** 2, 0.1))
    sink = envelope((np.maximum(-legs[..., 1] - headroom, 0) * standing).max(1), SINK_FRAMES)
    legs[..., 1] += sink[:, None]
    legs *= _softly_shortened(q.length(legs), (FREE_REACH + (REACH - FREE_REACH) * standing)[..., None])

    # A knee's hinge lies between the hips' and the foot's, which stays well defined however high the leg kicks.
    hinge = q.rotate(pelvis, q.X) + 1.5 * q.rotate(rig.feet, q.X)
    turn_out = q.about(q.unit(legs), rig.knees * np.array([-1, 1], np.float32))
    thighs, knees = two_bone(legs, q.rotate(turn_out, np.cross(legs, hinge)), _THIGH, _SHIN, q.Z)
    heels_up = np.arcsin(np.clip(-q.rotate(rig.feet, q.Z)[..., 1], 0, 1))

    rotations = np.empty((len(rig), len(BONES), 4), np.float32)
    rotations[:, [BONE[bone] for bone in UPPER_BONES]] = rig.turns[:, : len(UPPER_BONES)]
    for part, turns in {
        "UpperLeg": q.multiply(q.inverse(pelvis), thighs),
        "LowerLeg": knees,
        "Foot": q.multiply(q.inverse(q.multiply(thighs, knees)), rig.feet),
        "Toes": q.about(q.X, -heels_up * standing),
    }.items():
        rotations[:, [BONE[side + part] for side in SIDES]] = turns
    return Track(rotations, rig.hips - sink[:, None] * q.Y, np.clip(rig.channels, 0, 1))


def _softly_shortened(distance: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """The factor that brings a free foot within reach, so that the knee nears straight and never locks."""
    slack = 0.8 * (LEG - reach)
    return (np.minimum(distance, reach) + slack * np.tanh(np.maximum(distance - reach, 0) / slack)) / distance
