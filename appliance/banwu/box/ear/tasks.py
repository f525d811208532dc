"""What runs in the listening process. Sound never leaves it: the daemon is told only what was made of the sound."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from banwu.box.ear.capture import Capture
from banwu.box.ear.sound_inputs import input_called, sound_inputs
from banwu.choreo.brief import Brief
from banwu.ear.moments import Moment

if TYPE_CHECKING:
    from banwu.ear.listener import Listener


def next_moments(state: Path, input_name: str, brief: Brief) -> tuple[float, list[Moment]]:
    """Wait for the listener's next word. With it comes the steady clock's time when the ear's clock was at 0."""
    listener, capture = _opened(state, input_name)
    listener.brief = brief
    moments: list[Moment] = []
    while not moments:
        moments = listener.feed(capture.take(), capture.rate)
    return capture.clock.origin, moments


@cache
def _opened(state: Path, input_name: str) -> tuple["Listener", Capture]:
    source = input_called(input_name, sound_inputs())
    # Only now, since a box whose card is unplugged starts this process again and again.
    from banwu.box.ear.listening import open_listener

    return open_listener(state, Brief()), Capture(source)
