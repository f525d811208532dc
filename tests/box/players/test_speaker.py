import os
import subprocess
import wave
from types import SimpleNamespace

import numpy as np
import pytest

from banwu.box.players.speaker import delay_of
from tests.running_box import BANWU
from tests.songs import write_song


def test_play_sends_the_song_to_the_sound_card(program, tmp_path, songs):
    program("aplay")  # with ALSA, a sound card can be a file
    song, heard = write_song(songs / "a.wav", seconds=6), tmp_path / "heard.raw"
    (tmp_path / "alsa.conf").write_text(
        f'pcm.default {{ type file slave.pcm {{ type null }} file "{heard}" format raw }}'
    )
    options = ["--state", tmp_path / "state", "--port", "0", "--zmq", "tcp://127.0.0.1:*"]
    alsa = os.environ | {"ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")}
    subprocess.run([*BANWU, "play", song, "--device", "default", *options], env=alsa, check=True, timeout=120)
    with wave.open(str(song)) as sound:
        wanted = np.frombuffer(sound.readframes(sound.getnframes()), "<i2") / 32768
        seconds = sound.getnframes() / sound.getframerate()
    samples = np.fromfile(heard, "<f4")
    assert (samples @ samples) / (2 * 44100 * seconds) == pytest.approx(np.mean(wanted**2), rel=0.02)

    wrong = subprocess.run([*BANWU, "play", song, "--device", "tuba", *options], env=alsa, capture_output=True)
    assert wrong.returncode == 1
    assert b"takes one of: 0 default" in wrong.stderr


@pytest.mark.parametrize(
    ("now", "heard_at", "delay"), [(5.0, 5.08, 0.08), (0, 0, 0.03), (5.0, 4.9, 0.03), (5.0, 0, 0.03)]
)
def test_the_sound_cards_time_is_used_unless_it_is_nonsense(now, heard_at, delay):
    assert delay_of(SimpleNamespace(currentTime=now, outputBufferDacTime=heard_at), 0.03) == pytest.approx(delay)
