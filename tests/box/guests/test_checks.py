import socket

import pytest

from banwu.box.guests import checks
from banwu.box.state.config import DEFAULTS
from banwu.box.state.settings_file import SettingsFile

ON = "[guests]\nenabled = true\n"
NO_CONTROLS = "".join(f"guest_controls.{control} = false\n" for control in DEFAULTS["guest_controls"])


@pytest.mark.parametrize(
    ("settings", "address", "advice"),
    [
        (f"[network]\nhost = '127.0.0.1'\n{ON}", "192.0.2.7", None),
        (f"{ON}host = '127.0.0.1'\nurl = 'https://room.example'", None, None),
        (f"{ON}host = '127.0.0.1'", "192.0.2.7", "Remove guests.host"),
        (f"{ON}url = 'http://localhost:8772'", "192.0.2.7", "Remove guests.url"),
        (ON, None, "Join the box to a network"),
        (NO_CONTROLS + ON, "192.0.2.7", "Switch some on"),
        ("[guests]\nwifi_name = 'Peony'", None, "guests = yes"),
    ],
)
def test_only_settings_that_keep_guests_out_get_advice(state, monkeypatch, settings, address, advice):
    monkeypatch.setattr(checks, "network_address", lambda: address)
    (state / "banwu.toml").write_text(settings)
    file = SettingsFile(state)
    fixes = [problem.fix for problem in checks.guests_problems(file.config, file.settings)]
    assert [advice in fix for fix in fixes] == ([True] if advice else [])


def test_a_guests_port_that_is_taken_or_is_the_consoles_is_named(state):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        (state / "banwu.toml").write_text(f"{ON}host = '127.0.0.1'\nport = {port}")
        config = SettingsFile(state).config
        (in_use,), (shared,) = (checks.guests_port_problems(config, own_port) for own_port in (1, port))
    assert f"port {port} is in use: stop what listens there, or give another guests.port" in in_use.what
    assert "both have port" in shared.what
