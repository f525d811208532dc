"""From a figure to a rig: our limbs, pointing where the figure's do."""

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.retarget.axes import LIMBS, both
from banwu.motion.retarget.figure import Figure, frame_of, swing
from banwu.motion.rig import BALL, TURN, UPPER_BONES, Rig
from banwu.motion.skeleton import BONE, BONES, CHANNEL, OFFSETS, PARENTS, SIDES
from banwu.motion.smoothing import blurred

SMILE = 0.6  # where a capture has none
MOST_TURN = {"Hand": np.radians(100), "Shoulder": np.radians(45), "neck": np.radians(70), "head": np.radians(70)}
MOST_TWIST = np.radians(115)
NEARLY_STRAIGHT = 0.12  # sine of a bend, below which it no longer shows which way an elbow or knee points
FLAT_PERCENTILE = 25  # of a standing foot's pitch; for the rest of the time its heel is up
TOES_DOWN = np.radians(9)  # toes raised by less are noise, and would have the dancer pivot on nothing
MOST_FLATTENING = np.radians(35)
OUTWARD = np.array([[1], [-1]], np.float32)


def pose(figure: Figure) -> Rig:
    """The floor is not found yet, and the feet may slide."""
    world = _guessed_turns(figure) if figure.turns is None else figure.turns.copy()
    for side in SIDES:
        upper, lower, hand = (BONE[side + part] for part in LIMBS[0])
        for bone, child in ((upper, lower), (lower, hand)):
            way = figure.places[:, child] - figure.places[:, bone]
            aim = swing(q.rotate(world[:, bone], OFFSETS[child]), way)[:, None]
            world[:, bone : hand + 1] = q.multiply(aim, world[:, bone : hand + 1])
            world[:, bone] = _untwisted(world[:, bone], world[:, PARENTS[bone]])

    rig, bones = Rig.blank(len(figure)), [BONE[bone] for bone in UPPER_BONES[1:]]
    rig.turns[:, 0] = world[:, 0]
    rig.turns[:, 1:-2] = q.multiply(q.inverse(world[:, np.take(PARENTS, bones)]), world[:, bones])
    for name in UPPER_BONES:
        most = MOST_TURN.get(name.removeprefix("left").removeprefix("right"))
        if most:
            rig.turns[:, TURN[name]] = _limited(rig.turns[:, TURN[name]], most)
    rig.feet[:] = _flattened(both(world, "Foot"), both(figure.places, "Foot"))
    _place_legs(rig, figure)
    rig.turns[:] = q.continuous(rig.turns)
    rig.channels[:, CHANNEL["smile"]] = SMILE
    for channel, curve in figure.channels.items():
        rig.channels[:, CHANNEL[channel]] = np.clip(curve, 0, 1)
    return rig


def _guessed_turns(figure: Figure) -> np.ndarray:
    """From places alone. What they cannot show follows its parent: collars, wrists, and the head's yaw."""
    hip, shoulder = both(figure.places, "UpperLeg"), both(figure.places, "UpperArm")
    trunk = (shoulder - hip).mean(1)
    hips, chest = (frame_of(blurred(pair[:, 0] - pair[:, 1], 2), trunk) for pair in (hip, shoulder))
    world = np.repeat(chest[:, None], len(BONES), 1)
    for third, bone in enumerate(("hips", "spine", "chest")):
        world[:, BONE[bone]] = q.slerp(hips, q.nearest(chest, hips), third / 3)
    if "head" in figure.known:
        neck = blurred(q.rotate(q.inverse(chest), figure["head"] - shoulder.mean(1)), 2)
        world[:, [BONE["neck"], BONE["head"]]] = q.multiply(chest, swing(np.median(neck, 0), neck))[:, None]

    upper, lower = _segments(figure, LIMBS[0])
    hanging = q.rotate(q.multiply(swing(q.rotate(chest[:, None], OUTWARD * q.X), upper), chest[:, None]), q.Y)
    hinge = blurred(OUTWARD * np.cross(lower, upper), 3) + NEARLY_STRAIGHT * hanging
    for part in LIMBS[0]:
        world[:, [BONE[side + part] for side in SIDES]] = frame_of(OUTWARD * upper, hinge)

    thigh, shin = _segments(figure, LIMBS[1])
    across = q.rotate(hips, q.X)[:, None]
    if {"leftToes", "rightToes"} <= figure.known:
        ahead = q.unit(blurred(both(figure.places, "Toes") - both(figure.places, "Foot"), 1))
        left = np.cross(q.Y - shin, ahead) + 0.3 * across
        left -= ahead * q.dot(left, ahead)
        feet = q.multiply(frame_of(left, np.cross(ahead, left)), swing(BALL, q.Z))
    else:
        feet = frame_of((blurred(np.cross(thigh, shin), 4) + 0.5 * across) * (1, 0, 1), q.Y)
    world[:, [BONE[side + "Foot"] for side in SIDES]] = feet
    return world


