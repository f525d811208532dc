"""From head office's key to a box's request, by the commands."""

import threading

from banwu.box.software.attempts import last_attempt
from tests.box.software.releases import answer_as_root, build_deb
from tests.command_line import invoke
from tests.running_box import until


def test_a_release_is_signed_trusted_added_and_installed(office, state, tmp_path):
    def fail_as_root():
        until(lambda: last_attempt(state))
        answer_as_root(state, "returned", "software_unhealthy", "no frames")

    invoke("software", "keygen", tmp_path / "hq")
    signed = invoke("software", "sign", build_deb(tmp_path, "9.0.0"), "--key", tmp_path / "hq.key", "-o", tmp_path)
    release = signed.output.strip()
    assert "sudo banwu software trust" in invoke("software", "add", release, "--state", state).output
    invoke("software", "trust", tmp_path / "hq.pub")
    assert "holds banwu 9.0.0" in invoke("software", "add", release, "--state", state).output

    threading.Thread(target=fail_as_root).start()
    installed = invoke("software", "install", "9.0.0", "--state", state)
    assert installed.exit_code == 1
    assert "9.0.0 has failed, and the box is back on" in installed.output
    assert "--again" in invoke("software", "install", "9.0.0", "--state", state).output

    invoke("software", "retire", "hq")
    status = invoke("software", "status", "--state", state).output
    assert "no frames" in status
    assert "office (" in status
    assert "hq (" not in status
