"""Where a request comes from, and what it shows to be let in."""

import ipaddress
import socket
import time
from functools import lru_cache

from starlette.requests import HTTPConnection

from banwu.box.system.ports import is_loopback

PROXY_HEADERS = ("x-forwarded-for", "x-real-ip", "forwarded")
# A browser's WebSocket can send no header. It offers this subprotocol, and a second that carries its secret.
SUBPROTOCOL, SECRET_SUBPROTOCOL = "banwu", "bearer."


def peer_of(call: HTTPConnection) -> str:
    return call.client.host if call.client else ""


def address_of(call: HTTPConnection) -> str:
    """The caller's address, as a proxy tells it. It may be untrue, so it only tells admitted devices apart."""
    told = (call.headers[header] for header in PROXY_HEADERS if header in call.headers)
    return next(told, peer_of(call))


def is_local(call: HTTPConnection) -> bool:
    """Whether the caller runs on the box. No other host can complete a connection from an address of the box's."""
    if any(header in call.headers for header in PROXY_HEADERS):
        return False
    peer = peer_of(call)
    reached = (call.scope.get("server") or [None])[0]
    return is_loopback(peer) or peer == reached or peer in _own_addresses(int(time.monotonic()))


def secret_of(call: HTTPConnection) -> str:
    """Empty where there is none. Never a cookie, which a browser would send to every port of the box's host."""
    scheme, _, secret = call.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return secret.strip()
    for offered in call.scope.get("subprotocols", ()):
        if offered.startswith(SECRET_SUBPROTOCOL):
            return offered.removeprefix(SECRET_SUBPROTOCOL)
    return ""


@lru_cache(maxsize=1)
def _own_addresses(_second: int) -> set[str]:
    """Looked up anew each second, since a lease can end. A link-local address may be another host's on another link."""
    import psutil

    entries = (entry for interface in psutil.net_if_addrs().values() for entry in interface)
    addresses = (entry.address for entry in entries if entry.family in (socket.AF_INET, socket.AF_INET6))
    return {address for address in addresses if not ipaddress.ip_address(address).is_link_local}
