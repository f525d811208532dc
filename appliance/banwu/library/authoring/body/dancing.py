"""Dancing a written move in several renditions, each with another trunk from the body network."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from banwu.library.authoring.body import network
from banwu.library.authoring.body.cues import (
    ARMS,
    CHEST,
    CHEST_PITCH,
    FEET,
    GROUPS,
    HEAD,
    HEIGHT,
    LEAN,
    NECK,
    PELVIS,
    PELVIS_PITCH,
    PELVIS_YAW,
    SHIFT,
    SPINE,
    TRAVEL,
    TWIST,
    limbs_of,
    paces,
    trunk_of,
)
from banwu.library.authoring.curves import FEELS, INSIDE, pulsed, through
from banwu.library.authoring.move_file import WrittenMove
from banwu.library.move import FRAMES_PER_COUNT
from banwu.library.renditions import MANNERS, QUICK_TEMPO, SLOW_TEMPO
from banwu.motion import quaternion as q
from banwu.motion.rig import TURN, Rig
from banwu.motion.smoothing import blurred, envelope, filtered, interpolated
from banwu.terms import BEATS_PER_BAR

# How fast and how far each of `cues.GROUPS` moves, about as in the liveliest quarter of the captures.
LIVELY_SPEEDS = np.array([0.40, 0.18, *np.radians([62, 47, 36])])  # metres or radians a second
LIVELY_SPREADS = np.array([0.08, 0.028, *np.radians([13, 14, 8])])  # metres or radians RMS
USUAL_LIMB_SPEED = 0.2  # metres a count, of the mean elbow, wrist and foot in a middling move
FOLLOWS_LIMBS, SIZES = 0.6, (0.75, 1.25)  # the trunk's speed grows with this power of the limbs', within these limits
FLOWING = 0.83  # times the speed, in a move whose feel is smooth
# Times the speed; other roles have it all. A gesture is danced over another move's trunk.
BY_ROLE = {"gesture": 0, "idle": 0.05, "bow": 0.1, "entrance": 0.7, "ending": 0.7}
FASTEST_CAPTURE = 135.0  # beats a minute

GAINS = np.linspace(0, 2.5, 11, dtype=np.float32)  # by which a group's addition may be multiplied, to reach its speed
LEAST_GAIN = 0.6  # a group that is written lively enough still gets some of its addition
LEAST_LEAN = np.radians(11)  # RMS of the chest about its mean, in a lively capture
HEAD_GAIN = 0.5  # she dances for the room, where the captured dancers often look away
MOST_ADDED = np.array([0.1, 0.06, 0.07, *np.radians([12, 32, 13, 18, 20, 16, 14, 20, 10])], np.float32)
MOST_ACCELERATION = np.array([8.0] * 3 + [35.0] * 9, np.float32)  # metres or radians a second squared; more is a twitch
CALMING_ROUNDS = 3
CROSSED_FEET = (0.0, 0.1)  # metres apart, side to side, between which the hips come free to swing
LINGER = 0.45  # share of the speed that is taken from each beat, so that the body lands on it with the limbs
STEADIED = np.array([-1, 4, 10, 4, -1])  # a filter that takes out any tremble from one step of the network to the next
SPINE_SHARES, NECK_SHARES = (0.5, 0.3, 0.2), (0.45, 0.55)


@dataclass(frozen=True)
class Groove:
    """How the trunk hears one band of tempi."""

    beats_per_count: int
    tempo: float  # beats a minute
    in_pairs: bool  # of a strong beat and a weak one
    liveliness: float  # times LIVELY_SPEEDS

    @property
    def ways_per_beat(self) -> np.ndarray:
        """Metres or radians that each of `cues.GROUPS` is to cover in a beat."""
        return self.liveliness * LIVELY_SPEEDS * 60 / self.tempo


def trunk_additions(name: str, written: WrittenMove, rig: Rig, facing: np.ndarray, at: np.ndarray) -> np.ndarray:
    """[RENDITIONS, frames, 12]: what each rendition adds to the trunk of a rig whose frames lie on the counts `at`."""
    trunk, limbs = trunk_of(rig, facing), limbs_of(rig, facing)
    random = np.random.default_rng(zlib.crc32(name.encode()))
    manners = random.standard_normal((MANNERS, network.MANNER_SIZE))
    grooves = _grooves(written, size_of(limbs[INSIDE], written.every))
    added = np.concatenate([danced(network.shipped(), trunk, limbs, at, INSIDE, each, manners) for each in grooves])

    # Legs that cross have no room for the hips to swing, or one shin would pass through the other.
    left, right = limbs[:, FEET].reshape(-1, 2, 3)[..., 0].T
    crossed = envelope(np.interp(left - right, CROSSED_FEET, (1, 0)), FRAMES_PER_COUNT // 2)
    added[..., : PELVIS.stop] *= 1 - crossed[:, None]
    return added


def size_of(limbs: np.ndarray, counts_per_step: int = 1) -> float:
    """How much livelier than usual the trunk is, under limbs that move this much."""
    joints = limbs[:, ARMS.start : FEET.stop].reshape(len(limbs), -1, 3)
    speed = FRAMES_PER_COUNT * q.length(np.diff(joints, axis=0)).mean()
    return float(np.clip((speed / USUAL_LIMB_SPEED / np.sqrt(counts_per_step)) ** FOLLOWS_LIMBS, *SIZES))


def danced(
    weights: network.Weights,
    trunk: np.ndarray,
    limbs: np.ndarray,
    at: np.ndarray,
    inside: slice,
    groove: Groove,
    manners: np.ndarray,
) -> np.ndarray:
    """[manners, frames, 12]: the additions to a written trunk. They are centred and sized on the frames `inside`."""
    steps_per_count = network.STEPS_PER_BEAT * groove.beats_per_count
    steps = np.arange(at[0] * steps_per_count, at[-1] * steps_per_count + 1) / steps_per_count
    written = interpolated(steps, at, trunk - trunk[inside].mean(0))
    answers = _answers(weights, written, interpolated(steps, at, limbs), steps, groove, manners)

    lingering = pulsed(at * groove.beats_per_count, LINGER) / groove.beats_per_count
    curves = (through(steps, filtered(answer, STEADIED), lingering, FEELS["smooth"]) for answer in answers)
    added = np.array([blurred(curve, 1) for curve in curves], np.float32)
    added -= added[:, inside].mean(1, keepdims=True)
    gains = np.stack([_gains(trunk[inside], each[inside], groove) for each in added])
    leaning = (_leaning_enough(trunk, each, inside, groove) for each in added * gains[:, None])
    added = np.stack([_calmed(_limited(each), groove) for each in leaning])

    # Straight legs cannot rise, so she sinks by half of each rise instead.
    added[..., HEIGHT] -= added[:, inside, HEIGHT].max(1, keepdims=True) / 2
    return added


def with_addition(rig: Rig, added: np.ndarray, facing: np.ndarray) -> Rig:
    """A copy of the rig whose trunk has moved by `added` [frames, 12]. The arms go along with the chest."""
    moved, turned = Rig(rig.values.copy()), q.about(q.Y, facing)
    added = added.copy()
    added[:, TWIST] += added[:, PELVIS_YAW]  # so that each part's angles are against the stage
    moved.hips[:] += q.rotate(turned, added[:, SHIFT])
    swing = q.multiply(q.multiply(turned, q.from_angles(added[:, PELVIS])), q.inverse(turned))
    moved.turns[:, TURN["hips"]] = q.multiply(swing, rig.turns[:, TURN["hips"]])
    for bones, shares, part, below in ((SPINE, SPINE_SHARES, CHEST, PELVIS), (NECK, NECK_SHARES, HEAD, CHEST)):
        bend = q.multiply(q.inverse(q.from_angles(added[:, below])), q.from_angles(added[:, part]))
        turns = [TURN[bone] for bone in bones]
        shared = q.slerp(q.IDENTITY, bend[:, None], np.array(shares, np.float32)[:, None])
        moved.turns[:, turns] = q.multiply(shared, rig.turns[:, turns])
    return moved


def _grooves(written: WrittenMove, size: float) -> tuple[Groove, Groove]:
    """The quick groove and the slow one.

    When the counts are slow, as in a song that is danced in half time, a dancer's trunk marks the half counts too.
    A flowing move does not, and a move that steps once a bar marks the bar's own beats.
    """
    flows = written.feel == "smooth"
    liveliness = size * BY_ROLE.get(written.role, 1) * (FLOWING if flows else 1)
    in_pairs = BEATS_PER_BAR[written.meters[0]] % 2 == 0 and written.role != "idle"
    quick = Groove(1, QUICK_TEMPO, in_pairs, liveliness)
    if flows:
        return quick, replace(quick, tempo=SLOW_TEMPO)
    beats = max(written.every, 2)
    return quick, Groove(beats, beats * SLOW_TEMPO, beats % 2 == 0, liveliness)


def _answers(
    weights: network.Weights,
    written: np.ndarray,
    limbs: np.ndarray,
    counts: np.ndarray,
    groove: Groove,
    manners: np.ndarray,
) -> np.ndarray:
    """[manners, steps, 12]: the network's additions to curves whose steps lie on these counts."""

    def for_each_manner(*inputs: np.ndarray | float) -> list[np.ndarray]:
        return [np.array([values] * len(manners)) for values in inputs]

    limbs[:, TRAVEL] /= groove.beats_per_count
    by_step = network.step_inputs(*for_each_manner(written, limbs, counts * groove.beats_per_count, groove.in_pairs))
    tempo, spreads = min(groove.tempo, FASTEST_CAPTURE), groove.liveliness * LIVELY_SPREADS
    asked = for_each_manner(tempo, groove.ways_per_beat / network.STEPS_PER_BEAT, spreads)
    return network.additions(weights, by_step, network.rendition_inputs(manners, *asked))


