"""Captures as their own lessons: a phrase is reduced to key poses, and the network learns to restore its trunk."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from banwu.library.authoring.body.cues import ARMS, CHEST, HEIGHT, PELVIS, SHIFT, TRUNK_SIZE, limbs_of, trunk_of
from banwu.library.authoring.body.network import STEPS_PER_BEAT, step_inputs
from banwu.library.authoring.curves import FEELS, through
from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion.smoothing import blurred

from .captures import CountedCapture

PHRASE = 8  # counts
STRIDE = FRAMES_PER_COUNT // STEPS_PER_BEAT  # frames from one of the network's steps to the next
# Counts from one key to the next. Two is how the trunk sees slow counts, whose halves it marks.
KEY_GAPS = (1, 0.5, 2)
TRUNK_GAP_CHANCES, LIMB_GAP_CHANCES = (0.5, 0.2, 0.3), (0.35, 0.35, 0.3)
# A phrase that passes any of these limits is a spin, floor work or acrobatics, which no written move has.
MOST_TURN, MOST_BEND, LOWEST_HIPS, HIGHEST_FOOT = np.radians(60), np.radians(50), 0.6, 0.7


@dataclass(frozen=True, eq=False)
class Phrases:
    """Arrays run over the phrases, and curves over [phrases, steps]. Each trunk is taken about its own mean."""

    trunks: np.ndarray
    written: np.ndarray  # [KEY_GAPS, phrases, steps, 12]: the trunk through its keys
    limbs: np.ndarray  # [KEY_GAPS, phrases, steps, 20]: the same for the limbs
    beats: np.ndarray
    tempi: np.ndarray
    has_music: np.ndarray
    routines: np.ndarray

    @staticmethod
    def of(captures: Sequence[CountedCapture], every: int, stride: int = STRIDE) -> "Phrases":
        """A phrase starts after each `every` counts, and has a step for each `stride` frames."""
        rows = [row for capture in captures for row in _phrases(capture, every, stride)]
        trunks, written, limbs, *others = map(np.array, zip(*rows, strict=True))
        return Phrases(_centred(trunks), _centred(written).swapaxes(0, 1), limbs.swapaxes(0, 1), *others)

    def __len__(self) -> int:
        return len(self.trunks)

    def chances(self) -> np.ndarray:
        """How often to draw each phrase, so that a routine which was captured many times does not drown the others."""
        counts = Counter(self.routines.tolist())
        chances = np.array([counts[routine] for routine in self.routines]) ** -0.6
        return chances / chances.sum()


@dataclass(frozen=True, eq=False)
class Batch:
    by_step: np.ndarray
    tempi: np.ndarray
    trunks: np.ndarray
    wanted: np.ndarray  # [phrases, steps, 12]: what the dancer added to the written trunk


def draw(phrases: Phrases, chosen: np.ndarray, random: np.random.Generator) -> Batch:
    """Some phrases as a choreographer might write them: with only part of the trunk's movement, or none of it."""
    size = len(chosen)
    trunks = phrases.trunks[chosen]
    written = phrases.written[random.choice(len(KEY_GAPS), size, p=TRUNK_GAP_CHANCES), chosen]
    written = written * _written_shares(random, size)[:, None]
    limbs = phrases.limbs[random.choice(len(KEY_GAPS), size, p=LIMB_GAP_CHANCES), chosen]

    # There are few routines to learn from. Limbs of other sizes and habits keep the network from recognising them.
    limbs = limbs * random.uniform(0.7, 1.3, (size, 1, limbs.shape[-1]))
    limbs[..., ARMS] += random.normal(0, 0.08, (size, 1, ARMS.stop))
    limbs += random.normal(0, 0.015, limbs.shape)
    beats = phrases.beats[chosen] + _coins(random, size, 0.5)[:, None]
    in_pairs = phrases.has_music[chosen] * _coins(random, size, 0.8)
    tempi = phrases.tempi[chosen] * random.uniform(0.85, 1.18, size)
    return Batch(step_inputs(written, limbs, beats, in_pairs), tempi, trunks, trunks - written)


def through_keys(curve: np.ndarray, gap: float) -> np.ndarray:
    """The curve [frames, n] as the compiler would draw it from its values on keys `gap` counts apart."""
    at = np.arange(len(curve)) / FRAMES_PER_COUNT
    keys = slice(None, None, round(gap * FRAMES_PER_COUNT))
    return through(at[keys], curve[keys], at, FEELS["bouncy"]).astype(np.float32)


def _phrases(capture: CountedCapture, every: int, stride: int) -> Iterator[tuple]:
    if len(capture.rig) <= PHRASE * FRAMES_PER_COUNT:
        return
    facing = capture.facing()
    trunk, limbs = blurred(trunk_of(capture.rig, facing), 1), limbs_of(capture.rig, facing)
    written, keyed_limbs = (np.stack([through_keys(curve, gap) for gap in KEY_GAPS]) for curve in (trunk, limbs))
    angles = np.maximum(np.abs(trunk[:, PELVIS]), np.abs(trunk[:, CHEST]))
    is_upright = (angles < (MOST_BEND, MOST_TURN, MOST_BEND)).all(1) & (trunk[:, HEIGHT] > LOWEST_HIPS)
    is_ordinary = is_upright & (capture.rig.soles().max(1) < HIGHEST_FOOT)
    for first in range(0, len(trunk) - PHRASE * FRAMES_PER_COUNT, every * FRAMES_PER_COUNT):
        steps = first + np.arange(0, PHRASE * FRAMES_PER_COUNT + 1, stride)
        if is_ordinary[steps].all():
            curves = trunk[steps], written[:, steps], keyed_limbs[:, steps], steps / FRAMES_PER_COUNT
            yield *curves, capture.tempo, capture.has_music, capture.routine


def _written_shares(random: np.random.Generator, size: int) -> np.ndarray:
    """[size, 12]: how much of each channel's movement is written. A move always says where the weight is."""
    shares = random.uniform(0.2, 1, (size, TRUNK_SIZE)) * (random.random((size, TRUNK_SIZE)) < random.random((size, 1)))
    kinds = random.random(size)
    shares[kinds < 0.3, SHIFT.stop :] = 0
    shares[:, [0, 2]] = random.uniform(0.6, 1, (size, 2))
    shares[kinds > 0.8] = 1
    return shares


def _coins(random: np.random.Generator, size: int, chance: float) -> np.ndarray:
    return (random.random(size) < chance).astype(int)


def _centred(curves: np.ndarray) -> np.ndarray:
    return curves - curves.mean(-2, keepdims=True)
