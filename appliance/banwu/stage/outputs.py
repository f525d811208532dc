"""What the frame loop hands to each of its outputs, sixty times a second."""

from dataclasses import dataclass
from typing import Protocol

from banwu.motion.track import Track
from banwu.stage import wire


@dataclass(frozen=True)
class Tick:
    frame: wire.Frame
    state: wire.State
    poses: Track  # one row a dancer
    seconds: float  # since the box started
    messages: tuple[bytes, ...]  # the frame on the wire, after the skeleton and the state where those are due


class Output(Protocol):
    """Both calls are made in the frame loop, so neither may ever wait."""

    def joined(self) -> bool:
        """Whether a listener has come since the last call, who needs the skeleton and the state at once."""

    def publish(self, tick: Tick) -> None: ...
