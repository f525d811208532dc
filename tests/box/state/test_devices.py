import json
import resource
import sqlite3
import subprocess
from contextlib import closing

import pytest

from banwu.box.state import devices as devices_module
from banwu.box.state.device_file import DevicesUnreadable
from banwu.box.state.devices import Devices, digest_of
from banwu.errors import BanwuError
from tests.command_line import invoke
from tests.running_box import BANWU


@pytest.fixture
def devices(state):
    return Devices(state)


def holds(devices, secret):
    return digest_of(secret) in [device.digest for device in devices.all()]


def test_a_secret_is_stored_nowhere_and_the_files_are_their_owners_alone(devices, state):
    devices.ensure_token()
    _, secret = devices.add("player", "operator")
    assert holds(devices, secret)
    assert sorted(file.name for file in state.iterdir()) == ["devices.sqlite", "token"]
    for file in state.iterdir():
        assert secret.encode() not in file.read_bytes()
        assert file.stat().st_mode & 0o077 == 0


def test_the_token_is_made_once_and_an_emptied_one_admits_nobody(devices):
    devices.token_path.write_text("\n")
    assert devices.all() == []
    devices.ensure_token()
    token = devices.token_path.read_text().strip()
    devices.ensure_token()
    assert holds(devices, token)


@pytest.mark.parametrize("end", [Devices.replace_token, lambda devices: devices.revoke("token")])
def test_an_ended_token_takes_its_screens_along_and_no_backup_brings_it_back(devices, end):
    token = devices.replace_token()
    _, screen = devices.dependant(token, "television", "screen", "192.0.2.7")
    _, phone = devices.add("phone", "operator")
    end(devices)
    devices.token_path.write_text(token)
    devices.ensure_token()
    assert [holds(devices, secret) for secret in (token, screen, phone)] == [False, False, True]
    assert holds(devices, devices.token_path.read_text().strip())


def test_losing_the_list_brings_no_revoked_credential_back(devices):
    token = devices.replace_token()
    phone, secret = devices.add("phone", "operator")
    devices.revoke(phone.id)
    devices.revoke("token")
    devices.file.path.unlink()
    devices.ensure_token()
    assert (holds(devices, token), holds(devices, secret)) == (False, False)


def test_screens_that_pair_themselves_from_ever_new_addresses_displace_the_longest_unused(devices, monkeypatch):
    monkeypatch.setattr(devices_module, "MOST_DEPENDANTS", 3)
    token = devices.replace_token()
    busy, secret = devices.dependant(token, "busy", "screen", "192.0.2.1")
    devices.note_uses({busy.digest: busy.created + 1000})
    for host in range(2, 9):
        devices.dependant(token, "wandering", "screen", f"192.0.2.{host}")
    assert [device.name for device in devices.all()[1:]] == ["busy", "wandering", "wandering"]
    assert holds(devices, secret)


def test_a_screen_that_pairs_itself_after_being_revoked_gets_another_secret(devices):
    token = devices.replace_token()
    screen, before = devices.dependant(token, "television", "screen", "192.0.2.7")
    devices.revoke(screen.id)
    _, after = devices.dependant(token, "television", "screen", "192.0.2.7")
    assert (holds(devices, before), holds(devices, after)) == (False, True)


def test_the_number_of_devices_and_their_names_are_limited(devices, monkeypatch):
    monkeypatch.setattr(devices_module, "MOST_DEVICES", 1)
    for name in (" ", "x" * 81, "\x1b[2J", "\udcff"):
        with pytest.raises(BanwuError, match="name"):
            devices.add(name, "room")
    devices.add("208 牡丹厅", "room")
    with pytest.raises(BanwuError, match="at most 1 devices"):
        devices.add("209", "room")


@pytest.mark.parametrize(
    ("change", "cause"),
    [("PRAGMA user_version = 99", "newer banwu"), ("UPDATE devices SET role = 'king'", "king")],
)
def test_a_list_that_this_release_does_not_understand_admits_nobody(devices, change, cause):
    devices.add("phone", "operator")
    with closing(sqlite3.connect(devices.file.path)) as connection, connection:
        connection.execute(change)
    with pytest.raises(DevicesUnreadable, match=cause):
        devices.all()


def test_the_command_adds_lists_and_revokes(state, devices):
    secret = invoke("devices", "add", "点歌机", "--state", state).stdout.strip()
    assert holds(devices, secret)
    row = json.loads(invoke("devices", "list", "--json", "--state", state).stdout)
    assert row.keys() == {"id", "name", "role", "created", "last_used"}
    text = invoke("devices", "list", "--state", state).stdout
    assert text.split() == [row["id"], "operator", "never", "used", "点歌机"]
    assert "Shut out 点歌机" in invoke("devices", "revoke", row["id"], "--state", state).stdout
    again = invoke("devices", "revoke", row["id"], "--state", state)
    assert (again.exit_code, holds(devices, secret)) == (1, False)
    assert "no device has the id" in again.output


def test_the_command_says_so_when_a_revocation_cannot_be_written(state, devices):
    phone, secret = devices.add("phone", "operator")
    result = subprocess.run(
        [*BANWU, "devices", "revoke", phone.id, "--state", state],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stdout) == (1, "")
    assert "devices.sqlite: cannot be written, so nothing has changed" in result.stderr
    assert holds(devices, secret)
