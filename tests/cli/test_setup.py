"""`banwu setup` away from a box. packaging/deb/prove runs it on one."""

import shutil

import pytest

from tests.command_line import invoke
from tests.test_package import DEB


@pytest.fixture(autouse=True)
def without_root(monkeypatch):
    monkeypatch.setattr("os.geteuid", lambda: 1000)


def test_the_example_sheet_makes_files_that_check_and_says_what_only_a_box_can_tell(tmp_path):
    assert invoke("setup", DEB / "rooms.csv", "--out", tmp_path).exit_code == 0
    checked = invoke("setup", "--check", *tmp_path.iterdir())
    assert (checked.exit_code, checked.stderr) == (0, "")
    assert "4 boxes are well written" in checked.stdout
    for unknown in ("can mount //192.168.1.5/ktv", "libportaudio2", "sound input", "hub answers"):
        assert any(line.startswith("Not checked here") and unknown in line for line in checked.stdout.splitlines())
    assert "secret" not in checked.stdout


def test_a_check_names_every_wrong_file_and_writes_nothing(tmp_path):
    for name, text in {"a": "room = 1", "b": "包厢 = 2\n本机屏幕 = 也许", "c": "room = 1"}.items():
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")
    checked = invoke("setup", "--check", *sorted(tmp_path.iterdir()))
    assert checked.exit_code == 1
    assert "b.txt：第 2 行：请写" in checked.stderr
    assert "c.txt: line 1: a.txt:1 gives the same `room`" in checked.stderr
    assert invoke("setup", DEB / "rooms.csv", "--check", "--out", tmp_path / "out").exit_code == 0
    assert not (tmp_path / "out").exists()


def test_one_wrong_row_makes_no_file(tmp_path):
    (tmp_path / "rooms.csv").write_text("room,offset\n1,80\n2,late\n")
    assert invoke("setup", tmp_path / "rooms.csv", "--out", tmp_path / "out").exit_code == 1
    assert not (tmp_path / "out").exists()


def test_a_second_run_replaces_only_its_own_files_and_names_those_left_over(tmp_path):
    sheet, out = tmp_path / "rooms.csv", tmp_path / "out"
    sheet.write_text("room,offset\n1,80\n2,80\n")
    invoke("setup", sheet, "--out", out)
    sheet.write_text("room,offset\n1,90\n")
    assert "room-2.txt is for a room" in invoke("setup", sheet, "--out", out).stderr
    assert "offset = 90" in (out / "room-1.txt").read_text("utf-8")
    shutil.copy(DEB / "answers.txt", out / "room-1.txt")
    assert "is not replaced" in invoke("setup", sheet, "--out", out).stderr


def test_a_sheet_is_never_taken_for_one_boxs_answers():
    assert "add --out" in invoke("setup", DEB / "rooms.csv").stderr
