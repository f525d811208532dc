"""The patch, as the settings describe it: which nodes get the levels, and which fixture is on which channels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address
from typing import NamedTuple

from banwu.text import plain

CHANNELS = 512  # in a DMX universe, numbered from 1
DIMMER, UNUSED = "d", "0"


class Protocol(NamedTuple):
    port: int
    universes: range


PROTOCOLS = {"artnet": Protocol(6454, range(1 << 15)), "sacn": Protocol(5568, range(1, 64000))}
_NODE = re.compile(r"(artnet|sacn)(?:://|\s+)([\d.]+)(?::(\d{1,5}))?(?:[/\s]+(?:universe\s*)?(\d{1,5}))?/?")
_FIXTURE = re.compile(r"(dimmer|[drgbw0]+)\s+(?:at\s+)?(\d{1,3})(?:\s*[x×*]\s*(\d{1,3}))?")


@dataclass(frozen=True)
class Node:
    """A device that turns packets into DMX."""

    protocol: str
    host: str
    port: int
    universe: int


@dataclass(frozen=True)
class Fixture:
    layout: str  # a letter for each channel: red, green, blue, white, dimmer, or 0 for one that stays at 0
    address: int  # its first channel

    @property
    def channels(self) -> range:
        return range(self.address, self.address + len(self.layout))


def read_node(text: str) -> Node:
    """Names are not looked up: a slow name server would hold up the frames."""
    parts = _NODE.fullmatch(plain(text).replace("art-net", "artnet"))
    if not parts:
        raise ValueError(f'{text!r} is no lighting node: write "artnet 192.168.1.50" or "sacn 192.168.1.50 universe 2"')
    name, host, port, universe = parts.groups()
    usual_port, universes = PROTOCOLS[name]
    node = Node(name, str(IPv4Address(host)), int(port or usual_port), int(universe or universes[0]))
    if node.universe not in universes:
        raise ValueError(f"{text!r}: {name} numbers its universes from {universes[0]} to {universes[-1]}")
    if not 0 < node.port < 1 << 16:
        raise ValueError(f"{text!r}: there is no port {node.port}")
    return node


def read_fixtures(lines: Sequence[str]) -> list[Fixture]:
    fixtures: list[Fixture] = []
    line_of_channel: dict[int, str] = {}
    for line in lines:
        for fixture in _read_line(line):
            for channel in fixture.channels:
                if not 1 <= channel <= CHANNELS:
                    raise ValueError(f"{line!r} needs channel {channel}, but they run from 1 to {CHANNELS}")
                if channel in line_of_channel:
                    raise ValueError(f"{line_of_channel[channel]!r} and {line!r} both use channel {channel}")
                line_of_channel[channel] = line
            fixtures.append(fixture)
    return fixtures


def _read_line(line: str) -> list[Fixture]:
    parts = _FIXTURE.fullmatch(plain(line))
    count = int(parts[3] or 1) if parts else 0
    if not parts or count == 0:
        raise ValueError(f'{line!r} is no fixture: write "rgb at 1", "rgbw at 10 x4" or "dimmer at 30"')
    layout = DIMMER if parts[1] == "dimmer" else parts[1]
    return [Fixture(layout, int(parts[2]) + index * len(layout)) for index in range(count)]
