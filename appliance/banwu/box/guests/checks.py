"""What would keep guests from their remote, going by the settings and the machine."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from banwu.box.guests.entrance import ALL_ADDRESSES
from banwu.box.problems import Problem, problem_of
from banwu.box.state.config import Config, Settings
from banwu.box.system.ports import is_loopback, network_address, open_http
from banwu.errors import BanwuError, message_of


def guests_problems(config: Config, settings: Settings) -> Iterator[Problem]:
    """Guests have a port of their own, so it is no problem if the console's is closed to phones."""
    guests = config.guests
    if not guests.enabled:
        if guests.wifi_name:
            yield problem_of("guests_wifi_unseen")
        return
    host_in_code = (urlsplit(guests.url).hostname or "") if guests.url else guests.host
    if is_loopback(host_in_code):
        yield problem_of("guests_on_loopback", host=host_in_code, setting="guests.url" if guests.url else "guests.host")
    elif host_in_code in ALL_ADDRESSES and not network_address():
        yield problem_of("guests_without_network")
    if not any(settings.guest_controls.values()):
        yield problem_of("guests_without_controls")


def guests_port_problems(config: Config, own_port: int) -> Iterator[Problem]:
    """For a box that is not running. `own_port` is the console's."""
    guests = config.guests
    if not guests.enabled:
        return
    if guests.port and guests.port == own_port:
        yield problem_of("guests_port_shared", port=own_port)
        return
    try:
        open_http(guests, move_on=False).close()
    except BanwuError as error:
        yield problem_of("guests_port_failing", message_of(error))
