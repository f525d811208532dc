"""A whole song whose sections are known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from banwu.files import replacing
from banwu.music.hearing.hear import Hearing, hearing_version
from banwu.terms import LyricLine

from ..places import Places


@dataclass(frozen=True, eq=False)
class Reference:
    name: str
    hearing: Hearing
    starts: np.ndarray  # [sections] seconds, from 0
    chorus: np.ndarray  # [sections] bool
    lyrics: tuple[LyricLine, ...]

    def in_chorus(self, times: np.ndarray) -> np.ndarray:
        return self.chorus[np.searchsorted(self.starts, times, "right") - 1]


def cached_hearing(places: Places, name: str, hear: Callable[[], Hearing]) -> Hearing:
    """A song is heard once for each version of the networks."""
    stored = places.work / "form" / f"{name}.{hearing_version()}"
    if not stored.exists():
        stored.parent.mkdir(parents=True, exist_ok=True)
        with replacing(stored) as scratch:
            scratch.write_bytes(hear().to_bytes())
    return Hearing.from_bytes(stored.read_bytes())
