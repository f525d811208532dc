"""What runs in the listening process. The daemon is told only what was made of the sound."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from banwu.box.ear.sound_inputs import input_called, sound_inputs
from banwu.choreo.brief import Brief
from banwu.ear.moments import Moment

if TYPE_CHECKING:
    from banwu.box.ear.open_ear import OpenEar
    from banwu.ear.listener import Listener


def next_moments(state: Path, input_name: str, brief: Brief, learns: bool = False) -> tuple[float, list[Moment]]:
    """Wait for the listener's next word. With it comes the steady clock's time when the ear's clock was at 0."""
    return _opened(state, input_name, learns).next_moments(brief)


def moments_in(state: Path, samples: np.ndarray, rate: int, brief: Brief) -> list[Moment]:
    """For sound that comes from elsewhere than an input."""
    listener = _listener(state)
    listener.brief = brief
    return listener.feed(samples, rate)


@cache
def _listener(state: Path) -> "Listener":
    from banwu.box.ear.listening import open_listener

    return open_listener(state, Brief())


@cache
def _opened(state: Path, input_name: str, learns: bool) -> "OpenEar":
    source = input_called(input_name, sound_inputs())
    # The models are imported only now, since a box whose card is unplugged starts this process again and again.
    from banwu.box.ear.open_ear import OpenEar

    return OpenEar(state, source, learns)
