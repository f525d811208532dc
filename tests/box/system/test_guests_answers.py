import pytest

from banwu.box.state.settings_file import SettingsFile
from banwu.box.system.provisioning.answers import read_answers
from banwu.box.system.provisioning.changes import apply, work_out
from banwu.errors import FileError
from tests.box.made_up import image


def answers(tmp_path, *lines):
    (tmp_path / "answers.txt").write_text("\n".join(lines), "utf-8")
    return read_answers(tmp_path / "answers.txt")


def test_guests_are_let_in_without_opening_the_console_or_printing_the_wifis_password(tmp_path):
    machine = image(tmp_path / "root")
    changes = work_out(answers(tmp_path, "guests = yes", "wifi_name = 牡丹厅", "wifi_password = hunter22"), machine)
    apply(changes, machine)
    config = SettingsFile(machine.state, machine.settings).config
    assert (config.guests.enabled, config.guests.wifi_name, config.guests.wifi_password) == (True, "牡丹厅", "hunter22")
    assert config.network.host == "127.0.0.1"
    assert list(changes.summary(machine)) == [
        "set guests.enabled = true",
        'set guests.wifi_name = "牡丹厅"',
        "set guests.wifi_password",
    ]


@pytest.mark.parametrize("line", ["guests = maybe", "wifi_password = hunter22", f"wifi_name = {'x' * 33}"])
def test_a_wrong_answer_about_guests_names_its_line(tmp_path, line):
    with pytest.raises(FileError, match="line 2"):
        answers(tmp_path, "room = 208", line)
