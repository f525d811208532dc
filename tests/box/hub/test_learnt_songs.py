"""Songs learnt by ear, among a hub and two rooms that are state folders with no daemon."""

import zipfile
from types import SimpleNamespace

import pytest

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.prints import open_print_library
from banwu.box.ear.learning.learnt_file import learnt_folder, new_recording_id
from banwu.box.ear.learning.learnt_files import held_songs, mark_played, put_song
from banwu.box.ear.learning.learnt_songs import LearntSongs, note_played
from banwu.box.hub.bundle import export_bundle
from banwu.box.hub.files.offers import stock_shelf
from banwu.box.hub.files.shelf import Shelf
from banwu.box.hub.learnt.exchanging import give_learnt, take_learnt
from banwu.box.hub.learnt.merging import keep_upload
from banwu.box.hub.learnt.messages import LearntUpload
from tests.box.decisions.boxes import StateFolder
from tests.box.hub.learnt_tunes import learn_tune, learnt_content
from tests.box.hub.light_hub import light_hub

PLENTY = 1e9  # bytes


class Box(StateFolder):
    budget = PLENTY

    @property
    def learnt(self):
        return LearntSongs(self.state, self.budget, lambda: "v1", lambda _: False, self.room)

    def songs(self):
        """By title."""
        self.learnt.chore().work()
        return {song.title: song for song in Catalogue(self.state, [learnt_folder(self.state)]).search()[1]}


@pytest.fixture
def venue(tmp_path):
    hub, first, second = Box(tmp_path / "hub"), Box(tmp_path / "first", True), Box(tmp_path / "second", True)
    shelf = Shelf()
    stock_shelf(shelf, hub.state)
    supplier = SimpleNamespace(
        keep_learnt=lambda upload: keep_upload(hub.state, upload, hub.settings.never_dance),
        note_played=lambda played: [mark_played(learnt_folder(hub.state) / each) for each in played.recordings],
    )

    def settle():
        """Return each box's titles."""
        for room in (first, second, first, second):
            room.call(hub)
            room.songs()
            take_learnt(served.link, room.state, room.budget)
            give_learnt(served.link, room.state)
            hub.songs()
        return [sorted(box.songs()) for box in (hub, first, second)]

    with light_hub(shelf=shelf, supplier=supplier) as served:
        yield SimpleNamespace(hub=hub, first=first, second=second, settle=settle, asked=served.asked)


def test_a_song_is_known_named_improved_and_forgotten_everywhere(venue):
    recording = learn_tune(venue.first.state, 1)
    assert venue.settle() == [["tune 1"]] * 3
    song = venue.second.songs()["tune 1"]
    assert song.id in open_print_library(venue.second.state).prints_of([song.id])

    venue.second.learnt.rename(song, "Hymn")
    better = learnt_content(1, generation=1)
    put_song(venue.second.state, recording, "", better)
    assert venue.settle() == [["Hymn"]] * 3
    assert held_songs(venue.first.state)[recording].read_bytes() == better

    venue.first.learnt.forget(venue.first.songs()["Hymn"])
    assert venue.settle() == [[]] * 3


def test_two_rooms_that_learn_one_song_end_with_one_that_has_the_name_and_the_bar_of_either(venue):
    kept = learn_tune(venue.first.state, 1)
    learn_tune(venue.first.state, 2)
    learn_tune(venue.second.state, 1, key=2)
    song = venue.second.songs()["tune 1"]
    venue.second.learnt.bar_in_venue(song, [song.id], barred=True)
    venue.second.learnt.rename(song, "Anthem")
    assert venue.settle() == [["Anthem", "tune 2"]] * 3
    for box in (venue.hub, venue.first, venue.second):
        anthem = box.songs()["Anthem"]
        assert (anthem.path.parent.name, anthem.id in box.settings.never_dance) == (kept, True)


def test_of_two_hearings_of_one_song_a_much_fuller_one_is_kept(venue):
    learn_tune(venue.first.state, 1)
    fuller = learn_tune(venue.second.state, 1, seconds=42)
    venue.settle()
    assert [list(held_songs(box.state)) for box in (venue.hub, venue.first, venue.second)] == [[fuller]] * 3


def test_the_hubs_limit_lets_go_the_song_played_longest_ago_and_a_smaller_room_fetches_nothing_twice(venue):
    size = len(learnt_content(1))
    venue.hub.budget, venue.second.budget = 2.5 * size, 1.5 * size
    for seed in (1, 2):
        learn_tune(venue.first.state, seed)
        venue.settle()
    note_played(venue.first.songs()["tune 1"])
    learn_tune(venue.first.state, 3)
    assert venue.settle() == [["tune 1", "tune 3"], ["tune 1", "tune 3"], ["tune 1"]]
    venue.asked.clear()
    venue.settle()
    assert set(venue.asked) == {"/api/hub/shelf/learnt?"}


@pytest.mark.parametrize("content", [b"", b"RIFF and some sound", b"\x81\xa6format\x63"])
def test_the_hub_keeps_nothing_that_is_not_a_learnt_song_of_a_format_that_it_reads(state, content):
    keep_upload(state, LearntUpload(recording=new_recording_id(), content=content), ())
    assert held_songs(state) == {}


def test_a_name_from_another_box_leads_to_no_other_folder(state):
    keep_upload(state, LearntUpload(recording=new_recording_id(), name="../../x", content=learnt_content(1)), ())
    assert [path.name for path in state.rglob("*.heard")] == ["听学 Learnt.heard"]


def test_the_hubs_export_holds_nothing_of_the_songs_that_its_rooms_have_learnt(venue, tmp_path):
    recording = learn_tune(venue.first.state, 1)
    song = venue.first.songs()["tune 1"]
    venue.first.learnt.rename(song, "A private party")
    assert venue.settle()[0] == ["A private party"]
    assert export_bundle(tmp_path / "all.banwu", venue.hub.live).hearings == 0
    with zipfile.ZipFile(tmp_path / "all.banwu") as archive:
        exported = b"".join(map(archive.read, archive.namelist()))
    assert [text for text in (recording, song.id, "private party") if text.encode() in exported.lower()] == []
