"""Boxes in a bad way."""

import socket

from banwu.box.decisions.songs import Change, decide
from banwu.box.decisions.store import Store
from banwu.box.state.folder import Running, running_record
from tests.command_line import invoke


def test_the_doctor_names_each_fault_with_its_cure(state, tmp_path):
    decide(Store(state), Change("song", {"style": "rap"}))
    with (state / "labels.sqlite").open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 4096)
    (state / "banwu.toml").write_text("dancer = 2")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        running_record(state).save(
            Running(f"http://127.0.0.1:{closed.getsockname()[1]}", folders=[bytes(tmp_path / "usb")])
        )
        result = invoke("doctor", "--state", state)
        status = invoke("status", "--state", state)
    assert result.exit_code == status.exit_code == 1
    for words in (
        "did you mean dancers",
        "labels.sqlite is damaged",
        "usb is missing",
        "not running",
        "ok       a trial song",
    ):
        assert words in result.output
    assert "no box answers" in status.output


def test_the_doctor_says_that_the_labels_were_emptied_and_that_guests_are_kept_out(state):
    decide(Store(state), Change("song", {"style": "rap"}))
    (state / "labels.sqlite").write_bytes(b"")
    (state / "banwu.toml").write_text("[guests]\nenabled = true\nhost = '127.0.0.1'\nport = 0")
    said = invoke("doctor", "--state", state).output
    assert "labels.sqlite is empty" in said
    assert "which no phone can reach" in said
