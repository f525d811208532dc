"""The body's networks, run in NumPy: the wheel's build and the daemon compile moves, and load no ONNX runtime.

Each is a short stack of convolutions along the beats. One file holds them all, each under its own name.
"""

import io
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

FILE = "body.npz"
LAYERS = 2  # with the first layer, each beat sees three beats either way

Weights = Mapping[str, np.ndarray]


def model_bytes() -> bytes:
    return (files("banwu_models") / FILE).read_bytes()


@cache
def shipped() -> Weights:
    with np.load(io.BytesIO(model_bytes())) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


def run(weights: Weights, network: str, inputs: np.ndarray) -> np.ndarray:
    """[beats, outputs] from [beats, inputs]."""

    def linear(layer: str, values: np.ndarray) -> np.ndarray:
        return values @ weights[f"{network}.{layer}.weight"].T + weights[f"{network}.{layer}.bias"]

    state = linear("first", _with_neighbours(inputs))
    for layer in range(LAYERS):
        state = state + linear(f"layers.{layer}", _with_neighbours(np.maximum(state, 0)))
    return linear("last", np.maximum(state, 0))


def _with_neighbours(values: np.ndarray) -> np.ndarray:
    """Each beat beside the one before and the one after, so that a product with them is a convolution."""
    beats = np.arange(len(values))[:, None] + (-1, 0, 1)
    return values[beats.clip(0, len(values) - 1)].reshape(len(values), -1)
