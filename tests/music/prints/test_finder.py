from itertools import pairwise

import numpy as np
import pytest

from banwu.music.hearing.spectrogram import SAMPLE_RATE
from banwu.music.prints.finder import SongFinder
from banwu.music.prints.library import MemoryLibrary
from banwu.music.prints.songprint import print_sound
from tests.tunes import between, tune

BLOCK = SAMPLE_RATE // 10
NEAR = 0.05  # seconds


@pytest.fixture(scope="module")
def library():
    prints = {f"song {seed}": print_sound([tune(seed)]) for seed in range(1, 5)}
    return MemoryLibrary(prints | {"two tracks": print_sound([tune(5)], [tune(6)])})


@pytest.fixture
def finder(library):
    return SongFinder(library)


def play(finder, sound):
    return [finder.feed(sound[start : start + BLOCK]) for start in range(0, len(sound), BLOCK)]


def follows(places, song, start, rate=1.0, after=4):
    """Whether every place is right from `after` seconds on, in sound that began `start` seconds into the song."""
    settled = list(enumerate(places, 1))[10 * after : -1]
    return bool(settled) and all(
        place and place.song == song and abs(place.position - start - rate * block / 10) < NEAR
        for block, place in settled
    )


@pytest.mark.parametrize(("key", "rate"), [(0, 1), (6, 0.85), (-6, 1.15), (-2, 0.93)])
def test_a_song_is_found_in_any_key_and_at_any_tempo(finder, key, rate):
    places = play(finder, between(tune(2, key=key, rate=rate), 0, 9))
    assert follows(places, "song 2", 0, rate)
    assert places[-1].rate == pytest.approx(rate, abs=0.01)


def test_a_song_is_found_under_as_loud_a_stranger_and_at_a_hundredth_of_its_level(finder):
    sound = (between(tune(1), 0, 10) + between(tune(99), 0, 10)) / 100
    assert follows(play(finder, sound), "song 1", 0, after=6)


def test_a_song_that_is_joined_halfway_is_found_by_a_later_cluster(finder):
    assert follows(play(finder, between(tune(3), 14, 24)), "song 3", 14, after=7)


def test_a_long_song_is_found_near_its_end():
    song = np.concatenate([tune(seed) for seed in range(1, 9)])
    finder = SongFinder(MemoryLibrary({"long": print_sound([song])}))
    assert follows(play(finder, between(song, 210, 228)), "long", 210, after=16)


def test_a_song_that_is_drowned_again_and_again_is_given_up_only_once(finder):
    sound = between(tune(1), 0, 22).copy()
    for start in (6, 11, 16):
        between(sound, start, start + 2)[:] = between(tune(99), start, start + 2)
    is_named = [place is not None for place in play(finder, sound)[40:]]
    assert sum(before and not now for before, now in pairwise(is_named)) == 1
    assert is_named[-1]


def test_a_song_that_is_sought_as_soon_as_it_is_found_is_found_again_between_its_clusters(finder):
    play(finder, between(tune(1), 0, 4))
    assert follows(play(finder, between(tune(1), 22, 28)), "song 1", 22)


def test_an_unknown_song_noise_and_silence_are_never_named(finder):
    noise = np.random.default_rng(0).normal(0, 0.1, 5 * SAMPLE_RATE).astype(np.float32)
    assert set(play(finder, np.concatenate([0 * noise, tune(99), noise]))) == {None}


@pytest.mark.parametrize(
    ("then", "start", "rate"),
    [({}, 21.3, 1), ({}, 0, 1), ({"key": 3}, 8, 1), ({"rate": 1.1}, 8, 1.1)],
    ids=["seek", "replay", "key", "tempo"],
)
def test_the_place_is_kept_through_what_guests_do(finder, then, start, rate):
    play(finder, between(tune(1), 0, 8))
    assert follows(play(finder, between(tune(1, **then), start / rate, start / rate + 7)), "song 1", start, rate)


def test_a_pause_has_no_place_and_the_song_goes_on_from_where_it_was(finder):
    play(finder, between(tune(1), 0, 12))
    assert set(play(finder, np.zeros(25 * SAMPLE_RATE, np.float32))[20:]) == {None}
    assert follows(play(finder, between(tune(1), 12, 18)), "song 1", 12)


def test_a_switch_of_tracks_keeps_the_song(finder):
    play(finder, between(tune(6), 0, 12))
    assert follows(play(finder, between(tune(5), 12, 18)), "two tracks", 12)


def test_a_skipped_song_is_let_go_within_two_seconds(finder):
    play(finder, between(tune(1), 0, 8))
    places = play(finder, between(tune(4), 0, 6))
    assert "song 1" not in {place.song for place in places[20:] if place}
    assert follows(places, "song 4", 0)


def test_the_size_of_blocks_changes_nothing(library):
    sound = between(tune(1), 0, 5.03)
    whole = SongFinder(library).feed(sound)
    assert whole == pytest.approx(play(SongFinder(library), sound)[-1])
    assert whole.song == "song 1"


def test_samples_that_are_not_numbers_are_a_dropout(finder):
    sound = between(tune(1), 0, 7).copy()
    sound[SAMPLE_RATE : SAMPLE_RATE + 100] = np.nan
    assert follows(play(finder, sound), "song 1", 0)


def test_a_jingle_that_two_songs_share_names_neither_and_a_second_copy_of_a_song_is_no_obstacle():
    first, second = (np.concatenate([tune(7, 5), tune(seed)]) for seed in (1, 2))
    prints = {"first": print_sound([first]), "second": print_sound([second])}
    places = play(SongFinder(MemoryLibrary(prints)), between(second, 0, 10))
    assert set(places[:50]) == {None}
    assert follows(places, "second", 0, after=8)
    copies = MemoryLibrary({"copy": print_sound([between(first, 0.06, 35)]), "first": prints["first"]})
    assert SongFinder(copies).feed(between(first, 0, 4))
