"""Vectors on the last axis. Every function broadcasts over the others."""

import numpy as np


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The inner product, keeping its axis."""
    return np.einsum("...i,...i->...", a, b)[..., None]


def length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: np.ndarray) -> np.ndarray:
    """Zero stays zero, and what is only rounding error stays small."""
    return vectors / np.maximum(length(vectors), 1e-6)
