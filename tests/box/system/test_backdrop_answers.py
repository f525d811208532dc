"""The answers about the backdrop, on an image of a box."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

from banwu.box.state.settings_file import SettingsFile
from banwu.box.system.provisioning.answers import read_answers
from banwu.box.system.provisioning.changes import apply, work_out
from banwu.box.system.provisioning.machine import GRABBER_SOUND
from banwu.errors import FileError
from tests.box.made_up import image
from tests.programs import started
from tests.running_box import until
from tests.signing import write_files
from tests.test_package import DEB

SOUND_CARDS = {
    "proc/asound/cards": b" 0 [PCH            ]: HDA-Intel - HDA Intel PCH\n"
    b"                      HDA Intel PCH at 0xf7f10000 irq 33\n"
    b" 1 [MS2109         ]: USB-Audio - MS2109\n"
    b"                      MacroSilicon MS2109 at usb-0000:00:14.0-2, high speed\n",
    "proc/asound/card0/pcm0c/info": b"card: 0\nid: ALC892 Analog\nname: ALC892 Analog\nsubname: subdevice #0\n",
    "proc/asound/card1/pcm0c/info": b"card: 1\nid: USB Audio\nname: USB Audio\nsubname: subdevice #0\n",
}


@pytest.fixture
def machine(tmp_path):
    write_files(tmp_path / "root", SOUND_CARDS)
    return image(tmp_path / "root")


@pytest.fixture
def set_up(tmp_path, machine):
    def set_up(*lines):
        (tmp_path / "answers.txt").write_text("\n".join(lines), "utf-8")
        apply(work_out(read_answers(tmp_path / "answers.txt"), machine), machine)
        return SettingsFile(machine.state, machine.settings)

    return set_up


def test_the_backdrop_is_set_and_a_grabber_keeps_its_name(set_up):
    assert set_up("backdrop = grabber USB Video").settings.grabber == "USB Video"
    assert set_up("backdrop = pikaraoke", "player = pikaraoke").settings.backdrop == "pikaraoke"
    settings = set_up("backdrop = Grabber").settings
    assert (settings.backdrop, settings.grabber) == ("grabber", "USB Video")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("backdrop = grabber", "backdrop = grabber NAME"),
        ("backdrop = mpv", "needs `player = mpv`"),
        ("backdrop = camera", "`backdrop` is `auto`"),
        ("grabber_sound = yes", "name of the grabber's sound input"),
        ("grabber_sound = default", "is not plugged in.*MS2109: USB Audio"),
    ],
)
def test_a_backdrop_that_cannot_show_is_refused(set_up, line, cause):
    with pytest.raises(FileError, match=f"line 1: .*{cause}"):
        set_up(line)


def test_the_listener_shares_the_card_whose_sound_is_passed_on_and_gets_it_back(set_up, machine):
    def listens_to(*lines):
        return set_up(*lines).config.player.listen

    assert listens_to("grabber_sound = MS2109") == ""
    assert listens_to("player = listen") == "banwu_grabber"
    assert listens_to("listen = Analog") == "Analog"
    assert listens_to("listen = USB Audio") == "banwu_grabber"
    assert listens_to("grabber_sound =") == "MS2109: USB Audio"
    assert not machine.at(GRABBER_SOUND).exists()
    assert listens_to("grabber_sound = usb") == "banwu_grabber"


def test_alsa_reads_the_shared_input_and_looks_for_that_card(set_up, machine, program):
    set_up("grabber_sound = MS2109")
    alsa = os.environ | {"ALSA_CONFIG_PATH": f"/usr/share/alsa/alsa.conf:{machine.at(GRABBER_SOUND)}"}
    tried = subprocess.run([program("arecord"), "-D", "banwu_grabber"], env=alsa, capture_output=True, text=True)
    assert "MS2109" in tried.stderr
    assert "Unknown PCM banwu_grabber" not in tried.stderr


def test_the_services_command_carries_a_tone_from_the_shared_input_to_the_default_output(set_up, machine, program):
    """Files stand in for both cards, and one of them for `dsnoop`, which takes only a real card."""
    set_up("grabber_sound = MS2109")
    options = re.search(r"(?m)^ExecStart=/usr/bin/alsaloop (.*)$", (DEB / "units/banwu-sound.service").read_text())
    rate, pitch = 48_000, 1000
    tone = 10_000 * np.sin(2 * np.pi * pitch * np.arange(10 * rate) / rate)
    user = "nobody" if os.geteuid() == 0 else None  # as root it would take real-time priority
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        tone.astype("<i2").repeat(2).tofile(folder / "sent")
        heard, card = folder / "heard", "type file slave.pcm { type null } format raw"
        (folder / "alsa.conf").write_text(
            "pcm.dsnoop { @args [ CARD DEV ] @args.CARD.type string @args.DEV.type integer\n"
            f'{card} file "/dev/null" infile "{folder}/sent" }}\n'
            f'pcm.default {{ {card} file "{heard}" }}\n{machine.text(GRABBER_SOUND)}'
        )
        alsa = os.environ | {"ALSA_CONFIG_PATH": str(folder / "alsa.conf")}
        with started(program("alsaloop"), *options[1].split(), env=alsa, user=user):
            until(lambda: heard.exists() and heard.stat().st_size > 2 * 4 * rate)
        second = np.fromfile(heard, "<i2", 4 * rate)[2 * rate :: 2]
    assert np.abs(np.fft.rfft(second)).argmax() == pitch
    assert second.std() == pytest.approx(tone.std(), rel=0.02)
