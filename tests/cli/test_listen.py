import json
import signal
import subprocess
import sys

import numpy as np
import pytest

from banwu import load_dance
from banwu.music.synth.instruments import RATE
from tests.body import Body
from tests.box.ear.virtual_card import VirtualCard
from tests.command_line import invoke
from tests.songs import FIRST_BEAT, song_samples, write_audio, write_song


def test_an_evening_goes_from_idle_through_live_to_known_and_back(tmp_path, songs):
    state, song = tmp_path / "state", write_song(songs / "a.flac", seconds=14)
    assert invoke("precompute", songs, "--state", state, "--jobs", 1).exit_code == 0
    gap = np.zeros((2 * RATE, 2), np.int16)
    evening = write_audio(tmp_path / "evening.wav", np.concatenate([gap, song_samples(seconds=12), gap, gap]))

    result = invoke("listen", evening, "--json", "-o", tmp_path / "seen.dance", "--state", state)
    lines = [json.loads(line) for line in result.output.splitlines()]
    assert [line["time"] for line in lines] == [number / 10 for number in range(1, 181)]
    assert lines[0] == {"time": 0.1, "mode": "idle", "path": None, "position": None, "beats": [], "barred": False}
    assert lines[-1]["mode"] == "idle"
    known = lines[80:138]
    assert {(line["mode"], line["path"]) for line in known} == {("known", str(song))}
    assert [line["position"] for line in known] == pytest.approx([line["time"] - 2 for line in known], abs=0.05)
    beats, numbers = [beat for line in known for beat in line["beats"]], np.arange(12, 24)
    assert [beat["time"] for beat in beats] == pytest.approx(2 + FIRST_BEAT + numbers / 2, abs=0.05)
    assert [beat["count"] for beat in beats] == list(numbers % 4 + 1)

    seen = load_dance(tmp_path / "seen.dance")
    body = Body(seen.dancers[0])
    assert seen.duration == pytest.approx(18, abs=0.1)
    counts = [count for choice in seen.plan for count in choice.counts if 8 < count < 13.5]
    assert counts == pytest.approx(2 + FIRST_BEAT + np.arange(12, 23) / 2, abs=0.05)
    assert body.speed(8, 14) > 4 * max(body.speed(0, 2), body.speed(17))
    assert "a joint pops" not in body.faults()


def test_with_no_recording_it_listens_to_the_input_in_the_settings_until_it_is_interrupted(program, tmp_path):
    program("aplay")
    (tmp_path / "banwu.toml").write_text("[player]\nlisten = 'line'")
    command = [sys.executable, "-m", "banwu", "listen", "--state", tmp_path, "-o", tmp_path / "seen.dance"]
    with VirtualCard(tmp_path) as card:
        card.plug_in()
        with subprocess.Popen(command, env=card.environment, stdout=subprocess.PIPE, text=True) as listening:
            first_line = listening.stdout.readline()
            listening.send_signal(signal.SIGINT)
    assert (first_line.split(), listening.returncode) == (["0.1", "s", "idle"], 0)
    assert load_dance(tmp_path / "seen.dance").duration > 0


def test_it_never_opens_an_input_that_nobody_has_named(tmp_path):
    result = invoke("listen", "--state", tmp_path)
    assert result.exit_code == 1
    assert "player.listen" in result.output


def test_a_file_that_is_no_recording_is_named(tmp_path):
    (tmp_path / "notes.wav").write_text("no sound")
    result = invoke("listen", tmp_path / "notes.wav", "--state", tmp_path)
    assert result.exit_code == 1
    assert "notes.wav" in result.output
