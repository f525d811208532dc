import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from banwu.box.label_store import LabelStore
from banwu.errors import BanwuError, FileError
from banwu.music.labels import Labels, Mark


def test_reading_creates_nothing(tmp_path):
    store = LabelStore(tmp_path / "state")
    assert (store.get("a"), store.all(), store.revision()) == (Labels(), [], 0)
    assert not list(tmp_path.iterdir())


def test_an_update_changes_only_the_fields_that_it_names(tmp_path):
    state = tmp_path / "what? 100% #1"
    LabelStore(state).update("a", {"style": "rock", "tempo": 90, "sections": (Mark(0, "verse"),)}, "first.mp3")
    LabelStore(state).update("a", {"tempo": None, "meter": "3/4"})
    (only,) = LabelStore(state).all()
    assert (only.name, only.labels) == ("first.mp3", Labels("rock", meter="3/4", sections=(Mark(0, "verse"),)))


def test_another_process_can_tell_that_a_song_s_labels_were_cleared(tmp_path):
    store = LabelStore(tmp_path)
    store.update("a", {"style": "rap"})
    store.update("b", {"style": "rap"})
    seen = store.revision()
    store.update("b", {"style": None})
    assert (store.revision() > seen, [each.id for each in store.all()]) == (True, ["a"])


def test_one_bad_value_stores_none_of_its_batch(tmp_path):
    store = LabelStore(tmp_path)
    with pytest.raises(BanwuError, match="tempo"):
        store.update_many([("a", {"style": "rap"}, ""), ("b", {"tempo": 0}, "")])
    assert store.all() == []


def test_writers_at_the_same_time_lose_nothing(tmp_path):
    changes = [{"style": "rap"}, {"tempo": 90}, {"meter": "3/8"}, {"downbeat": 1}]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda change: LabelStore(tmp_path).update("a", change), changes))
    assert LabelStore(tmp_path).get("a") == Labels("rap", 90, "3/8", 1)


def test_a_newer_or_damaged_store_is_refused_and_left_as_it_is(tmp_path):
    store = LabelStore(tmp_path)
    store.update("a", {"style": "rap"})
    with closing(sqlite3.connect(store.path)) as database:
        database.execute("PRAGMA user_version = 2")
    for content, cause in ((store.path.read_bytes(), "newer banwu"), (b"damaged" * 100, "not a database")):
        store.path.write_bytes(content)
        with pytest.raises(FileError, match=cause):
            store.get("a")
        with pytest.raises(FileError, match=cause):
            store.update("a", {"style": "rock"})
        assert store.path.read_bytes() == content
