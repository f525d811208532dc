"""Random choices that come out the same on every run."""

import zlib
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")


def seeded(*names: object) -> np.random.Generator:
    """A generator that depends on nothing but `names`, so that resumed work is the same work."""
    return np.random.default_rng(zlib.crc32(repr(names).encode()))


def pick(rng: np.random.Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]
