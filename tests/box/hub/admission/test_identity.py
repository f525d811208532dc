import socket
import subprocess

import pytest

from banwu.box.hub.admission.hub_side import HubSide
from banwu.box.hub.admission.identity import FILE_NAME, REPLACED_NAME, NoIdentity, create_identity, read_identity
from tests.command_line import invoke


@pytest.fixture
def backup(tmp_path):
    create_identity(tmp_path / "backup.pem")
    return tmp_path / "backup.pem"


@pytest.mark.parametrize("seconds", [0, 2**31, 200_000_000_000])
def test_openssl_accepts_the_certificate_whatever_the_clock_says(backup, seconds):
    subprocess.run(["openssl", "verify", "-attime", str(seconds), "-trusted", backup, backup], check=True)


def test_a_backup_that_notepad_has_saved_restores_and_the_replaced_identity_is_kept(state, backup):
    create_identity(state / FILE_NAME)
    before, wanted = read_identity(state / FILE_NAME), read_identity(backup)
    backup.write_bytes(b"\xef\xbb\xbf" + backup.read_bytes().replace(b"\n", b"\r\n"))
    for _ in range(2):
        assert wanted.id in invoke("hub", "restore", backup, "--state", state).output
    assert (read_identity(state / FILE_NAME).key, read_identity(state / REPLACED_NAME)) == (wanted.key, before)


@pytest.mark.parametrize("fault", ["empty", "cut", "another key", "newer"])
def test_a_bad_backup_is_refused_by_name_and_changes_nothing(state, backup, fault):
    create_identity(state / FILE_NAME)
    own, text = (state / FILE_NAME).read_text(), backup.read_text()
    start = text.index("-----BEGIN CERTIFICATE")
    faulty = {
        "empty": "",
        "cut": text[:-100],
        "another key": own[:start] + text[start:],
        "newer": text.replace("format 1", "format 2"),
    }
    backup.write_text(faulty[fault])
    result = invoke("hub", "restore", backup, "--state", state)
    assert result.exit_code == 1
    assert f"{backup}: {'has format 2' if fault == 'newer' else 'is damaged'}" in result.output
    assert (state / FILE_NAME).read_text() == own


def test_a_box_that_is_no_hub_has_nothing_to_back_up(state, tmp_path):
    assert "hub.serve" in invoke("hub", "backup", tmp_path / "none.pem", "--state", state).output
    assert not (tmp_path / "none.pem").exists()


def test_a_damaged_identity_is_set_aside_and_the_hub_gets_another(state):
    (state / FILE_NAME).write_bytes(bytes(500))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        hub = HubSide(state, listener)
        with pytest.raises(NoIdentity):
            hub.follow_identity()
        hub.follow_identity()
    assert hub.register.identity == read_identity(state / FILE_NAME)
    assert (state / f"{FILE_NAME}.damaged").read_bytes() == bytes(500)
