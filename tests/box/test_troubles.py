"""Boxes in a bad way."""

import resource
import socket

from banwu.box.label_store import LabelStore
from banwu.box.state import Running, running_record
from tests.command_line import invoke
from tests.running_box import running_box, until
from tests.songs import write_song


def test_a_box_that_can_write_nothing_still_starts_dances_and_obeys(tmp_path, songs):
    def no_file_may_grow():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    write_song(songs / "a.wav")
    with running_box(tmp_path, preexec_fn=no_file_may_grow) as box:
        box.dance("a.wav")
        box.patch("/api/settings", dancers=2)
        with box.subscribe() as renderer:
            renderer.next("frame", lambda frame: frame["beat"] and len(frame["dancers"]) == 2)
        until(lambda: {"settings", "catalogue"} <= box.problems().keys())


def test_the_doctor_names_each_fault_with_its_cure(state, tmp_path):
    LabelStore(state).update("song", {"style": "rap"})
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
