from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from banwu.box.songs.audio import sound_of
from banwu.choreo.brief import Brief
from banwu.ear.listener import Listener
from banwu.library.starter import starter_moves
from banwu.music.synth.instruments import RATE
from tests.songs import FIRST_BEAT, song_samples

TEMPO, SECONDS = 110, 9


@cache
def song():
    return (song_samples(TEMPO, SECONDS).T / 32768).astype(np.float32)


def heard(*sounds):
    """By a listener that knows no songs."""
    listener = Listener(lambda _: None, lambda _: None, starter_moves, Brief())
    return [moment for sound in sounds for moment in listener.feed(np.broadcast_to(sound, (2, sound.shape[-1])), RATE)]


def modes(moments, start, end):
    return {moment.mode for moment in moments if start <= moment.time <= end}


def with_dropouts(sound):
    return sound * (np.arange(sound.shape[1]) / RATE % 1.7 > 0.12)


@pytest.mark.parametrize(
    "spoilt",
    [
        lambda sound: sound * [[0], [0.01]],
        lambda sound: sound[:1] * [[1], [-1]],
        lambda sound: np.clip(10 * sound, -1, 1),
        with_dropouts,
    ],
    ids=["one channel, 40 dB too low", "antiphase", "clipping", "dropouts"],
)
def test_beats_are_promised_ahead_through_a_bad_cable(spoilt):
    moments = heard(spoilt(song()))
    assert [moment.time for moment in moments] == [number / 10 for number in range(1, 10 * SECONDS + 1)]
    assert modes(moments, 3, SECONDS) == {"live"}
    assert all(beat.time >= moment.time + 0.1 for moment in moments for beat in moment.beats)
    beats = [beat for moment in moments for beat in moment.beats if beat.time > 5.4]
    numbers = np.arange(10, 17)
    assert [beat.time for beat in beats] == pytest.approx(FIRST_BEAT + numbers * 60 / TEMPO, abs=0.05)
    assert [beat.count for beat in beats] == list(numbers % 4 + 1)


def test_she_stops_with_the_band_and_goes_on_with_it():
    moments = heard(song()[:, : 5 * RATE], np.zeros(2 * RATE), song()[:, 5 * RATE :])
    assert [modes(moments, *span) for span in ((3, 5), (6.1, 7), (9, 11))] == [{"live"}, {"idle"}, {"live"}]
    starts = [now for before, now in pairwise(moments) if now.mode == "live" != before.mode]
    assert all(moment.live_dance for moment in starts)


def test_she_idles_through_hum_noise_and_talk(program):
    program("aplay")  # its package has a few spoken words
    words = sorted(Path("/usr/share/sounds/alsa").glob("*_*.wav"))[:4]
    talk = np.concatenate([block for word in words for block in sound_of(word, RATE)], axis=1)
    hum = 0.05 * np.sign(np.sin(2 * np.pi * 50 * np.arange(3 * RATE) / RATE))
    noise = np.random.default_rng(0).normal(0, 0.05, 3 * RATE)
    moments = heard(hum, noise, talk, song()[:, : 5 * RATE], talk)
    song_starts = 6 + talk.shape[1] / RATE
    assert modes(moments, 0, song_starts) == modes(moments, song_starts + 7, np.inf) == {"idle"}
    assert modes(moments, song_starts + 3, song_starts + 5) == {"live"}


def test_listening_goes_on_when_every_move_is_banned_and_she_dances_when_some_are_allowed(caplog):
    banned = tuple(move.name for move in starter_moves().moves)
    listener = Listener(lambda _: None, lambda _: None, starter_moves, Brief(banned=banned))
    moments = listener.feed(song()[:, : 3 * RATE], RATE)
    assert (moments[-1].mode, any(moment.live_dance for moment in moments)) == ("live", False)
    assert caplog.text.count("all are banned") == 1
    listener.brief = Brief()
    assert listener.feed(song()[:, 3 * RATE : 4 * RATE], RATE)[0].live_dance
