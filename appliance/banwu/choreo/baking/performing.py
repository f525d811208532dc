"""Playing to the room: the dancer looks from guest to guest, her face follows the section, and she acts out words."""

from collections.abc import Sequence

import numpy as np

from banwu.choreo.dance import FPS
from banwu.choreo.plan import Gesture, Plan
from banwu.library.move import FRAMES_PER_COUNT, MoveLibrary
from banwu.motion import quaternion as q
from banwu.motion.blend import ease
from banwu.motion.rig import TURN, UPPER_BONES, Rig, between_frames
from banwu.motion.skeleton import BONE, CHANNEL, OFFSETS, SIDES, SKULL_CENTRE
from banwu.motion.smoothing import blurred
from banwu.terms import Label, Section

# In each section, the smile that a straight face becomes, and the one that the widest smile becomes.
SMILES: dict[Label, tuple[float, float]] = {
    "intro": (0.1, 0.85),
    "verse": (0.0, 0.65),
    "chorus": (0.35, 1.0),
    "bridge": (0.0, 0.45),
    "interlude": (0.15, 1.0),
    "outro": (0.2, 1.0),
}
AS_WRITTEN = ("routine", "bow", "idle")  # the roles whose head and face are left alone
MOOD_FRAMES = FPS // 2  # on either side of a change of section or role

GUESTS = np.radians([0, 14, 0, -14, 7, -7])  # directions that she looks in, in turn; she comes back to the singer
GLANCE_GAPS = (2.5, 5.0)  # seconds
GLANCE_FRAMES = 7  # on either side of the moment at which she looks to the next guest
DRIFT_FRAMES = FPS  # on either side; a quicker turn of the head is part of the move, and is kept
MOST_CORRECTION = np.radians(25)
TURNED_AWAY = np.radians([50, 90])  # between these she gives up looking at the room
HAND_AT_HEAD = (0.24, 0.34)  # metres from wrist to skull, between which the head is freed from a hand that is at it

TAKING_OVER, LETTING_GO = 1.3, 1.4  # counts in which a gesture takes the arms from the dance, and gives them back

_TRUNK = ("hips", "spine", "chest", "upperChest")
_GESTURING = [TURN[bone] for bone in UPPER_BONES if bone not in _TRUNK]


def perform(rig: Rig, frames: range, plan: Plan, dancer: int) -> None:
    """The rig holds these frames of the song. Only the lead gestures."""
    times = np.arange(frames.start, frames.stop) / FPS
    if plan.sections:
        freedom = _freedom(plan, dancer, times)
        _follow_sections(rig, plan.sections, times, freedom)
        _look_at_the_room(rig, _guests_looked_at(times, dancer), freedom)
    if dancer == 0:
        for gesture in plan.gestures:
            _gesture(rig, times, plan.library, gesture)


def _latest(starts: Sequence[float] | np.ndarray, times: np.ndarray) -> np.ndarray:
    return np.maximum(np.searchsorted(starts, times, "right") - 1, 0)


def _freedom(plan: Plan, dancer: int, times: np.ndarray) -> np.ndarray:
    """[frames]: 0 in a move that is danced as written, and 1 in any other."""
    part = plan.parts[dancer]
    free = np.array([plan.library[choice.move].role not in AS_WRITTEN for choice in part], np.float32)
    return blurred(free[_latest([choice.start for choice in part], times)], MOOD_FRAMES)


def _follow_sections(rig: Rig, sections: Sequence[Section], times: np.ndarray, freedom: np.ndarray) -> None:
    ranges = np.array([SMILES[section.label] for section in sections], np.float32)
    least, most = blurred(ranges[_latest([section.start for section in sections], times)], MOOD_FRAMES).T
    smile = rig.channels[:, CHANNEL["smile"]]
    smile += freedom * (least + (most - least) * smile - smile)


def _guests_looked_at(times: np.ndarray, dancer: int) -> np.ndarray:
    """[frames]: radians to the left. It depends on the song's time alone, so pieces that are baked apart agree."""
    glances = int(times[-1] / GLANCE_GAPS[0]) + 1
    moments = np.random.default_rng([dancer, 1]).uniform(*GLANCE_GAPS, glances).cumsum()
    return blurred(GUESTS[(np.searchsorted(moments, times) + dancer) % len(GUESTS)], GLANCE_FRAMES)


def _look_at_the_room(rig: Rig, guests: np.ndarray, freedom: np.ndarray) -> None:
    """Turn the neck by the head's slow drift away from the guest."""
    chest = rig.turns[:, TURN["hips"]]
    for bone in _TRUNK[1:]:
        chest = q.multiply(chest, rig.turns[:, TURN[bone]])
    neck = rig.turns[:, TURN["neck"]]
    nose = q.rotate(chest, q.rotate(neck, q.rotate(rig.turns[:, TURN["head"]], q.Z)))
    usual = blurred(nose, DRIFT_FRAMES)
    correction = np.clip(guests - np.arctan2(usual[:, 0], usual[:, 2]), -MOST_CORRECTION, MOST_CORRECTION)
    ahead = q.rotate(chest, q.Z)
    facing = np.interp(np.abs(np.arctan2(ahead[:, 0], ahead[:, 2])), TURNED_AWAY, (1, 0))
    hands_away = np.interp(_nearest_wrist(rig), HAND_AT_HEAD, (0, 1))
    weight = freedom * blurred(facing * hands_away, GLANCE_FRAMES)
    neck[:] = q.multiply(q.about(q.Y, weight * correction), neck)


def _nearest_wrist(rig: Rig) -> np.ndarray:
    """[frames]: metres from the centre of an upright skull."""
    skull = OFFSETS[BONE["neck"]] + OFFSETS[BONE["head"]] + SKULL_CENTRE * q.Y
    distances = []
    for side in SIDES:
        wrist = OFFSETS[BONE[side + "Hand"]]
        for part in ("LowerArm", "UpperArm", "Shoulder"):
            wrist = OFFSETS[BONE[side + part]] + q.rotate(rig.turns[:, TURN[side + part]], wrist)
        distances.append(q.length(wrist - skull)[:, 0])
    return np.minimum(*distances)


def _gesture(rig: Rig, times: np.ndarray, library: MoveLibrary, gesture: Gesture) -> None:
    move = library[gesture.move]
    start, end = gesture.span(move)
    during = slice(*np.searchsorted(times, [start, end]))
    times, danced = times[during], rig[during]
    if len(times) == 0:
        return
    since_lead_in = (times - gesture.stroke) / gesture.period + 2  # counts
    frames = move.first_frame + np.minimum(FRAMES_PER_COUNT * since_lead_in, move.frame_count - 2)
    earlier, later = (library.poses(frames.astype(int) + step, gesture.mirrored) for step in (0, 1))
    acted = between_frames(earlier, later, frames % 1)

    taken = ease((times - start) / (TAKING_OVER * gesture.period))
    kept = ease((end - times) / (LETTING_GO * gesture.period))
    weight = (taken * kept)[:, None]
    own, new = q.upright(danced.turns[:, _GESTURING]), q.upright(acted.turns[:, _GESTURING])
    danced.turns[:, _GESTURING] = q.slerp(own, new, weight[..., None])
    danced.channels[:] += weight * (acted.channels - danced.channels)
