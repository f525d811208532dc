import shutil
import time

import pytest

from banwu.box.decisions.exchange import Offer
from banwu.box.decisions.records import Record
from banwu.box.decisions.songs import Change, decide
from banwu.errors import BanwuError
from banwu.music.labels import Labels

YEAR = 365 * 86400 * 10**9  # nanoseconds


def test_a_hub_that_comes_back_empty_takes_nothing_away_and_gets_it_all_back(hub, room):
    hub.label("a", style="rock")
    hub.label("b", tempo=90)
    hub.change(never_dance=["国歌"])
    room.call(hub)
    hub.wipe()
    room.call(hub)
    for box in (hub, room):
        assert box.all_labels() == {"a": Labels("rock"), "b": Labels(tempo=90)}
        assert box.settings.never_dance == ("国歌",)


def test_a_room_that_comes_back_empty_fetches_its_own_labels_again(hub, room):
    room.label("a", style="rap")
    room.call(hub)
    room.wipe()
    room.call(hub)
    assert room.all_labels() == {"a": Labels("rap")}


def test_a_hub_whose_disk_is_put_back_from_an_image_gets_what_came_since(hub, room, tmp_path):
    hub.label("a", style="rock")
    shutil.copytree(hub.state, tmp_path / "image")
    hub.label("b", style="rock")
    room.call(hub)
    shutil.rmtree(hub.state)
    shutil.copytree(tmp_path / "image", hub.state)
    hub.label("c", style="rock")
    room.call(hub)
    assert list(hub.all_labels()) == list(room.all_labels()) == ["a", "b", "c"]


def test_a_rooms_own_settings_stay_there_and_stand_whatever_the_hub_changes(hub, room):
    hub.change(never_dance=["anthem", "hymn"], dancers=3, offset_ms=99)
    room.call(hub)
    room.change(never_dance=["anthem", "hymn", "ours"], dancers=5, styles={"rap": False})
    hub.change(never_dance=["anthem"], styles={"rock": False})
    room.call(hub)
    assert (room.settings.never_dance, room.settings.dancers, room.settings.offset_ms) == (("anthem", "ours"), 5, 0)
    assert room.settings.brief(0).styles == ("lyrical", "energetic", "tender")
    assert (hub.settings.never_dance, hub.settings.dancers, hub.settings.styles["rap"]) == (("anthem",), 3, True)
    hub.change(dancers=2)
    room.call(hub)
    assert room.settings.dancers == 5


def test_one_style_stays_on_when_hub_and_room_each_switch_off_what_the_other_left(hub, room):
    room.change(styles=["rap"])
    hub.change(styles={"rap": False})
    room.call(hub)
    assert sum(room.settings.styles.values()) == 1
    assert room.live.trouble is None


def test_a_change_outranks_what_it_replaces_however_wrong_the_clocks_are(hub, room, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(time, "time_ns", lambda: 200 * YEAR)
        room.label("a", style="rap")
        hub.change(dancers=5)
    room.call(hub)
    with monkeypatch.context() as patch:
        patch.setattr(time, "time_ns", lambda: 0)
        hub.label("a", style="rock")
        hub.change(dancers=2)
    room.call(hub)
    assert (room.labels("a").style, room.settings.dancers) == ("rock", 2)


def test_only_what_changed_is_sent(hub, room):
    decide(hub.store, *(Change(f"song {number}", {"tempo": 90}) for number in range(5000)))
    assert (room.call(hub), room.call(hub)) == (5000, 0)
    hub.label("song 7", tempo=100)
    assert (room.call(hub), room.call(hub)) == (1, 0)


def test_a_value_that_is_no_json_is_refused_and_a_later_releases_field_is_passed_on(hub, room):
    with pytest.raises(BanwuError, match="tempo"):
        hub.answer(Offer(records=[Record("song", "a", "tempo", "fast", 5, "there", 0)]))
    later = [Record("song", "a", "mood", '"glad"', 5, "there", 0), Record("light", "red", "", "[1]", 5, "there", 0)]
    hub.answer(Offer(records=later))
    room.call(hub)
    assert (room.records(), room.labels("a")) == (set(later), Labels())
