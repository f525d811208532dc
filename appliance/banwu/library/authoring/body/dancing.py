"""Dancing a move in several renditions, each with another learnt trunk."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from banwu.library.authoring.body import network
from banwu.library.authoring.body.between import in_betweens
from banwu.library.authoring.body.cues import (
    CHEST,
    CHEST_YAW,
    FEET,
    HEAD,
    HEIGHT,
    NECK,
    PELVIS,
    PELVIS_YAW,
    SHIFT,
    SPINE,
    limbs_of,
    trunk_of,
)
from banwu.library.authoring.body.keys import Keys
from banwu.library.authoring.body.posing import added_keys
from banwu.library.authoring.body.sizes import wanted_sizes
from banwu.library.authoring.curves import FEELS, INSIDE, pulsed, through
from banwu.library.authoring.move_file import WrittenMove
from banwu.library.move import FRAMES_PER_COUNT
from banwu.library.renditions import MANNERS, QUICK_TEMPO, RENDITIONS, SLOW_TEMPO
from banwu.motion import quaternion as q
from banwu.motion.rig import TURN, Rig
from banwu.motion.smoothing import envelope

# Among the captured dancers, from 0 for the calmest to 1 for the liveliest. A hook is a move that no verse has.
ENERGY, HOOK_ENERGY, ENDING_ENERGY = 0.55, 0.6, 0.35
SLOW_BOOST = 0.1  # of energy; a move keeps its written strokes on slow counts, so the trunk has more of them to fill
AS_WRITTEN = ("idle", "bow", "gesture")  # roles that are not danced to a beat, or are laid over another move's trunk
# Seconds after the beat at which each part reaches its added key. The hips lead, and the body never stops all at once.
LAGS = ((SHIFT, -0.07), (PELVIS, -0.07), (CHEST, 0.0), (HEAD, 0.05))
# Shares of the speed that are taken from each count, so that the trunk marks it with the limbs: usually, and on the
# slow counts of a move that does not flow.
LINGER, SLOW_LINGER = 0.25, 0.6
CROSSED_FEET = (0.0, 0.1)  # metres apart, side to side, between which the hips come free to swing
SPINE_SHARES, NECK_SHARES = (0.5, 0.3, 0.2), (0.45, 0.55)


@dataclass(frozen=True)
class Pulse:
    """How the trunk hears one band of tempi."""

    beats_per_count: int
    tempo: float  # beats a minute
    energy: float | None  # none keeps the keys as they are written
    linger: float = LINGER


def pulses_of(written: WrittenMove) -> list[Pulse]:
    if written.role in AS_WRITTEN:
        return []
    return pulses(_energy(written), slow_beats=max(written.every, 2), flows=written.feel == "smooth")


def pulses(energy: float | None, slow_beats: int, *, flows: bool = False) -> list[Pulse]:
    """The quick pulse and the slow one.

    When the counts are slow, as in a song that is danced in half time, a dancer's trunk marks the half counts too.
    A move that steps once a bar marks the bar's own beats.
    """
    slow_energy = None if energy is None else energy + SLOW_BOOST
    slow = Pulse(slow_beats, slow_beats * SLOW_TEMPO, slow_energy, LINGER if flows else SLOW_LINGER)
    return [Pulse(1, QUICK_TEMPO, energy), slow]


def renditions_of(rig: Rig, facing: np.ndarray, at: np.ndarray, pulses: Sequence[Pulse]) -> list[Rig]:
    """RENDITIONS copies of a rig whose frames lie on the counts `at`. With no pulses, its trunk is left as it is."""
    if not pulses:
        return [Rig(rig.values.copy()) for _ in range(RENDITIONS)]
    weights, trunk, limbs = network.shipped(), trunk_of(rig, facing), limbs_of(rig, facing)
    added = np.array(
        [danced(weights, trunk, limbs, at, pulse, manner) for pulse in pulses for manner in range(MANNERS)]
    )

    # Legs that cross have no room for the hips to swing, or one shin would pass through the other.
    left, right = limbs[:, FEET].reshape(-1, 2, 3)[..., 0].T
    crossed = envelope(np.interp(left - right, CROSSED_FEET, (1, 0)), FRAMES_PER_COUNT // 2)
    added[..., CHEST_YAW] -= crossed * added[..., PELVIS_YAW]  # the twist between the two stays as it was
    added[..., : PELVIS.stop] *= 1 - crossed[:, None]
    return [with_addition(rig, each, facing) for each in added]


def danced(
    weights: network.Weights, trunk: np.ndarray, limbs: np.ndarray, at: np.ndarray, pulse: Pulse, manner: int
) -> np.ndarray:
    """[frames, 12]: the addition to a written trunk. Its keys are filled out, and then what lies between them."""
    keys = Keys.of(trunk, limbs, at, pulse.tempo, pulse.beats_per_count)
    added = np.zeros_like(trunk)
    if pulse.energy is not None:
        posed = added_keys(weights, manner, keys, wanted_sizes(weights, keys, pulse.energy))
        keys = replace(keys, trunk=keys.trunk + posed)
        added += _in_succession(posed, at, pulse)
    added += in_betweens(weights, keys, (at - at[0]) * pulse.beats_per_count)

    # Straight legs cannot rise, so she sinks by half of each rise instead.
    added[:, HEIGHT] -= added[INSIDE, HEIGHT].max() / 2
    return added


def with_addition(rig: Rig, added: np.ndarray, facing: np.ndarray) -> Rig:
    """A copy of the rig whose trunk has moved by `added` [frames, 12]. The arms go along with the chest."""
    moved, turned = Rig(rig.values.copy()), q.about(q.Y, facing)
    moved.hips[:] += q.rotate(turned, added[:, SHIFT])
    swing = q.multiply(q.multiply(turned, q.from_angles(added[:, PELVIS])), q.inverse(turned))
    moved.turns[:, TURN["hips"]] = q.multiply(swing, rig.turns[:, TURN["hips"]])
    for bones, shares, part, below in ((SPINE, SPINE_SHARES, CHEST, PELVIS), (NECK, NECK_SHARES, HEAD, CHEST)):
        bend = q.multiply(q.inverse(q.from_angles(added[:, below])), q.from_angles(added[:, part]))
        turns = [TURN[bone] for bone in bones]
        shared = q.slerp(q.IDENTITY, bend[:, None], np.array(shares, np.float32)[:, None])
        moved.turns[:, turns] = q.multiply(shared, rig.turns[:, turns])
    return moved


def _energy(written: WrittenMove) -> float | None:
    if written.trunk == "exact":
        return None
    if written.role == "ending":
        return ENDING_ENERGY
    is_hook = "chorus" in written.sections and "verse" not in written.sections
    return HOOK_ENERGY if is_hook else ENERGY


def _in_succession(keys: np.ndarray, at: np.ndarray, pulse: Pulse) -> np.ndarray:
    """[frames, 12]: a curve through keys [beats, 12], which each part reaches in its turn."""
    counts = pulsed(at, pulse.linger)
    beats = (counts - at[0]) * pulse.beats_per_count
    times = np.arange(len(keys))
    return np.hstack(
        [through(times, keys[:, part], beats - lag * pulse.tempo / 60, FEELS["bouncy"]) for part, lag in LAGS]
    )
