"""Captures as their own lessons: a phrase is reduced to its key poses, and the networks learn to restore its trunk."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from banwu.library.authoring.body.between import STEPS_PER_BEAT
from banwu.library.authoring.body.cues import CHEST, HEAD, HEIGHT, PELVIS, SHIFT, TRUNK_SIZE, limbs_of, trunk_of
from banwu.library.authoring.body.keys import Keys
from banwu.library.authoring.body.sizes import sizes_of
from banwu.library.authoring.curves import FEELS, INSIDE, MARGIN, Feel, through
from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion.smoothing import blurred

from .captures import CountedCapture

PHRASE = 8  # counts
AT = np.arange(-MARGIN * FRAMES_PER_COUNT, (PHRASE + MARGIN) * FRAMES_PER_COUNT + 1) / FRAMES_PER_COUNT
USUAL_FEEL = FEELS["bouncy"]
# A phrase that passes any of these limits is a spin, floor work or acrobatics, which no written move has.
MOST_TURN, MOST_BEND, LOWEST_HIPS, HIGHEST_FOOT = np.radians(60), np.radians(50), 0.6, 0.7
SLOW_CHANCE = 0.4  # that a lesson has only every other key written, as when the trunk marks half counts
UNWRITTEN_CHANCE = 0.2  # that it has no turn of the trunk written


@dataclass(frozen=True, eq=False)
class Phrase:
    """The frames of its curves lie on the counts AT."""

    trunk: np.ndarray
    limbs: np.ndarray
    tempo: float
    routine: str

    def keyed_trunk(self, feel: Feel = USUAL_FEEL) -> np.ndarray:
        """The trunk as a move would write it: a key on each count, and the hips' bounce on the half counts too."""
        keyed = through_keys(self.trunk, 1, feel)
        keyed[:, HEIGHT] = through_keys(self.trunk, 0.5, feel)[:, HEIGHT]
        return keyed


@dataclass(frozen=True, eq=False)
class Lessons:
    """Arrays run over the phrases."""

    keys: Keys
    strays: np.ndarray  # [phrases, beats - 1, STEPS_PER_BEAT - 1, 12]: from the plain curve to the dancer's trunk
    sizes: np.ndarray  # of the dancer's whole curve
    chances: np.ndarray  # of drawing each, so that a routine which was captured many times does not drown the others

    @staticmethod
    def of(phrases: Sequence[Phrase]) -> "Lessons":
        each = [Keys.of(phrase.trunk, phrase.limbs, AT, phrase.tempo) for phrase in phrases]
        arrays = zip(*((one.trunk, one.limbs, one.dips, one.is_written, one.tempo) for one in each), strict=True)
        trunks, limbs, dips, is_written, tempi = map(np.array, arrays)
        keys = Keys(trunks, limbs, dips, is_written, tempi, each[0].inside)
        stride = FRAMES_PER_COUNT // STEPS_PER_BEAT
        strays = np.array([(phrase.trunk - phrase.keyed_trunk())[:-1:stride] for phrase in phrases])
        takes = Counter(phrase.routine for phrase in phrases)
        chances = np.array([1 / takes[phrase.routine] for phrase in phrases])
        by_beat = strays.reshape(len(phrases), -1, STEPS_PER_BEAT, TRUNK_SIZE)
        sizes = sizes_of(np.array([phrase.trunk[INSIDE] for phrase in phrases])) * [[FRAMES_PER_COUNT], [1]]
        return Lessons(keys, by_beat[:, :, 1:], sizes, chances / chances.sum())

    def draw(self, size: int, random: np.random.Generator) -> tuple[Keys, np.ndarray]:
        """Keys and their strays. The routines are few, so each is resized and blurred until it cannot be recognised."""
        chosen, keys = random.choice(len(self.chances), size, p=self.chances), self.keys
        gains = np.exp(random.normal(0, 0.2, (size, 1, 1)) + random.normal(0, 0.25, (size, 1, TRUNK_SIZE)))
        limbs = keys.limbs[chosen]
        limbs = limbs * random.normal(1, 0.2, (size, 1, limbs.shape[-1]))
        limbs += random.normal(0, 0.07, (size, 1, limbs.shape[-1])) + random.normal(0, 0.015, limbs.shape)
        trunk, dips = keys.trunk[chosen] * gains, keys.dips[chosen] * gains[..., HEIGHT]
        tempo = keys.tempo[chosen] * random.uniform(0.9, 1.1, size)
        return Keys(trunk, limbs, dips, keys.is_written[chosen], tempo, keys.inside), self.strays[chosen] * gains[
            :, None
        ]


