"""Sending the levels to the nodes that the settings name, and to no others."""

import socket
import uuid
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from sacn import DataPacket
from stupidArtnet import StupidArtnet

from banwu.stage.dmx.levels import Levels
from banwu.stage.dmx.patch import Fixture, Node
from banwu.stage.outputs import Tick
from banwu.stage.wire import State

SHORTEST_INTERVAL = 1 / 44  # seconds between packets: a DMX cable carries no more
LAST_PACKETS = 3  # as sACN asks of a source that falls silent, in case one is lost

Packer = Callable[[bytes], bytes]


class DMXPublisher:
    """Only the libraries' packets are used, since their senders can wait, and the frame loop must not."""

    def __init__(self, nodes: Sequence[Node], fixtures: Sequence[Fixture]) -> None:
        self._packers = {node: PACKERS[node.protocol](node.universe) for node in nodes}
        self._levels = Levels(fixtures)
        self._waiting: deque[tuple[float, State]] = deque()
        self._sent_at = -SHORTEST_INTERVAL
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, True)  # a node may be named by such an address
        self._socket.setblocking(False)

    def joined(self) -> bool:
        return False

    def publish(self, tick: Tick) -> None:
        self.send(tick.state, tick.seconds)

    def send(self, state: State, seconds: float) -> None:
        """States run ahead by the television's delay. Lamps have none, so each state waits for that long."""
        self._waiting.append((seconds + state.offset_ms / 1000, state))
        while len(self._waiting) > 1 and self._waiting[1][0] <= seconds:
            self._waiting.popleft()
        if seconds - self._sent_at >= SHORTEST_INTERVAL:
            self._sent_at = seconds
            self._send(self._levels.at(seconds, self._waiting[0][1]))

    def close(self) -> None:
        """Nodes hold their last levels, so the room is left in the warm light."""
        for _ in range(LAST_PACKETS):
            self._send(self._levels.at_rest())
        self._socket.close()

    def _send(self, levels: bytes) -> None:
        for node, pack in self._packers.items():
            with suppress(OSError):  # a node or its network may be down, and the next packet tries again
                self._socket.sendto(pack(levels), (node.host, node.port))


def _artnet_packer(universe: int) -> Packer:
    with closing(StupidArtnet(universe=universe)) as sender:
        header = bytes(sender.packet_header)
    return lambda levels: header + levels


def _sacn_packer(universe: int) -> Packer:
    source = uuid.uuid5(uuid.NAMESPACE_DNS, f"banwu.{uuid.getnode()}")  # a node must know this box after a restart
    packet = DataPacket(tuple(source.bytes), "banwu", universe)

    def pack(levels: bytes) -> bytes:
        packet.dmxData = tuple(levels)
        packet.sequence_increase()
        return bytes(packet.getBytes())

    return pack


PACKERS = {"artnet": _artnet_packer, "sacn": _sacn_packer}
