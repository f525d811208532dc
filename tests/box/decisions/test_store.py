import random
import shutil
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from banwu.box.decisions.backups import KEPT
from banwu.box.decisions.songs import Change, decide, decided_for, labelled_songs
from banwu.box.decisions.store import Store
from banwu.errors import BanwuError, Conflict, FileError
from banwu.music.labels import Labels, Mark

RECORDING = "a" * 32


def test_reading_creates_nothing(tmp_path):
    store = Store(tmp_path / "state")
    assert (decided_for(store, "a").labels, labelled_songs(store), store.receipt()) == (Labels(), [], "")
    assert not list(tmp_path.iterdir())


def test_the_first_label_makes_a_state_folder_that_is_its_owners_alone(tmp_path):
    decide(Store(tmp_path / "state"), Change("a", {"style": "rap"}))
    assert stat.S_IMODE((tmp_path / "state").stat().st_mode) == 0o700


def test_a_change_touches_only_the_fields_that_it_names(box):
    box.label("a", style="rock", tempo=90, sections=(Mark(0, "verse"),), name="first.mp3")
    box.label("a", tempo=None, meter="3/4")
    (only,) = labelled_songs(box.store)
    assert (only.name, only.labels) == ("first.mp3", Labels("rock", meter="3/4", sections=(Mark(0, "verse"),)))


def test_another_process_can_tell_that_a_label_was_taken_back(box):
    box.label("a", style="rap")
    box.label("b", style="rap")
    seen = Store(box.state).receipt()
    box.label("b", style=None)
    assert (Store(box.state).receipt() != seen, list(box.all_labels())) == (True, ["a"])


def test_one_bad_value_stores_none_of_its_batch(box):
    with pytest.raises(BanwuError, match="tempo"):
        decide(box.store, Change("a", {"style": "rap"}), Change("b", {"tempo": 0}))
    assert box.all_labels() == {}


def test_writers_at_the_same_time_lose_nothing(box):
    changes = [{"style": "rap"}, {"tempo": 90}, {"meter": "3/8"}, {"downbeat": 1}]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda values: decide(Store(box.state), Change("a", values)), changes))
    assert box.labels("a") == Labels("rap", 90, "3/8", 1)


def test_a_change_based_on_an_old_version_is_merged_or_refused(box):
    seen = box.label("a", style="rap").version
    decide(box.store, Change("a", {"tempo": 90}, based_on=seen))
    decide(box.store, Change("a", {"meter": "3/4"}, based_on=seen))
    with pytest.raises(Conflict, match="tempo"):
        decide(box.store, Change("a", {"style": "rock", "tempo": 100}, based_on=seen))
    assert box.labels("a") == Labels("rap", 90, "3/4")


def test_files_of_one_recording_share_their_labels_and_are_listed_once(box):
    box.label("old", style="rap", tempo=90, take=3, name="a.mp3", recording=RECORDING)
    retagged = decided_for(box.store, "new", [RECORDING])
    assert (retagged.labels, retagged.take, retagged.aliases) == (Labels("rap", 90), 3, (RECORDING, "old"))
    box.label("new", style="rock", tempo=None, name="a.mp3", recording=RECORDING)
    assert box.all_labels() == {"new": Labels("rock")}
    assert box.labels("old") == Labels("rock")


def test_a_newer_store_is_refused_and_left_as_it_is(box):
    box.label("a", style="rap")
    with closing(sqlite3.connect(box.store.path)) as database:
        database.execute("PRAGMA user_version = 3")
    content = box.store.path.read_bytes()
    with pytest.raises(FileError, match="newer banwu"):
        box.labels("a")
    with pytest.raises(FileError, match="newer banwu"):
        box.label("a", style="rock")
    assert box.store.path.read_bytes() == content


HARMS = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_bytes(b"damaged" * 1000),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:9000]),
    "one word changed": lambda path: path.write_bytes(path.read_bytes().replace(b'"rock"', b'"rick"')),
}


@pytest.mark.parametrize("harm", HARMS.values(), ids=HARMS)
def test_a_harmed_store_comes_back_from_its_backup_with_the_very_last_change(box, harm):
    box.label("a", style="rap")
    box.store.check_and_back_up()
    box.label("a", style="rock")
    harm(box.store.path)
    assert box.labels("a") == Labels("rock")
    assert "2 records were restored" in box.store.last_restored()[1]


def test_damage_anywhere_in_the_file_loses_nothing(box, tmp_path):
    decide(box.store, *(Change(f"song {number}", {"tempo": 60 + number % 99}) for number in range(300)))
    wanted, dice = box.all_labels(), random.Random(1)
    for trial in range(25):
        store = Store(shutil.copytree(box.state, tmp_path / str(trial)))
        with store.path.open("r+b") as file:
            file.seek(dice.randrange(store.path.stat().st_size))
            file.write(dice.choice([bytes, dice.randbytes])(dice.choice([1, 40, 4096])))
        store.check_and_back_up()
        assert {song.id: song.labels for song in labelled_songs(store)} == wanted


def test_an_older_backup_stands_in_for_a_damaged_one(box):
    box.label("a", style="rap")
    box.store.check_and_back_up()
    box.label("b", style="rock")
    for path in (box.store.path, box.store.backups.newest_first()[0]):
        path.write_bytes(b"damaged" * 1000)
    assert box.all_labels() == {"a": Labels("rap")}


def test_an_old_copy_put_in_the_stores_place_is_merged_with_what_came_since(box, tmp_path):
    box.label("a", style="rap")
    shutil.copy(box.store.path, tmp_path / "copy")
    box.label("b", style="rock")
    (tmp_path / "copy").replace(box.store.path)
    assert box.all_labels() == {"a": Labels("rap"), "b": Labels("rock")}


def test_a_few_backups_are_kept_and_a_day_with_no_decision_starts_none(box):
    for tempo in range(90, 99):
        box.label("a", tempo=tempo)
        box.store.check_and_back_up()
    kept = box.store.backups.newest_first()
    box.store.check_and_back_up()
    assert (len(kept), box.store.backups.newest_first()) == (KEPT, kept)


def test_each_damaged_file_is_kept_for_a_technician(box):
    box.label("a", style="rap")
    for damage in (b"first" * 999, b"second" * 999):
        box.store.path.write_bytes(damage)
        box.labels("a")
    assert {path.read_bytes()[:5] for path in box.state.glob("*.damaged")} == {b"first", b"secon"}