def _segments(figure: Figure, limb: tuple[str, str, str]) -> tuple[np.ndarray, np.ndarray]:
    root, middle, end = (both(figure.places, part) for part in limb)
    return q.unit(middle - root), q.unit(end - middle)


def _limited(turns: np.ndarray, most: float) -> np.ndarray:
    """A marker swap can turn a wrist right round. Past the limit a joint eases back, and at 180° it is at rest."""
    turns = q.upright(turns)
    angle = q.angle_between(turns, q.IDENTITY)
    return q.about(q.unit(turns[:, :3]), np.interp(angle, [0, most, np.pi], [0, most, 0]))


def _untwisted(turns: np.ndarray, parents: np.ndarray) -> np.ndarray:
    """An arm's bone, rolled about its own length no farther than an arm can be. Seams cannot blend a half turn."""
    x, _, _, w = q.upright(q.multiply(q.inverse(parents), turns)).T
    twist = 2 * np.arctan2(x, w)
    allowed = np.sign(twist) * np.interp(np.abs(twist), [0, MOST_TWIST, np.pi], [0, MOST_TWIST, 0])
    return q.multiply(turns, q.about(q.X, allowed - twist))


def _flattened(feet: np.ndarray, ankles: np.ndarray) -> np.ndarray:
    """Rest poses seldom have the soles level, so the way that each foot mostly stands is taken for level."""
    standing = ankles[..., 1] < ankles[:, ::-1, 1] + 0.03
    up = q.rotate(q.inverse(feet), q.Y)
    tilts = np.zeros((2, 3), np.float32)
    for foot in np.flatnonzero(standing.any(0)):
        x, y, z = up[standing[:, foot], foot].T
        tilts[foot, ::2] = np.percentile(np.arctan2(-z, y), FLAT_PERCENTILE), np.median(np.arctan2(x, np.hypot(y, z)))
    feet = q.multiply(feet, q.inverse(q.from_angles(np.clip(tilts, -MOST_FLATTENING, MOST_FLATTENING))))
    toes_up = np.arcsin(np.clip(q.rotate(feet, q.Z)[..., 1], 0, 1))
    return q.multiply(feet, q.about(q.X, np.interp(toes_up, np.arange(3) * TOES_DOWN, [0, TOES_DOWN, 0])))


def _place_legs(rig: Rig, figure: Figure) -> None:
    """The hips go wherever brings our standing foot onto the figure's, whose proportions differ."""
    pelvis, (thigh, shin) = rig.turns[:, :1], _segments(figure, LIMBS[1])
    legs = -OFFSETS[BONE["leftLowerLeg"], 1] * thigh - OFFSETS[BONE["leftFoot"], 1] * shin
    ankles, theirs = q.rotate(pelvis, both(OFFSETS, "UpperLeg")) + legs, both(figure.places, "Foot")
    weight = np.exp((theirs[..., 1:2].min(1, keepdims=True) - theirs[..., 1:2]) / 0.05)
    misfit = (weight * (theirs - ankles)).sum(1) / weight.sum(1) - figure["hips"]
    rig.hips[:] = figure["hips"] + blurred(misfit, 3)
    rig.balls[:] = rig.hips[:, None] + ankles + q.rotate(rig.feet, BALL)

    # The swivel from the hinge that `solve` would give each knee, to the figure's; never so far that it bends backward.
    across, along = q.rotate(pelvis, q.X), q.unit(legs)
    usual = across + 1.5 * q.rotate(rig.feet, q.X)
    usual = q.unit(usual - along * q.dot(usual, along))
    hinge = np.cross(thigh, shin)
    hinge = q.unit(hinge + usual * np.maximum(2 * NEARLY_STRAIGHT - q.dot(hinge, usual), 0))
    hinge += across * np.maximum(0.1 - q.dot(hinge, across), 0)
    swivel = np.arctan2(q.dot(np.cross(usual, hinge), along), q.dot(usual, hinge))
    rig.knees[:] = blurred((-OUTWARD * swivel)[..., 0], 1)