def _gains(trunk: np.ndarray, added: np.ndarray, groove: Groove) -> np.ndarray:
    """[12]: the least gains that bring each group's pace up to the groove's."""
    wanted = groove.ways_per_beat * groove.beats_per_count / FRAMES_PER_COUNT
    least = LEAST_GAIN * min(groove.liveliness, 1)
    reached = np.maximum.accumulate(paces(trunk + _limited(GAINS[:, None, None] * added)))
    gains = np.empty(added.shape[1], np.float32)
    for group, pace, curve in zip(GROUPS, wanted, reached.T, strict=True):
        gains[group] = max(np.interp(pace, curve, GAINS), least)
    gains[PELVIS_PITCH] = min(gains[CHEST_PITCH], 1)
    gains[HEAD] = HEAD_GAIN * np.minimum(gains[CHEST], 1)
    return gains


def _leaning_enough(trunk: np.ndarray, added: np.ndarray, inside: slice, groove: Groove) -> np.ndarray:
    """Deepen the slow part of an addition's lean, where a quick bounce has reached the pace with too small a range."""
    slow = np.zeros_like(added)
    slow[:, LEAN] = blurred(added[:, LEAN], FRAMES_PER_COUNT)
    trials = trunk + _limited(added + GAINS[:, None, None] * slow)
    reached = np.maximum.accumulate(np.sqrt(trials[:, inside][..., LEAN].var(1).sum(1)))
    return added + np.float32(np.interp(groove.liveliness * LEAST_LEAN, reached, GAINS)) * slow


def _calmed(added: np.ndarray, groove: Groove) -> np.ndarray:
    """Smooth an addition around each twitch. Some captures have them, and a gain makes them worse."""
    frames_per_second = FRAMES_PER_COUNT * groove.tempo / 60 / groove.beats_per_count
    for _ in range(CALMING_ROUNDS):
        acceleration = np.abs(np.diff(added, 2, axis=0, prepend=added[:1], append=added[-1:])) * frames_per_second**2
        excess = np.clip(2 * (acceleration / MOST_ACCELERATION - 1), 0, 1).max(1, keepdims=True)
        if not excess.any():
            break
        added = added + envelope(excess, 2) * (blurred(added, 3) - added)
    return added


def _limited(added: np.ndarray) -> np.ndarray:
    return MOST_ADDED * np.tanh(added / MOST_ADDED)
