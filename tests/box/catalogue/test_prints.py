import msgspec
import pytest

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.catalogue.prints import open_print_library
from banwu.box.hub.messages import Page, decode, every_page
from banwu.box.songs.titles import Song
from banwu.box.workers import tasks
from banwu.music.identity import song_id
from banwu.music.prints.finder import SongFinder
from banwu.music.prints.songprint import print_sound
from tests.songs import write_audio
from tests.tunes import as_track, between, tune


@pytest.fixture
def add(catalogue, songs, stock):
    def add(seed, **damage):
        stock(f"{seed}.mp3")
        id = song_id(songs / f"{seed}.mp3")
        printed = print_sound([tune(seed)]).to_stored()._replace(**damage)
        catalogue.keep(Outcome(id, "v1", None, b"heard", recording=id, printed=printed))
        return id

    return add


def named(library, seed):
    place = SongFinder(library).feed(between(tune(seed), 0, 5))
    return place and place.song


def test_a_song_that_is_heard_is_known_by_either_of_its_tracks(catalogue, state, songs, stock):
    path = write_audio(songs / "a.mkv", as_track(1, 8), as_track(2, 8))
    stock()
    catalogue.keep(tasks.hear(Song(song_id(path), path, "a", "")))
    library = open_print_library(state)
    assert [named(library, seed) for seed in (1, 2, 3)] == [song_id(path), song_id(path), None]


def test_an_open_library_takes_in_later_songs_even_from_a_new_catalogue(catalogue, state, add):
    add(1)
    library = open_print_library(state)
    second = add(2)
    assert named(library, 2) == second
    catalogue.file.path.unlink()
    third = add(3)
    assert named(library, 3) == third


def test_a_song_whose_file_has_gone_is_not_named(state, songs, stock, add):
    add(1), add(2)
    (songs / "1.mp3").unlink()
    stock()
    assert named(open_print_library(state), 1) is None


@pytest.mark.parametrize("damage", [{"landmarks": b"\xff" * 70}, {"landmarks": b"odd"}, {"traces": b"\xc1"}])
def test_a_damaged_print_costs_only_its_own_song(state, add, damage):
    add(1, **damage)
    whole = add(2)
    library = open_print_library(state)
    assert [named(library, 1), named(library, 2)] == [None, whole]


def test_a_print_of_another_format_is_made_again(catalogue, add):
    add(1)
    assert catalogue.count_unidentified() == 0
    catalogue.file.change(lambda database: database.execute("UPDATE prints SET format = 0"))
    assert catalogue.count_unidentified() == 1


def test_prints_travel_in_the_pages_of_a_hub(catalogue, tmp_path, add):
    id = add(1)
    room = Catalogue(tmp_path)
    for page in every_page(catalogue):
        sent = decode(msgspec.msgpack.encode(page), Page)
        room.keep_page(sent.hearings, sent.sightings, "v1")
    assert room.outcome(id, "v1").printed == print_sound([tune(1)]).to_stored()
