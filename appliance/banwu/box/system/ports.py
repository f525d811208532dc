"""Opening the box's ports."""

import errno
import ipaddress
import itertools
import socket
from pathlib import Path

from banwu.box.state.config import GuestsConfig, HubConfig, NetworkConfig
from banwu.errors import BanwuError
from banwu.stage.zeromq import BusyEndpoint, ZeroMQPublisher

NEARBY = 20  # ports tried after a busy one, before any free one will do
KEYS = "curve"
BRIDGES = ("docker", "br-", "virbr", "veth")  # interfaces that no phone is on


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host in ("localhost", "lo")
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def network_address() -> str | None:
    """The first of the box's addresses at which a phone might reach it."""
    return next(iter(network_addresses()), None)


def network_addresses() -> list[str]:
    """The box's IPv4 addresses on networks that other hosts are on."""
    import psutil

    up = [name for name, link in psutil.net_if_stats().items() if link.isup and not name.startswith(BRIDGES)]
    entries = (entry for name, addresses in psutil.net_if_addrs().items() if name in up for entry in addresses)
    return [entry.address for entry in entries if entry.family == socket.AF_INET and not is_loopback(entry.address)]


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def open_http(network: NetworkConfig | GuestsConfig | HubConfig, move_on: bool) -> socket.socket:
    """`move_on` takes a free port in place of a busy one, and leaves ZeroMQ's usual neighbour alone."""
    family = socket.AF_INET6 if ":" in network.host else socket.AF_INET
    others = [*range(network.port + 2, min(network.port + NEARBY, 1 << 16), 2), 0] if move_on else []
    for port in itertools.chain([network.port], others):
        try:
            listener = socket.create_server((network.host, port), family=family)
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply's body waits 40 ms
            return listener
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise BanwuError(f"cannot listen on {network.host} port {port}: {error.strerror}") from error
    option = {NetworkConfig: "--port", GuestsConfig: "guests.port", HubConfig: "hub.port"}[type(network)]
    raise BanwuError(f"port {network.port} is in use: stop what listens there, or give another {option}")


def open_zeromq(network: NetworkConfig, state: Path, move_on: bool) -> ZeroMQPublisher:
    endpoint = network.zmq.replace("://localhost:", "://127.0.0.1:")
    transport, _, address = endpoint.partition("://")
    if transport not in ("tcp", "ipc"):
        raise BanwuError(f"{endpoint!r} is no ZeroMQ endpoint: write tcp://127.0.0.1:8771 or ipc://PATH")
    host = address.rpartition(":")[0]
    if transport == "tcp" and not is_loopback(host) and not network.zmq_remote:
        raise BanwuError(
            f"other hosts could reach {endpoint}: use 127.0.0.1, or set network.zmq_remote = true for CURVE"
        )
    keys = state / KEYS if network.zmq_remote else None
    try:
        return ZeroMQPublisher(endpoint, keys)
    except BusyEndpoint:
        if not move_on:
            raise
    return ZeroMQPublisher(f"tcp://{host}:*", keys)
