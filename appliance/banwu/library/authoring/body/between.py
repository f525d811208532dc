"""Restoring what a dancer's trunk does between its key poses: how it strays from a plain curve through them.

The keys themselves are met exactly. Several networks were trained apart, and their answers for the dance and for its
mirror image are averaged.
"""

import numpy as np

from banwu.library.authoring.body import network
from banwu.library.authoring.body.cues import HEIGHT, LIMB_UNITS, TRUNK_SIGNS, TRUNK_SIZE, TRUNK_UNITS
from banwu.library.authoring.body.keys import Keys, on_every_beat
from banwu.library.authoring.curves import FEELS, through

NETWORKS = 5
STEPS_PER_BEAT = 4  # the first is the key
OUTPUTS = (STEPS_PER_BEAT - 1) * TRUNK_SIZE


def in_betweens(weights: network.Weights, keys: Keys, beats: np.ndarray) -> np.ndarray:
    """[frames, 12]: what to add to the plain curve, in frames that lie so many `beats` after the first key."""
    strays = np.zeros((len(keys.trunk), STEPS_PER_BEAT, TRUNK_SIZE))
    strays[:-1, 1:] = (_answer(weights, keys) + _answer(weights, keys.mirrored()) * TRUNK_SIGNS) / 2
    strays[..., HEIGHT] = 0  # the bounce is written
    by_step = strays.reshape(-1, TRUNK_SIZE)
    return through(np.arange(len(by_step)) / STEPS_PER_BEAT, by_step, beats, FEELS["smooth"])


def between_inputs(keys: Keys) -> np.ndarray:
    """[..., beats - 1, n]: each key, and the change from it to the next."""
    trunk, limbs = keys.trunk / TRUNK_UNITS, keys.limbs / LIMB_UNITS
    poses = [trunk[..., :-1, :], limbs[..., :-1, :] / 2]
    changes = [np.diff(trunk, axis=-2), np.diff(limbs, axis=-2), 2 * keys.dips[..., None] / TRUNK_UNITS[HEIGHT]]
    haste = on_every_beat(3 * keys.haste()[..., None], keys.dips.shape[-1])
    return np.concatenate([*poses, *changes, haste], -1, dtype=np.float32)


def _answer(weights: network.Weights, keys: Keys) -> np.ndarray:
    """[beats - 1, STEPS_PER_BEAT - 1, 12]: the mean of the networks' answers."""
    inputs = between_inputs(keys)
    answers = [network.run(weights, f"between.{index}", inputs) for index in range(NETWORKS)]
    return np.mean(answers, 0).reshape(len(inputs), -1, TRUNK_SIZE) * TRUNK_UNITS
