"""A small convolutional network over a song's bars. `models/train/form/network.py` trains the same layers."""

import msgspec
import numpy as np

DILATIONS = (1, 2, 4, 8)  # bars; together the blocks see 16 bars either side
INPUT_LIMIT = 5.0  # standard deviations, beyond which a feature is clipped


class Matrix(msgspec.Struct, frozen=True):
    """Weights as int8, with one scale for all."""

    rows: int
    scale: float
    steps: bytes

    @property
    def values(self) -> np.ndarray:
        return np.frombuffer(self.steps, np.int8).reshape(self.rows, -1) * np.float32(self.scale)


class Layer(msgspec.Struct, frozen=True):
    weights: Matrix  # [inputs, outputs]
    bias: list[float]

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights.values + self.bias


class Network(msgspec.Struct, frozen=True):
    inputs: dict[str, tuple[float, float]]  # each feature's mean and standard deviation in training
    first: Layer
    blocks: list[Layer]  # one for each of DILATIONS
    last: Layer

    def __call__(self, features: dict[str, np.ndarray], repeats: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log odds [bars] that each bar starts a section, and that it lies in a chorus.

        Each block sees a bar, two of its neighbours, and the mean of its `repeats` [bars, bars].
        """
        hidden = np.maximum(self.first(_with_neighbours(scaled_inputs(features, self.inputs), 1)), 0)
        for block, dilation in zip(self.blocks, DILATIONS, strict=True):
            seen = np.hstack([_with_neighbours(hidden, dilation), repeats @ hidden])
            hidden = hidden + np.maximum(block(seen), 0)
        boundary, chorus = self.last(hidden).T
        return boundary, chorus


def scaled_inputs(features: dict[str, np.ndarray], inputs: dict[str, tuple[float, float]]) -> np.ndarray:
    """[bars, inputs] in standard deviations from the mean."""
    columns = [(features[name] - mean) / deviation for name, (mean, deviation) in inputs.items()]
    return np.clip(np.column_stack(columns), -INPUT_LIMIT, INPUT_LIMIT).astype(np.float32)


def _with_neighbours(values: np.ndarray, distance: int) -> np.ndarray:
    """Each row between the rows `distance` before and after it. Past the song's ends they are zero."""
    padded = np.pad(values, ((distance, distance), (0, 0)))
    return np.hstack([padded[: len(values)], values, padded[2 * distance :]])
