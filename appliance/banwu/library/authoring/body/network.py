"""The body network, run in NumPy: the wheel's build and the daemon compile moves, and load no ONNX runtime.

It is a stack of convolutions along the counts. A *manner* is a few random numbers that stay the same throughout a move.
They choose one of the ways in which people dance such limbs, where an average of all those ways would hardly move.
"""

import io
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from banwu.library.authoring.body.cues import LIMB_UNITS, TRUNK_UNITS

FILE = "body.npz"
STEPS_PER_BEAT = 4
MANNER_SIZE = 8
DILATIONS = (1, 2, 4, 2, 1)  # with the first layer, each step sees nearly three beats either way
USUAL_TEMPO = 110.0  # beats a minute
USUAL_PACES = np.array([0.04, 0.012, 0.1, 0.08, 0.05])  # metres or radians a step, of each of `cues.GROUPS`
USUAL_SPREADS = np.array([0.06, 0.018, 0.2, 0.15, 0.1])  # metres or radians

Weights = Mapping[str, np.ndarray]


def model_bytes() -> bytes:
    return (files("banwu_models") / FILE).read_bytes()


@cache
def shipped() -> Weights:
    with np.load(io.BytesIO(model_bytes())) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


def step_inputs(written: np.ndarray, limbs: np.ndarray, beats: np.ndarray, in_pairs: np.ndarray) -> np.ndarray:
    """[renditions, steps, n], from the written trunk about its mean, the limbs, and the beat on which each step lies.

    `in_pairs` [renditions] is false where beats do not fall into strong and weak pairs, as in a waltz.
    """
    turn = 2 * np.pi * beats
    pairs = np.stack([np.cos(turn / 2), np.sin(turn / 2)], -1) * in_pairs[:, None, None]
    clock = np.stack([np.cos(turn), np.sin(turn)], -1)
    return np.concatenate([written / TRUNK_UNITS, limbs / LIMB_UNITS, clock, pairs], -1, dtype=np.float32)


def rendition_inputs(manners: np.ndarray, tempi: np.ndarray, paces: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    """[renditions, n], from the manner, the beats a minute, and how fast and far each group of the trunk is to move."""
    liveliness = np.log(np.hstack([paces / USUAL_PACES, spreads / USUAL_SPREADS]) + 0.1)
    return np.column_stack([manners, 3 * np.log(tempi / USUAL_TEMPO), liveliness]).astype(np.float32)


def additions(weights: Weights, by_step: np.ndarray, by_rendition: np.ndarray) -> np.ndarray:
    """[renditions, steps, TRUNK_SIZE]: what a dancer adds to the written trunk."""

    def linear(name: str, values: np.ndarray) -> np.ndarray:
        return values @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    steering = linear("steering", np.maximum(linear("manner", by_rendition), 0))
    steering = steering.reshape(len(by_rendition), 1, len(DILATIONS), 2, -1)
    state = linear("first", _with_neighbours(by_step, 1))
    for layer, dilation in enumerate(DILATIONS):
        gain, offset = steering[:, :, layer, 0], steering[:, :, layer, 1]
        steered = np.maximum(state * (1 + gain) + offset, 0)
        state = state + linear(f"layers.{layer}", _with_neighbours(steered, dilation))
    return linear("last", state) * TRUNK_UNITS


def _with_neighbours(values: np.ndarray, distance: int) -> np.ndarray:
    """Each step beside an earlier and a later one, so that a product with them is a convolution."""
    steps = np.arange(values.shape[1])[:, None] + (-distance, 0, distance)
    return values[:, steps.clip(0, values.shape[1] - 1)].reshape(*values.shape[:2], -1)
