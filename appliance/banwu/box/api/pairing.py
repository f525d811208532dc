"""The address, and its QR code, by which a phone is let in."""

import socket
from collections.abc import Iterator

from fastapi import Request
from msgspec import Struct

from banwu.box.api.access import PAIRING_SECONDS
from banwu.box.api.routing import Routes
from banwu.box.daemon import Box
from banwu.box.listening import is_loopback
from banwu.errors import BanwuError

BRIDGES = ("docker", "br-", "virbr", "veth")  # interfaces that no phone is on

route = Routes()


class LoopbackOnly(BanwuError):
    """No phone could reach the box."""


class Pairing(Struct):
    url: str
    qr: str
    seconds: int


@route("POST /api/pairing")
def pairing(box: Box, request: Request) -> Pairing:
    """An address that lets one phone in, and its QR code."""
    import segno

    (reached, port), host = request.scope["server"], box.config.network.host
    if is_loopback(host) or not (address := next(_addresses() if is_loopback(reached) else iter([reached]), None)):
        raise LoopbackOnly('no phone can reach this box: join a network, and set network.host = "0.0.0.0"')
    url = (
        f"http://{f'[{address}]' if ':' in address else address}:{port}/pair?code={request.app.state.access.new_code()}"
    )
    return Pairing(url, segno.make_qr(url).svg_data_uri(scale=8, light="white"), PAIRING_SECONDS)


def _addresses() -> Iterator[str]:
    import psutil

    up = [name for name, link in psutil.net_if_stats().items() if link.isup and not name.startswith(BRIDGES)]
    for name, addresses in psutil.net_if_addrs().items():
        for each in addresses:
            if name in up and each.family == socket.AF_INET and not is_loopback(each.address):
                yield each.address
