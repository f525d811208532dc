"""Filling out the trunk's key poses, where a move writes none or timid ones.

The network is given the written keys, the limbs, and the sizes that the trunk is to have. Nothing in it is random. Its
answer is scaled by what the written keys lack of those sizes, so a trunk that is written large enough is left alone.
It also answers the mirror image, and the two answers are averaged. So every turn to one side has its cause in the move,
and the network cannot make up a wobble of its own.
"""

import numpy as np

from banwu.library.authoring.body import network
from banwu.library.authoring.body.cues import (
    CHEST,
    GROUP_OF,
    HEAD,
    LIMB_UNITS,
    PELVIS,
    TRUNK_SIGNS,
    TRUNK_UNITS,
    spreads,
)
from banwu.library.authoring.body.keys import Keys, on_every_beat
from banwu.library.authoring.body.sizes import sizes_of

USUAL_SIZES = np.array([[0.11, 0.03, 0.3, 0.22, 0.3], [0.09, 0.02, 0.27, 0.18, 0.27]])  # metres or radians
GAINS = np.linspace(1, 5, 17, dtype=np.float32)
WIDEST = 1.3  # times the wanted or the written spread, at which a gain stops even if the pace falls short
LEAST_ENLARGING = 0.15  # of the answer's scale, that must go the way of the written keys
HEAD_SHARE = 0.35  # of the head's added turn; she dances for the room, where the captured dancers often look away
MOST_ADDED = np.array([0.1, 0.06, 0.07, *np.radians([12, 32, 10, 18, 32, 16, 14, 20, 10])], np.float32)
MOST_BEND = np.radians([20, 22, 12])  # of pitch, yaw and roll that is added between the pelvis and the chest


def added_keys(weights: network.Weights, manner: int, keys: Keys, sizes: np.ndarray) -> np.ndarray:
    """[beats, 12]: what the trunk's keys gain. Each manner is a network that was trained apart from the others."""
    (inputs, scales), (mirrored_inputs, _) = posing_inputs(keys, sizes), posing_inputs(keys.mirrored(), sizes)
    answer, mirrored_answer = (network.run(weights, f"posing.{manner}", each) for each in (inputs, mirrored_inputs))
    added = (answer + mirrored_answer * TRUNK_SIGNS) / 2 * scales
    added = _enlarging(keys, added - added[keys.inside].mean(0), scales)
    added[:, HEAD] *= HEAD_SHARE
    return _limited(added * _gains(keys, added, sizes)[GROUP_OF])


def posing_inputs(keys: Keys, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The network's inputs [..., beats, n], and the scales [..., 1, 12] of its outputs."""
    written = sizes_of(keys.trunk[..., keys.inside, :])
    lacking = np.maximum(sizes - written, 0)
    pace, spread = np.moveaxis(lacking, -2, 0)
    scales = (pace / 2 + spread)[..., None, GROUP_OF]  # keys that swing to and fro lie half a pace from their mean

    limbs = keys.limbs - keys.limbs[..., keys.inside, :].mean(-2, keepdims=True)
    dips = np.concatenate([keys.dips, keys.dips[..., -1:]], -1)
    sized = np.concatenate([lacking / USUAL_SIZES, written / USUAL_SIZES], -1).reshape(*keys.tempo.shape, -1)
    whole = np.concatenate([np.sqrt(sized), keys.haste()[..., None]], -1)
    by_beat = [_pattern(keys), 2 * limbs / LIMB_UNITS, np.stack([dips / TRUNK_UNITS[1], keys.is_written], -1)]
    inputs = np.concatenate([*by_beat, on_every_beat(whole, dips.shape[-1])], -1, dtype=np.float32)
    return inputs, scales.astype(np.float32)


def _enlarging(keys: Keys, added: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """The addition, made to enlarge what is written in each channel. Left to itself, the network may reverse it."""
    pattern = _pattern(keys)
    inside = pattern[keys.inside]
    share = (added[keys.inside] * inside).sum(0) / (np.square(inside).sum(0) + 1e-9)
    return added + np.maximum(LEAST_ENLARGING * scales - share, 0) * pattern


def _pattern(keys: Keys) -> np.ndarray:
    """The written keys at one size, however timid they are."""
    spread = spreads(keys.trunk[..., keys.inside, :])
    return keys.trunk / (spread[..., None, GROUP_OF] + TRUNK_UNITS / 5)


def _gains(keys: Keys, added: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """[GROUPS]: what brings an answer up to its sizes. The network is timid with steps that it has never seen."""
    trials = keys.trunk + _limited(GAINS[:, None, None] * added)
    trial_paces, trial_spreads = np.maximum.accumulate(sizes_of(trials[:, keys.inside])).transpose(1, 2, 0)
    widest = WIDEST * np.maximum(sizes[1], sizes_of(keys.trunk[keys.inside])[1])
    lively_enough = [np.interp(wanted, reached, GAINS) for wanted, reached in zip(sizes[0], trial_paces, strict=True)]
    too_wide = [np.interp(most, reached, GAINS) for most, reached in zip(widest, trial_spreads, strict=True)]
    return np.minimum(lively_enough, too_wide)


def _limited(added: np.ndarray) -> np.ndarray:
    limited = MOST_ADDED * np.tanh(added / MOST_ADDED)
    bend = limited[..., CHEST] - limited[..., PELVIS]
    limited[..., CHEST] += MOST_BEND * np.tanh(bend / MOST_BEND) - bend
    return limited