def phrases_of(captures: Sequence[CountedCapture], every: float) -> list[Phrase]:
    """A phrase starts after each `every` counts."""
    return [phrase for capture in captures for phrase in _phrases(capture, round(every * FRAMES_PER_COUNT))]


def as_written(keys: Keys, random: np.random.Generator) -> Keys:
    """A batch of keys as a choreographer might write them: with only part of the trunk's movement, or none of it."""
    size, beats = keys.is_written.shape
    shares = random.uniform(0.25, 1, (size, TRUNK_SIZE)) * (random.random((size, TRUNK_SIZE)) < 0.7)
    shares[random.random(size) < UNWRITTEN_CHANCE, SHIFT.stop :] = 0
    shares[:, SHIFT] = random.uniform(0.6, 1, (size, SHIFT.stop))  # a move always says where the weight is
    shares[:, HEAD] = np.ceil(shares[:, HEAD])  # a look is meant as it is written

    is_slow = random.random((size, 1)) < SLOW_CHANCE
    is_written = ~(is_slow & (np.arange(beats) % 2 == 1))

    def skipping(values: np.ndarray) -> np.ndarray:
        passing = (np.roll(values, 1, 1) + np.roll(values, -1, 1)) / 2
        return np.where(is_written[..., None], values, passing)

    trunk = skipping(keys.trunk) * shares[:, None]
    trunk[..., HEIGHT] = keys.trunk[..., HEIGHT] * shares[:, None, HEIGHT]
    trunk -= trunk[:, keys.inside].mean(1, keepdims=True)
    dips = keys.dips * ~is_slow
    return replace(keys, trunk=trunk, limbs=skipping(keys.limbs), dips=dips, is_written=is_written)


def through_keys(curve: np.ndarray, gap: float, feel: Feel = USUAL_FEEL) -> np.ndarray:
    """A phrase's curve [frames, n] as the compiler would draw it from its values on keys `gap` counts apart."""
    keys = slice(None, None, round(gap * FRAMES_PER_COUNT))
    return through(AT[keys], curve[keys], AT, feel).astype(np.float32)


def _phrases(capture: CountedCapture, stride: int) -> Iterator[Phrase]:
    if len(capture.rig) <= PHRASE * FRAMES_PER_COUNT:
        return
    facing = capture.facing()
    trunk, limbs = blurred(trunk_of(capture.rig, facing), 1), limbs_of(capture.rig, facing)
    pelvis, chest = trunk[:, PELVIS], trunk[:, CHEST]
    angles = np.maximum(np.abs(pelvis), np.abs(chest - pelvis * (0, 1, 0)))  # the chest's yaw as a twist
    is_upright = (angles < (MOST_BEND, MOST_TURN, MOST_BEND)).all(1) & (trunk[:, HEIGHT] > LOWEST_HIPS)
    is_ordinary = is_upright & (capture.rig.soles().max(1) < HIGHEST_FOOT)
    for first in range(0, len(trunk) - PHRASE * FRAMES_PER_COUNT, stride):
        frames = np.clip(first + np.rint(AT * FRAMES_PER_COUNT).astype(int), 0, len(trunk) - 1)
        if is_ordinary[frames[INSIDE]].all():
            yield Phrase(trunk[frames], limbs[frames], capture.tempo, capture.routine)
