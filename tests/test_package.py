"""The Debian package's files, as far as they can be judged without building it."""

import re
import subprocess
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from banwu.box.system.provisioning.machine import LOGIN, MPV_RELAY, SHARE_FOLDER, UNITS
from tests.command_line import commands

ROOT = Path(__file__).parents[1]
DEB = ROOT / "packaging/deb"


def test_systemd_accepts_every_unit(program, tmp_path):
    for unit in (DEB / "units").iterdir():  # its programs are not installed here
        text = re.sub(
            r"/usr/bin/(banwu|alsaloop)|/usr/lib/banwu/(kiosk|bin/python|upgrade/install)|chvt",
            "/bin/true",
            unit.read_text(),
        )
        for name in (unit.name, unit.name.replace("@", "@sdb1")):  # a socket looks for its service's template
            (tmp_path / name).write_text(text)
    units = [file for file in tmp_path.iterdir() if "@." not in file.name]
    command = [program("systemd-analyze"), "verify", "--man=no", *units]
    verdict = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "banwu" not in verdict.stdout + verdict.stderr


def test_the_service_is_exposed_no_more_than_2_5(program):
    command = [program("systemd-analyze"), "security", "--offline=yes", "--threshold=25", DEB / "units/banwu.service"]
    assert "exposure level" in subprocess.check_output(command, text=True)


def test_the_units_use_the_paths_that_setup_writes_and_a_purge_deletes_them():
    units = {unit.name: unit.read_text() for unit in (DEB / "units").iterdir()}
    for file, unit in UNITS.items():
        assert file == LOGIN or f"ConditionPathExists={file}\n" in units[unit]
        assert file in (DEB / "debian/postrm").read_text()
    assert f"ListenStream={MPV_RELAY}\n" in units["banwu-mpv.socket"]
    assert f"${{SHARE}} {SHARE_FOLDER}\n" in units["banwu-share.service"]
    assert "banwu-stick@%k.service" in (DEB / "90-banwu-stick.rules").read_text()


def test_the_launcher_knows_every_command_that_has_a_state_folder():
    known = {words.strip() for words in re.findall(r'"([a-z]+ [a-z]*)"', (DEB / "banwu").read_text())}
    stateful = [name.split() for name, command in commands() if any(each.name == "state" for each in command.params)]
    assert len(stateful) > 10
    assert [words for words in stateful if not {words[1], " ".join(words[1:3])} & known] == []


def test_the_lock_fits_the_projects_dependencies_and_names_no_host():
    lock = (DEB / "requirements.txt").read_text()
    pins = dict(re.findall(r"(?m)^([\w-]+)==(\S+) \\\n +--hash", lock))
    wanted = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    unmet = [
        each for each in wanted if not (pin := pins.get(canonicalize_name(each.name))) or pin not in each.specifier
    ]
    assert unmet == [], "run packaging/deb/lock"
    assert "://" not in lock
