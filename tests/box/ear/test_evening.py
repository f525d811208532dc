"""A real `banwu serve` that listens to a virtual sound card, in real time."""

import numpy as np
import psutil

from banwu.music.synth.instruments import RATE
from tests.box.ear.virtual_card import VirtualCard
from tests.command_line import invoke
from tests.running_box import running_box, until
from tests.songs import song_samples
from tests.test_imports import heavy_libraries


def listening(box):
    return box.get("/api/status")["listening"]


def test_the_box_dances_live_and_outlasts_unplugging(program, tmp_path):
    program("aplay")  # with ALSA, a sound card can be a pipe
    with (
        VirtualCard(tmp_path) as card,
        running_box(tmp_path, settings="[player]\nlisten = 'line'", env=card.environment) as box,
        box.subscribe() as renderer,
    ):
        assert '"line" is not plugged in' in until(lambda: box.problems().get("sound"))
        card.plug_in()
        until(lambda: listening(box)["silent"])
        assert "sound" not in box.problems()

        card.play(song_samples(seconds=30), RATE)
        state = renderer.next("state", lambda state: state["beat"] is not None)
        assert (state["mode"], state["by_ear"], state["song"]) == ("dancing", "live", None)
        assert heavy_libraries(psutil.Process(box.process.pid)) == set()

        card.unplug()
        until(lambda: not listening(box)["connected"])
        assert box.playback()["mode"] == "idle"
        card.plug_in(other_cards=2)
        until(lambda: listening(box)["connected"])
        hum = np.sign(np.sin(2 * np.pi * 50 * np.arange(20 * RATE) / RATE)) * 32767
        card.play(np.column_stack([hum, hum]), RATE)
        until(lambda: listening(box)["humming"])
        assert "dB, clipping, humming" in invoke("status", "--state", box.state).output
