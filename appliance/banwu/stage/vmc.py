"""Poses as the Virtual Motion Capture protocol: OSC over UDP, in Unity's names and left-handed axes."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import build_msg

from banwu.errors import BanwuError
from banwu.motion.formats.humanoid import JOINTS, joint_rotations
from banwu.motion.skeleton import CHANNEL
from banwu.motion.track import Track
from banwu.stage.outputs import Tick

LARGEST_BUNDLE = 1400  # bytes, to pass through Ethernet and Wi-Fi in one piece
TO_UNITY = np.array([-1, 1, 1, 1, -1, -1, 1], np.float32)  # position, then rotation
FACE = {"Blink_L": "leftBlink", "Blink_R": "rightBlink", "Fun": "smile", "A": "mouth"}  # VMC uses VRM 0's names
_OFFSETS = np.array([offset for _, offset in JOINTS.values()])
_BLANK = 1.0e38  # marks where a number goes


class _Stencil:
    """A bundle that is built once, and then only has its floats filled in: building is too slow for 60 Hz."""

    def __init__(self, messages: Sequence[OscMessage]) -> None:
        bundle = OscBundleBuilder(IMMEDIATELY)
        for message in messages:
            bundle.add_content(message)
        self._words = np.frombuffer(bundle.build().dgram, ">f4").copy()
        self._blanks = np.flatnonzero(self._words == np.float32(_BLANK))
        self.size = len(self._blanks)

    def fill(self, numbers: np.ndarray) -> bytes:
        self._words[self._blanks] = numbers
        return self._words.tobytes()


def _unity_name(joint: str) -> str:
    """Unity names the thumb's bones one step further out than VRM 1.0 does."""
    name = joint.replace("ThumbProximal", "ThumbIntermediate").replace("ThumbMetacarpal", "ThumbProximal")
    return name[0].upper() + name[1:]


def _stencils() -> Iterator[_Stencil]:
    messages = [
        build_msg("/VMC/Ext/OK", [1]),
        build_msg("/VMC/Ext/T", [_BLANK]),
        build_msg("/VMC/Ext/Root/Pos", ["root", *[0.0] * 6, 1.0]),
        *(build_msg("/VMC/Ext/Bone/Pos", [_unity_name(joint), *[_BLANK] * 7]) for joint in JOINTS),
        *(build_msg("/VMC/Ext/Blend/Val", [shape, _BLANK]) for shape in FACE),
        build_msg("/VMC/Ext/Blend/Apply", []),
    ]
    bundle: list[OscMessage] = []
    for message in messages:
        if 16 + sum(4 + each.size for each in (*bundle, message)) > LARGEST_BUNDLE:
            yield _Stencil(bundle)
            bundle = []
        bundle.append(message)
    yield _Stencil(bundle)


class VMCPublisher:
    """VMC carries one avatar, so the lead goes to the first address, the second dancer to the next, and so on."""

    def __init__(self, addresses: Sequence[str]) -> None:
        self._stencils = list(_stencils())
        self._face = [CHANNEL[channel] for channel in FACE.values()]
        self._receivers = [_receiver(address) for address in addresses]
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)

    def joined(self) -> bool:
        """Datagrams have no listeners to greet."""
        return False

    def publish(self, tick: Tick) -> None:
        self.send(tick.poses, tick.seconds)

    def send(self, poses: Track, seconds: float) -> None:
        """`poses` has one row a dancer."""
        if not self._receivers:
            return
        for dancer, (receiver, rotations) in enumerate(zip(self._receivers, joint_rotations(poses), strict=False)):
            pose, bones = poses[dancer], np.hstack([_OFFSETS, rotations])
            bones[0, :3] = pose.hips
            numbers = np.concatenate([[seconds], (bones * TO_UNITY).ravel(), pose.channels[self._face]])
            for stencil in self._stencils:
                with suppress(OSError):  # a receiver or its network may be down, and the next frame tries again
                    self._socket.sendto(stencil.fill(numbers[: stencil.size]), receiver)
                numbers = numbers[stencil.size :]

    def close(self) -> None:
        self._socket.close()


def _receiver(address: str) -> tuple[str, int]:
    """Names are not looked up: a slow name server would hold up the frames."""
    host, _, port = address.replace("localhost", "127.0.0.1").rpartition(":")
    with suppress(OSError, ValueError):
        if socket.inet_pton(socket.AF_INET, host) and 0 < int(port) < 1 << 16:
            return host, int(port)
    raise BanwuError(f"{address!r} is no VMC address: write an IPv4 address and a port, as in 127.0.0.1:39539")
