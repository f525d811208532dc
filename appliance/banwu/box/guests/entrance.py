"""How guests get in: their own port, and the codes that the television shows for it and for the Wi-Fi."""

import socket
from dataclasses import dataclass
from functools import lru_cache

from msgspec import Struct

from banwu.box.guests.remote import Remote
from banwu.box.qr_codes import qr_code
from banwu.box.state.config import GuestsConfig
from banwu.box.system.ports import http_url, network_address

ALL_ADDRESSES = ("0.0.0.0", "::")

_cached_qr_code = lru_cache(maxsize=4)(qr_code)  # screens ask every second


class WifiCode(Struct, frozen=True):
    name: str
    qr: str


class GuestCodes(Struct, frozen=True):
    url: str
    qr: str
    wifi: WifiCode | None


@dataclass(frozen=True)
class Entrance:
    config: GuestsConfig
    listener: socket.socket
    remote: Remote

    def url(self) -> str | None:
        """The present party's page. None while the box is on no network."""
        host, port, *_ = self.listener.getsockname()
        address = network_address() if host in ALL_ADDRESSES else host
        origin = self.config.url.rstrip("/") or (address and http_url(address, port))
        # In the query, since a new code after a `#` would not reload a page that is still open.
        return f"{origin}/?party={self.remote.parties.current().code}" if origin else None

    def codes(self) -> GuestCodes | None:
        url = self.url()
        return GuestCodes(url, _cached_qr_code(url), self._wifi_code()) if url else None

    def _wifi_code(self) -> WifiCode | None:
        from segno.helpers import make_wifi_data

        name, password = self.config.wifi_name, self.config.wifi_password
        if not name:
            return None
        return WifiCode(name, _cached_qr_code(make_wifi_data(name, password or None, "WPA" if password else "nopass")))
