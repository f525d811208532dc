"""A real `banwu serve` that listens to a virtual sound card, in real time."""

import numpy as np
import psutil
import pytest

from banwu.box.ear.learning.stretches import StretchCutter
from banwu.box.ear.learning.tasks import learn
from banwu.box.ear.listening import open_listener
from banwu.choreo.brief import Brief
from banwu.music.synth.instruments import RATE
from tests.box.ear.virtual_card import VirtualCard
from tests.command_line import invoke
from tests.running_box import running_box, until
from tests.songs import song_samples, write_audio
from tests.test_imports import heavy_libraries

LISTEN = "offset_ms = 200\n[player]\nlisten = 'line'"


@pytest.fixture
def card(program, tmp_path):
    program("aplay")  # with ALSA, a sound card can be a pipe
    with VirtualCard(tmp_path, speed=1.001) as card:
        yield card


@pytest.fixture(scope="module")
def song():
    return song_samples(seconds=50)


def listening(box):
    return box.get("/api/status")["listening"]


def seconds_ahead(renderer, card, song_id):
    """How far half a second of frames run ahead of the sound."""
    frames = [renderer.next("frame", song=song_id) for _ in range(30)]
    return np.median([frame["time"] - card.position_at(frame["clock"]) for frame in frames])


def test_an_evening_with_a_known_song_a_bar_on_it_and_a_card_that_is_unplugged(card, song, tmp_path, songs):
    write_audio(songs / "歌手 - 晴天.flac", song)
    with running_box(tmp_path, settings=LISTEN, env=card.environment) as box, box.subscribe() as renderer:
        assert '"line" is not plugged in' in until(lambda: box.problems().get("sound"))
        card.plug_in()
        until(lambda: listening(box)["silent"] and box.get("/api/status")["library"]["heard"])
        assert "sound" not in box.problems()

        card.play(song, RATE)
        state = renderer.next("state", mode="dancing", by_ear="known")
        assert state["song"]["title"] == "晴天"
        assert seconds_ahead(renderer, card, state["song"]["id"]) == pytest.approx(0.2, abs=0.05)
        assert box.timeline()["duration"] == pytest.approx(50, abs=0.1)
        assert heavy_libraries(psutil.Process(box.process.pid)) == set()
        box.patch("/api/settings", never_dance=["晴天"])
        renderer.next("state", mode="resting", by_ear="known")

        card.unplug()
        until(lambda: not listening(box)["connected"])
        assert box.playback()["mode"] == "idle"
        hum = np.sign(np.sin(2 * np.pi * 50 * np.arange(60 * RATE) / RATE)) * 32767
        card.play(np.column_stack([hum, hum]), RATE)
        card.plug_in(other_cards=2)
        until(lambda: listening(box)["humming"])
        assert "dB, clipping, humming" in invoke("status", "--state", box.state).output


def test_a_song_that_was_live_before_a_restart_is_known_after_it(card, song, tmp_path):
    """The first playing is fed at full speed."""
    sound = (np.pad(song, ((0, 5 * RATE), (0, 0))).T / 32768).astype(np.float32)
    moments = open_listener(tmp_path / "state", Brief()).feed(sound, RATE)
    assert {moment.mode for moment in moments} == {"idle", "live"}
    (stretch,) = StretchCutter().feed(sound, RATE, moments)
    learn(tmp_path / "state", stretch)
    music_began = next(moment.time for moment in moments if moment.mode == "live") - 0.1

    card.plug_in()
    with running_box(tmp_path, settings=LISTEN, env=card.environment) as box, box.subscribe() as renderer:
        (learnt,) = until(lambda: listening(box)["silent"] and box.get("/api/songs")["songs"])
        card.play(song, RATE)
        assert renderer.next("state", mode="dancing", by_ear="live")["song"] is None
        assert renderer.next("state", mode="dancing", by_ear="known")["song"]["id"] == learnt["id"]
        assert seconds_ahead(renderer, card, learnt["id"]) == pytest.approx(0.2 - music_began, abs=0.05)
