"""Hubs announce themselves by DNS-SD, and rooms look for them. Any host can announce anything, so it is only a hint."""

import ipaddress
import time
from dataclasses import dataclass

from zeroconf import Error as ZeroconfError
from zeroconf import IPVersion, ServiceBrowser, ServiceInfo, Zeroconf

from banwu.box.hub.admission.membership import Address
from banwu.box.system.ports import network_addresses

SERVICE = "_banwu-hub._tcp.local."
LISTEN_SECONDS = 2.0  # long enough for the question to be asked twice
RESOLVE_MS = 500  # for an address, where it has not come with the first answer
MOST_HUBS, MOST_ADDRESSES = 8, 4  # that a room tries, and of each


@dataclass(frozen=True)
class Announcement:
    id: str
    addresses: list[Address]


class Announcer:
    def __init__(self) -> None:
        self._zeroconf: Zeroconf | None = None
        self._announced: object = None

    def announce(self, id: str, hosts: list[str], port: int) -> None:
        """Call it again and again, since a box may get its address late, or get another."""
        if (id, hosts, port) == self._announced:
            return
        self.close()
        if hosts:
            service = ServiceInfo(SERVICE, f"{id}.{SERVICE}", port, parsed_addresses=hosts, server=f"banwu-{id}.local.")
            self._zeroconf = Zeroconf(interfaces=hosts)
            # It does not ask whether the name is free, since then any host could take it away.
            self._zeroconf.register_service(service, cooperating_responders=True)
        self._announced = id, hosts, port

    def close(self) -> None:
        zeroconf, self._zeroconf, self._announced = self._zeroconf, None, None
        if zeroconf:
            zeroconf.close()


def find_hubs(wanted_id: str) -> list[Announcement]:
    """The wanted one comes first, so that no crowd of others can hide it."""
    own_addresses = network_addresses()
    if not own_addresses:
        return []
    ids: set[str] = set()

    def note(name: str, **_: object) -> None:
        ids.add(name.partition(".")[0].upper())

    with Zeroconf(interfaces=own_addresses, unicast=True) as zeroconf:
        with ServiceBrowser(zeroconf, SERVICE, handlers=[note]):
            time.sleep(LISTEN_SECONDS)
        in_order = sorted(ids, key=lambda id: (id != wanted_id, id))
        return [Announcement(id, _addresses_of(zeroconf, id)) for id in in_order[:MOST_HUBS]]


def _addresses_of(zeroconf: Zeroconf, id: str) -> list[Address]:
    try:
        service = zeroconf.get_service_info(SERVICE, f"{id}.{SERVICE}", RESOLVE_MS)
    except ZeroconfError:  # no hub has such a name
        return []
    if not service or not service.port:
        return []
    hosts = [host for host in service.parsed_addresses(IPVersion.V4Only) if _is_another_host(host)]
    return [(host, service.port) for host in hosts[:MOST_ADDRESSES]]


def _is_another_host(host: str) -> bool:
    address = ipaddress.ip_address(host)
    return not (address.is_loopback or address.is_unspecified or address.is_multicast)
