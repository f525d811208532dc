"""The address to which an operator's phone is sent for a room's console.

The hub builds it from checked pieces, so that no room can send the phone to a site or a script of its choosing.
"""

import re
from ipaddress import ip_address

from banwu.box.system.ports import http_url, is_loopback
from banwu.box.venue.orders import Reply
from banwu.box.venue.rooms import KnownRoom
from banwu.errors import Conflict
from banwu.messages import Message

CODE = re.compile(r"[A-Za-z0-9_-]+")
PORTS = range(1, 1 << 16)


def console_address(room: KnownRoom, reply: Reply, hubs_address: str) -> str:
    host = _host(reply.host, caller=hubs_address if is_loopback(room.address) else room.address)
    if not (host and reply.port in PORTS and CODE.fullmatch(reply.code)):
        raise Conflict(Message("room_address_unusable", room=room.report.name))
    return f"{http_url(host, reply.port)}/pair?code={reply.code}"


def _host(listens_on: str, caller: str) -> str | None:
    """Where the room calls from, unless it listens on just one address, which must then be that or a private one."""
    try:
        address = ip_address(listens_on)
    except ValueError:  # a name, which the phone might resolve to anywhere
        return caller
    if address.is_unspecified or listens_on == caller:
        return caller
    is_special = address.is_loopback or address.is_link_local or address.is_reserved or "%" in listens_on
    return str(address) if address.is_private and not is_special else None
