"""Poses as the Virtual Motion Capture protocol: OSC over UDP, in Unity's names and left-handed axes."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import build_msg

from banwu.errors import BanwuError
from banwu.motion.formats.humanoid import JOINTS, joint_rotations
from banwu.motion.skeleton import CHANNEL
from banwu.motion.track import Track
from banwu.stage.outputs import Tick
from banwu.stage.vmc_build import Build, read_build, unity_name

LARGEST_BUNDLE = 1400  # bytes, to pass through Ethernet and Wi-Fi in one piece
TO_UNITY = np.array([-1, 1, 1, 1, -1, -1, 1], np.float32)  # position, then rotation
FACE = {"Blink_L": "leftBlink", "Blink_R": "rightBlink", "Fun": "smile", "A": "mouth"}  # VMC uses VRM 0's names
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


def _stencils() -> Iterator[_Stencil]:
    messages = [
        build_msg("/VMC/Ext/OK", [1]),
        build_msg("/VMC/Ext/T", [_BLANK]),
        build_msg("/VMC/Ext/Root/Pos", ["root", *[0.0] * 6, 1.0]),
        *(build_msg("/VMC/Ext/Bone/Pos", [unity_name(joint), *[_BLANK] * 7]) for joint in JOINTS),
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
    """VMC carries one avatar, so the lead goes to the first address, the second dancer to the next, and so on.

    An address may be followed by a space and the VRM file that its receiver shows. Otherwise the receiver is taken to
    show the box's own avatar, as the protocol has it.
    """

    def __init__(self, addresses: Sequence[str]) -> None:
        self._stencils = list(_stencils())
        self._face = [CHANNEL[channel] for channel in FACE.values()]
        entries = [address.strip().partition(" ") for address in addresses]
        self._receivers = [_receiver(address) for address, _, _ in entries]
        self._builds = [read_build(Path(vrm.strip())) if vrm else Build() for _, _, vrm in entries]
        self._lead_is_named = bool(entries and entries[0][2])
        self._leads_file: Path | None = None
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)

    def joined(self) -> bool:
        """Datagrams have no listeners to greet."""
        return False

    def follow_lead(self, vrm: Path | None) -> None:
        """The lead's avatar, or None for a built-in one. A new file is read, so the frame loop must not call this."""
        if self._builds and not self._lead_is_named and vrm != self._leads_file:
            self._builds[0] = read_build(vrm) if vrm else Build()
            self._leads_file = vrm

    def publish(self, tick: Tick) -> None:
        self.send(tick.poses, tick.seconds)

    def send(self, poses: Track, seconds: float) -> None:
        """`poses` has one row a dancer."""
        if not self._receivers:
            return
        for dancer, (receiver, rotations) in enumerate(zip(self._receivers, joint_rotations(poses), strict=False)):
            pose, build = poses[dancer], self._builds[dancer]
            bones = np.hstack([build.offsets, rotations])
            bones[0, :3] = build.hips_at(pose.hips)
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
