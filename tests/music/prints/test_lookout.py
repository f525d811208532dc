import numpy as np
import pytest

from banwu.music.hearing.spectrogram import SAMPLE_RATE
from banwu.music.prints.finder import SongFinder
from banwu.music.prints.library import MemoryLibrary
from banwu.music.prints.lookout import AFTER_A_BREAK, AFTER_THE_END, LONGEST_PATIENCE, Lookout
from banwu.music.prints.songprint import print_sound
from tests.tunes import between, tune

BLOCK = SAMPLE_RATE // 10
STRANGER = 99


@pytest.fixture(scope="module")
def prints():
    return {"anthem": print_sound([tune(1)]), "hymn": print_sound([tune(2)], [tune(3)])}


def songs_held(prints, *parts):
    """What the lookout says after each 0.1 s."""
    lookout, sound, held = Lookout(), np.concatenate(parts), []
    lookout.look_for(prints)
    finder = SongFinder(MemoryLibrary(), lookout.look)
    for start in range(0, len(sound), BLOCK):
        block = sound[start : start + BLOCK]
        finder.feed(block)
        lookout.pass_time(0.1, is_music=bool(block.any()))
        held.append(lookout.song)
    return held


def during(held, start, end=1000):
    return set(held[round(10 * start) : round(10 * end)])


@pytest.mark.parametrize(("seed", "song", "key", "rate"), [(1, "anthem", 6, 0.85), (3, "hymn", -6, 1.13)])
def test_a_recording_is_found_halfway_in_any_key_and_tempo_under_as_loud_a_stranger(prints, seed, song, key, rate):
    sound = between(tune(seed, key=key, rate=rate), 14, 21) + between(tune(STRANGER), 0, 7)
    assert during(songs_held(prints, sound), 4) == {song}


def test_other_music_is_never_held(prints):
    assert during(songs_held(prints, between(tune(STRANGER), 0, 15)), 0) == {None}


def test_a_recording_is_held_through_a_pause_and_while_it_is_drowned_and_let_go_at_its_end(prints):
    pause, drowned = np.zeros(12 * SAMPLE_RATE, np.float32), between(tune(STRANGER), 0, 6)
    parts = between(tune(1), 5, 10), pause, between(tune(1), 10, 19), drowned, between(tune(1), 25, 30)
    held = songs_held(prints, *parts, between(tune(STRANGER), 10, 15))
    assert during(held, 4, 37) == {"anthem"}
    assert during(held, 37.5 + AFTER_THE_END) == {None}


@pytest.mark.parametrize(("gap", "patience"), [(0, LONGEST_PATIENCE + 2), (2, AFTER_A_BREAK + 0.2)])
def test_a_recording_that_is_skipped_is_let_go(prints, gap, patience):
    silence = np.zeros(gap * SAMPLE_RATE, np.float32)
    held = songs_held(prints, between(tune(1), 0, 10), silence, between(tune(STRANGER), 0, patience + 1))
    assert during(held, 4, 10) == {"anthem"}
    assert during(held, 10 + gap + patience) == {None}
